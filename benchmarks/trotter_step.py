"""One Trotter step of one state: the native engine (float64) against qsim (float32) and Qulacs.

OMP_NUM_THREADS sets the threads of all three.
"""

import argparse

from peers import FUSION_SIZES, best_seconds, qsim_runner, qulacs_seconds

from spinkernel.engines.native.threads import thread_count
from spinkernel.engines.propagator import Propagator
from spinkernel.engines.sectors import zeros
from spinkernel.hamiltonian import random_couplings

STEP = 0.001


def compare(spins):
    couplings, threads = random_couplings(spins), thread_count()
    steps, repeats = min(120, max(2, 2**24 >> spins)), 5 if spins < 23 else 2
    qsim, empty = (qsim_runner(couplings, STEP, count, threads) for count in (steps, 0))
    # qsim's call also allocates and reorders the state, which is no part of a step.
    overhead = best_seconds(lambda: empty(2), repeats)
    fusion = min(FUSION_SIZES, key=lambda size: best_seconds(lambda: qsim(size), 2 if spins < 23 else 1))
    propagator, state = Propagator(couplings, steps * STEP, STEP), zeros(1, 2 ** (spins - 1))
    state[0, 0] = 1
    propagator.forward(state, 0)
    if abs(abs(qsim(fusion)[0]) - abs(state[0, 0])) > 1e-4:
        raise SystemExit(f"qsim and the native engine disagree at {spins} spins")
    ours, theirs = [], []
    for _ in range(repeats):
        theirs.append(best_seconds(lambda: qsim(fusion), 1) - overhead)
        ours.append(best_seconds(lambda: propagator.forward(state, 0), 2))
    native, peer = min(ours) / steps, min(theirs) / steps
    qulacs = f"{1e3 * qulacs_seconds(couplings, STEP, steps) / steps:.4g}" if spins <= 23 else ""
    times = f"{1e3 * native:.3g} | {1e3 * peer:.4g} ({fusion}) | {qulacs}"
    print(f"| {spins} | {threads} | {times} | {peer / native:.1f} |")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("spins", type=int, nargs="*", default=range(12, 27))
print("| Spins | Threads | Native, ms | qsim, ms (fusion size) | Qulacs, ms | qsim / native |")
for count in parser.parse_args().spins:
    compare(count)
