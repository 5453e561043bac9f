"""The spin estimators against a tuned Gaussian kernel, on tables of many kinds.

    python benchmarks/tables.py [--splits 5] [NAME | FILE:TARGET ...]

The Gaussian gets scikit-learn's usual preprocessor (median, standard scale, one-hot), nine widths, and the
same folds and regularisation. A table passes unless the Gaussian is better by more than the 95 % interval
of the difference and, for classes, by more than one point of accuracy. SPINKERNEL_TABLES names a folder
with penguins.csv, grunfeld.csv and seattle-weather.csv.
"""

import argparse
import os
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from spinkernel import SpinClassifier, SpinRegressor
from spinkernel.config.own_data import TuningSettings
from spinkernel.learning.candidates import baseline_kernel, gaussian_widths
from spinkernel.learning.learners import learner_for, tune
from spinkernel.learning.scores import mean_interval
from spinkernel.learning.splits import training_mask

MOST_ROWS = 400
TEST_FRACTION = 0.25


def from_file(path, target, ignore=()):
    frame = pd.read_csv(path).dropna(subset=target)
    frame = frame.drop(columns=[*ignore, *frame.filter(like="Unnamed")])
    y = frame.pop(target)
    return frame, y.to_numpy(float if y.dtype.kind in "if" and y.nunique() > 10 else str)


def published(name, target, ignore=()):
    return lambda: from_file(Path(os.environ["SPINKERNEL_TABLES"], f"{name}.csv"), target, ignore)


def skewed():
    rng = np.random.default_rng(0)
    x = rng.lognormal(size=(300, 4))
    y = np.log(x[:, 0]) + np.sqrt(x[:, 1] * x[:, 2]) + rng.normal(0, 0.2, 300)
    x[rng.integers(300, size=3), [0, 1, 3]] = 500
    return x, y


def ripples():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 1, (300, 1))
    return x, np.sin(50 * x[:, 0]) * x[:, 0] + rng.normal(0, 0.1, 300)


def bits():
    rng = np.random.default_rng(0)
    x = rng.random((300, 12)) < np.linspace(0.5, 0.03, 12)
    return x * 1.0, (x[:, 0] ^ x[:, 1]) + x[:, 2:] @ rng.normal(size=10) + rng.normal(0, 0.3, 300)


def checkerboard():
    x = np.random.default_rng(1).uniform(0, 4, (400, 2))
    return x, x.astype(int).sum(axis=1) % 2


DESIGNED_ON = {
    "diabetes": lambda: datasets.load_diabetes(return_X_y=True),
    "wine": lambda: datasets.load_wine(return_X_y=True),
    "cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "digits": lambda: datasets.load_digits(return_X_y=True),
    "moons": lambda: datasets.make_moons(300, noise=0.2, random_state=0),
    "friedman1": lambda: datasets.make_friedman1(400, noise=1, random_state=0),
    "penguin-mass": published("penguins", "body_mass_g"),
    "skewed": skewed,
    "ripples": ripples,
    "bits": bits,
}
CHOSEN_AFTERWARDS = {
    "iris": lambda: datasets.load_iris(return_X_y=True),
    "friedman2": lambda: datasets.make_friedman2(300, noise=50, random_state=1),
    "friedman3": lambda: datasets.make_friedman3(300, noise=0.1, random_state=1),
    "hastie": lambda: (lambda x, y: (x, y.astype(int)))(*datasets.make_hastie_10_2(400, random_state=1)),
    "checkerboard": checkerboard,
    "wide": lambda: datasets.make_regression(120, 80, n_informative=20, noise=30, random_state=1),
    "few-rows": lambda: datasets.make_classification(40, 6, n_informative=3, random_state=1),
    "penguin-sex": published("penguins", "sex"),
    "grunfeld": published("grunfeld", "invest"),
    "seattle": published("seattle-weather", "weather", ["date"]),
}


def gaussian_predictions(task, training, targets, test):
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    preprocessor = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    inputs, learner = preprocessor.fit_transform(training), learner_for(task, targets, TuningSettings())
    kernels = {width: baseline_kernel("rbf", width, inputs) for width in gaussian_widths(9)}
    choice = tune(learner, ((width, kernel(inputs, inputs)) for width, kernel in kernels.items()))
    kernel = kernels[choice.setting]
    return learner.fit(kernel(inputs, inputs), choice.regularisation)(
        kernel(preprocessor.transform(test), inputs)
    )


def compare(name, x, y, splits):
    rows = np.random.default_rng(0).permutation(len(y))[:MOST_ROWS]
    x, y = pd.DataFrame(x).rename(columns=str).iloc[rows], y[rows]
    estimator = SpinRegressor() if y.dtype.kind == "f" else SpinClassifier()
    task, losses, start = estimator.task, [], time.process_time()
    for seed in range(splits):
        training = training_mask(y, task, TEST_FRACTION, seed)
        spin = estimator.fit(x[training], y[training]).predict(x[~training])
        both = np.array([spin, gaussian_predictions(task, x[training], y[training], x[~training])])
        if task == "regression":
            losses.append(np.sqrt(np.mean((both - y[~training]) ** 2, axis=1)))
        else:
            losses.append(100 * np.mean(both != y[~training], axis=1))
    spin, gaussian = np.transpose(losses)
    gap, low, high = mean_interval(spin - gaussian, TEST_FRACTION / (1 - TEST_FRACTION))
    passes = low <= 0 or (task == "classification" and gap <= 1)
    print(
        f"{name:14} {len(y):4} × {x.shape[1]:<3} {'RMS' if task == 'regression' else '% wrong':8}"
        f" spin {spin.mean():<8.4g} Gaussian {gaussian.mean():<8.4g} difference {gap:+.3g}"
        f" [{low:+.3g}, {high:+.3g}] {'passes' if passes else 'FAILS'} ({time.process_time() - start:.0f} s)",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", default=[*DESIGNED_ON, *CHOSEN_AFTERWARDS])
    parser.add_argument("--splits", type=int, default=5)
    arguments = parser.parse_args()
    for table in arguments.tables:
        load = (DESIGNED_ON | CHOSEN_AFTERWARDS).get(table)
        compare(Path(table).name, *(load() if load else from_file(*table.rsplit(":", 1))), arguments.splits)
