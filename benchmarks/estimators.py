"""Fitting with the spin kernel, against the same scikit-learn models with a Gaussian kernel."""

import time

import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from spinkernel import AngleScaler, SpinKernel, SpinRegressor, random_couplings

TARGET_SECONDS = 10
X, y = make_friedman1(1500, noise=1, random_state=0)


def timed(name, model, rows, target=""):
    start, cpu_start = time.perf_counter(), time.process_time()
    model.fit(X[:rows], y[:rows])
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    score = model.score(X[-300:], y[-300:])
    print(
        f"{name}, {rows} × 10: {seconds:.2f} s{target}, {cpu_seconds:.2f} CPU-s, R² {score:.3f}", flush=True
    )
    return seconds


target = f" (target {TARGET_SECONDS} s)"
spin = timed("SpinRegressor().fit", SpinRegressor(), 500, target)
grid = {"gamma": np.logspace(-3, 1, 9), "alpha": np.logspace(-6, 3, 10)}
search = make_pipeline(StandardScaler(), GridSearchCV(KernelRidge(kernel="rbf"), grid))
peer = timed("GridSearchCV of a Gaussian KernelRidge over as many settings", search, 500)
print(f"SpinRegressor takes {spin / peer:.2f} of that time")

ridge = make_pipeline(AngleScaler(), KernelRidge(0.01, kernel=SpinKernel(random_couplings(12), 2.56)))
timed("KernelRidge(kernel=SpinKernel) on 12 spins", ridge, 300, target)
