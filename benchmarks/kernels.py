"""Each kind of kernel through the public call, with the time that `estimate_cost` predicts beside it."""

import time
from itertools import count

import numpy as np

from spinkernel import SpinKernel
from spinkernel.hamiltonian import random_couplings
from spinkernel.simulation.costs import estimate_cost

# Spins, τ, step, state, components, samples.
CASES = [
    (20, 0.12, 0.001, "pure", 1, 100),
    (20, 0.12, None, "pure", 1, 100),
    (20, 0.12, None, "thermal", 1, 100),
    (20, 0.09, 0.001, "pure", 2, 100),
    (20, 0.09, None, "pure", 2, 5000),
    (20, 0.09, None, "thermal", 2, 100),
    (21, 1.2, None, "pure", 1, 100),
    (25, 0.12, None, "pure", 1, 100),
    (10, 0.12, 0.001, "thermal", 2, 100),
    (10, 1.0, None, "thermal", 4, 20),
    (13, 1.0, None, "thermal", 2, 100),
    (12, 1.0, None, "thermal", 4, 20),
    (12, 1.0, None, "pure", 10, 500),
    (12, 1.0, None, "pure", 10, 5000),
    (12, 10.0, None, "pure", 40, 500),
    (17, 0.5, None, "pure", 5, 200),
    (20, 0.12, None, "thermal", 3, 10),
]
# New couplings for every call, so that no series comes from the cache.
SEEDS = count()


def timed(spins, tau, step, state, components, samples):
    kernel = SpinKernel(random_couplings(spins, next(SEEDS)), tau, step, state)
    X = np.random.default_rng(0).uniform(-1, 1, (samples, components))
    wall, cpu = time.perf_counter(), time.process_time()
    kernel(X)
    return time.perf_counter() - wall, time.process_time() - cpu


print("| Spins | τ | Step | State | Components | Samples | Seconds | CPU seconds | Predicted |")
for case in CASES:
    spins, tau, step, state, components, samples = case
    timed(7 + (spins - 7) % 3, 0.01, step, state, components, 2)
    wall, cpu = timed(*case)
    cost = estimate_cost(spins=spins, tau=tau, step=step, state=state, components=components, samples=samples)
    print("|", " | ".join(map(str, case)), f"| {wall:.3g} | {cpu:.3g} | {cost.seconds:.3g} |", flush=True)
