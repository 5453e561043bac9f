"""scikit-learn's methods that ask for one pair of samples at a time, beside one whole Gram matrix."""

import argparse
import time

import numpy as np
from sklearn.decomposition import KernelPCA
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge

from spinkernel import SpinKernel, random_couplings

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rows", type=int, default=300)
parser.add_argument("--features", type=int, default=10)
parser.add_argument("--spins", type=int, default=12)
parser.add_argument("--tau", type=float, default=2.56)
options = parser.parse_args()
X = np.random.default_rng(0).uniform(-0.2, 0.2, (options.rows, options.features))

METHODS = {
    "Loading the engine": lambda kernel: kernel(X[:1]),
    "kernel(X)": lambda kernel: kernel(X),
    "KernelRidge": lambda kernel: KernelRidge(kernel=kernel).fit(X, X[:, 0] - X[:, -1]),
    "KernelPCA": lambda kernel: KernelPCA(2, kernel=kernel).fit(X),
    "Nystroem": lambda kernel: Nystroem(kernel, n_components=min(100, len(X))).fit_transform(X),
}
# New couplings for every method, so that no state comes from the cache.
for seed, (name, method) in enumerate(METHODS.items()):
    wall, cpu = time.perf_counter(), time.process_time()
    method(SpinKernel(random_couplings(options.spins, seed), options.tau))
    print(f"{name}: {time.perf_counter() - wall:.2f} s, {time.process_time() - cpu:.2f} CPU s", flush=True)
