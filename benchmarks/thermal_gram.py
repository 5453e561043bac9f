"""The thermal kernel of three components or more: its error against dense matrices, and its CPU time.

The spins form uncoupled clusters, whose dense kernels give the truth. `--beside` names the Python of another
installation, such as an earlier release, which is timed on the same cases in turn.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from spinkernel import SpinKernel, random_couplings

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from dense import clusters_gram, uncoupled_clusters

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--beside", metavar="PYTHON")
parser.add_argument("--spins", type=int, nargs="+", default=[11, 12, 14, 16, 18, 19, 20])
parser.add_argument("--components", type=int, default=4)
parser.add_argument("--samples", type=int, default=4)
parser.add_argument("--tau", type=float, default=0.5)
parser.add_argument("--steps", type=int, default=0, help="Trotter steps; 0 is exact evolution")
parser.add_argument("--time-only", action="store_true", help=argparse.SUPPRESS)
options = parser.parse_args()
STEP = options.tau / options.steps if options.steps else None
X = np.random.default_rng(0).uniform(-0.8, 0.8, (options.samples, options.components))


def measure(spins):
    """Seconds a sample with all spins coupled, whose evolution takes longest."""
    kernel = SpinKernel(random_couplings(spins), options.tau, STEP, "thermal")
    # Loads the compiled code.
    SpinKernel(kernel.couplings, 0.01, STEP and 0.01, "thermal", tolerance=0.05)(X[:1])
    start = time.process_time()
    kernel(X)
    return (time.process_time() - start) / len(X)


def largest_error(spins):
    sizes = map(len, np.array_split(range(spins), -(-spins // 6)))
    clusters = [2 * random_couplings(size, seed) for seed, size in enumerate(sizes)]
    gram = SpinKernel(uncoupled_clusters(clusters), options.tau, STEP, "thermal")(X)
    return np.abs(gram - clusters_gram(clusters, options.tau, options.steps or None, "thermal", X, X)).max()


if options.time_only:
    print(measure(options.spins[0]))
    sys.exit()
print("| Spins | Largest error | CPU seconds a sample | Beside | Ratio |")
for spins in options.spins:
    seconds, other = measure(spins), np.nan
    if options.beside:
        command = [options.beside, "-I", __file__, *sys.argv[1:], "--time-only", "--spins", str(spins)]
        other = float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    print(
        f"| {spins} | {largest_error(spins):.4f} | {seconds:.3f} | {other:.3f} | {other / seconds:.1f} |",
        flush=True,
    )
