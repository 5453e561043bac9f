"""The time and test score of the estimators and of the target own_data, against peers in the same run.

    python benchmarks/estimators.py [--rows 5000] [--release FOLDER] [CASE ...]

The cases are gaussian, regressor, classifier and own_data. The first compares SpinRegressor with a grid
search of scikit-learn's Gaussian KernelRidge, on 500 rows. The others learn Friedman's first function of 10
features from --rows rows. With --release, a checkout of another release with its own .venv does the same,
which takes release 0.2.0 minutes. Times are CPU seconds, on one thread.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_friedman1
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from spinkernel import SpinClassifier, SpinRegressor

CASES = ["gaussian", "regressor", "classifier", "own_data"]
TEST_ROWS = 5000
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def fit(name, rows):
    """Fit one model in this process, and print its CPU seconds and its test score."""
    X, y = make_friedman1(rows + TEST_ROWS, noise=1, random_state=0)
    grid = {"gamma": np.logspace(-3, 1, 9), "alpha": np.logspace(-6, 3, 10)}
    model, y = {
        "regressor": (SpinRegressor(), y),
        "classifier": (SpinClassifier(), y > np.median(y)),
        "gaussian": (make_pipeline(StandardScaler(), GridSearchCV(KernelRidge(kernel="rbf"), grid)), y),
    }[name]
    # Loading the compiled engine is not part of a fit's time.
    SpinRegressor().fit(X[:5], X[:5, 0])
    start = time.process_time()
    model.fit(X[:rows], y[:rows])
    print(time.process_time() - start, model.score(X[rows:], y[rows:]))


def timed_fit(python, name, rows):
    command = [python, __file__, "--rows", str(rows), "--only-fit", name]
    return tuple(map(float, subprocess.check_output(command, env=ONE_THREAD).split()))


def timed_workflow(python, checkout, rows):
    X, y = make_friedman1(rows, noise=1, random_state=0)
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(Path(folder, "table.csv"), index=False)
        Path(folder, "config.yaml").write_text("own_data: {file: table.csv, target: y, task: regression}")
        command = [
            python,
            "-m",
            "snakemake",
            "own_data",
            "--cores",
            "1",
            "--snakefile",
            checkout / "Snakefile",
        ]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, cwd=folder, env=ONE_THREAD, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        scores = pd.read_csv(Path(folder, "results/own_data/scores.csv"), index_col="model")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, scores.r_squared["spin"]


def timed(case, python, checkout, rows):
    return timed_workflow(python, checkout, rows) if case == "own_data" else timed_fit(python, case, rows)


def show(case, rows, ours, peer_name=None, peer=None):
    line = f"{case}, {rows:,} rows: {ours[0]:.1f} s, score {ours[1]:.4f}"
    if peer:
        line += f"; {peer_name} {peer[0]:.1f} s, score {peer[1]:.4f}; {peer[0] / ours[0]:.1f} times as fast"
    print(line, flush=True)


def compare(cases, rows, release):
    for case in cases:
        if case == "gaussian":
            ours, peer = (timed_fit(sys.executable, name, 500) for name in ("regressor", "gaussian"))
            show("regressor", 500, ours, "Gaussian grid search", peer)
        else:
            ours = timed(case, sys.executable, Path(__file__).resolve().parents[1], rows)
            peer = release and timed(case, release / ".venv/bin/python", release, rows)
            show(case, rows, ours, "the release", peer)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--rows", type=int, default=5000)
    parser.add_argument("--release", type=lambda text: Path(text).absolute())
    parser.add_argument("--only-fit", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.only_fit:
        fit(arguments.only_fit, arguments.rows)
    else:
        compare(arguments.cases, arguments.rows, arguments.release)
