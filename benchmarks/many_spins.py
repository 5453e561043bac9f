"""The 1-D pure kernel of many spins in uncoupled clusters, whose exact value is the product of theirs."""

import argparse
import resource
import sys
import time
from pathlib import Path

import numpy as np

from spinkernel import SpinKernel
from spinkernel.hamiltonian import random_couplings
from spinkernel.memory import GIB

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from dense import clusters_gram, uncoupled_clusters

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("spins", type=int)
parser.add_argument("--steps", type=int, default=4, help="Trotter steps; 0 is exact evolution")
parser.add_argument("--tau", type=float, default=0.4)
options = parser.parse_args()

sizes = map(len, np.array_split(range(options.spins), -(-options.spins // 6)))
clusters = [random_couplings(size, seed) for seed, size in enumerate(sizes)]
X = np.linspace(0, np.pi / 2, 8)[:, None]
start = time.perf_counter()
gram = SpinKernel(
    uncoupled_clusters(clusters), options.tau, options.tau / options.steps if options.steps else None
)(X)
seconds = time.perf_counter() - start
error = np.abs(gram - clusters_gram(clusters, options.tau, options.steps or None, "pure", X, X)).max()
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / GIB
print(
    f"{options.spins} spins: {seconds:.1f} s, {peak:.2f} GiB, smallest k {gram.min():.3f}, error {error:.1e}"
)
sys.exit(int(error > 1e-10))
