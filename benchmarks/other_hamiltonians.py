"""Exact evolution of |0⟩ under another anisotropy, against QuSpin's `expm_multiply_parallel`.

QuSpin works in the same half of the states, those of even parity, and its set-up is left out. That of the
native engine is counted. Both use the threads that `OMP_NUM_THREADS` allows.
"""

import argparse
import os
import time
from itertools import combinations

# QuSpin takes one thread unless it is told otherwise before it is imported.
os.environ.setdefault("OMP_NUM_THREADS", str(os.cpu_count()))

import numpy as np
from peers import best_seconds
from quspin.basis import spin_basis_general
from quspin.operators import hamiltonian
from quspin.tools.evolution import expm_multiply_parallel

from spinkernel.engines.native.threads import thread_count
from spinkernel.engines.propagator import Propagator
from spinkernel.engines.sectors import zeros
from spinkernel.hamiltonian import Anisotropy, random_couplings

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--spins", type=int, default=20)
parser.add_argument("--tau", type=float, default=0.12)
parser.add_argument("--anisotropy", type=float, nargs=3, default=[-1, 0.6, 0.4])
options = parser.parse_args()
spins, couplings, xi = options.spins, random_couplings(options.spins), Anisotropy(*options.anisotropy)


def native():
    state = zeros(1, 1 << spins - 1, complex)
    state[0, 0] = 1
    Propagator(couplings, options.tau, None, anisotropy=xi).forward(state, 0)
    return state[0]


start = time.perf_counter()
basis = spin_basis_general(spins, Nup=range(0, spins + 1, 2), pauli=False)
both, exchange = (xi.x - xi.y) / 4, (xi.x + xi.y) / 4
weights = {"++": both, "--": both, "+-": exchange, "-+": exchange, "zz": xi.z}
# QuSpin counts its sites from the highest bit.
terms = [
    [
        name,
        [[weight * couplings[i, j], spins - 1 - i, spins - 1 - j] for i, j in combinations(range(spins), 2)],
    ]
    for name, weight in weights.items()
]
checks = {"check_symm": False, "check_herm": False, "check_pcon": False}
matrix = hamiltonian(terms, [], basis=basis, dtype=np.float64, **checks).tocsr()
evolution = expm_multiply_parallel(matrix, a=-1j * options.tau, dtype=np.complex128)
ground, work = (basis.states == 0).astype(complex), np.zeros(2 * basis.Ns, complex)
print(f"QuSpin's set-up: {time.perf_counter() - start:.0f} s")

difference = np.linalg.norm(evolution.dot(ground) - native()[basis.states >> 1])
if difference > 1e-10:
    raise SystemExit(f"the two states differ by {difference:.1e}")
ours, theirs = best_seconds(native, 20), best_seconds(lambda: evolution.dot(ground, work_array=work))
print(
    f"{spins} spins, {thread_count()} thread(s): native {ours:.4f} s, QuSpin {theirs:.3f} s, "
    f"{theirs / ours:.1f} times as long; the states differ by {difference:.0e}"
)
