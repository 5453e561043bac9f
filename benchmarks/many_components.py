"""The Gram matrix of 200 samples of 4 components at 16 spins, against a state per sample on the peers."""

import time

import numpy as np
from peers import FUSION_SIZES, best_seconds, qiskit_kernel, qsim_runner

from spinkernel import SpinKernel
from spinkernel.engines.native.threads import thread_count
from spinkernel.hamiltonian import random_couplings

COUPLINGS, STEP, STEPS = random_couplings(16), 0.001, 60
X = np.random.default_rng(0).uniform(-np.pi / 4, np.pi / 4, (200, 4))

kernel = SpinKernel(COUPLINGS, STEPS * STEP, STEP)
gram = kernel(X)
native = best_seconds(lambda: kernel(X), 3)
exact_kernel = SpinKernel(COUPLINGS, STEPS * STEP)
print(f"native: {native:.2f} s; with exact evolution {best_seconds(lambda: exact_kernel(X), 3):.2f} s")


def report(name, seconds_per_sample, value, tolerance):
    """The peers' time is that of two samples' states, scaled, and leaves out the other overlaps."""
    if abs(value - gram[0, 1]) > tolerance:
        raise SystemExit(f"{name} gives {value}, and the native engine {gram[0, 1]}")
    seconds = seconds_per_sample * len(X)
    print(f"{name}: {seconds:.1f} s, {seconds / native:.1f} times as long")


first, second = (qsim_runner(COUPLINGS, STEP, STEPS, thread_count(), sample) for sample in X[:2])
seconds = min(best_seconds(lambda size=size: (first(size), second(size)), 3) for size in FUSION_SIZES) / 2
report("qsim", seconds, abs(np.vdot(first(3), second(3))) ** 2, 5e-3)

qiskit = qiskit_kernel(COUPLINGS, STEP, STEPS, X.shape[1])
start = time.perf_counter()
value = qiskit.evaluate(X[:2])[0, 1]
report("Qiskit Machine Learning", (time.perf_counter() - start) / 2, value, 1e-9)
