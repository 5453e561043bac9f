"""Kernel ridge regression and the support vector machine, on any Gram matrix.

The matrix is centred and divided by its variance first. One grid of regularisation then means the same for
every kernel, and a kernel that stays near 1, as at short τ, keeps its digits in libsvm's single precision.
"""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import solve
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import StratifiedKFold

from spinkernel.config.own_data import TuningSettings
from spinkernel.learning.gram_roots import gram_root
from spinkernel.learning.machine import fit_machine
from spinkernel.learning.tuning import Tuning

Predictor = Callable[[np.ndarray], np.ndarray]
"""From the kernel between new rows and the training rows, to the predictions."""

# A kernel that varies less than this is constant but for rounding, which must not be magnified.
_LEAST_VARIANCE = 1e-10


@dataclass(frozen=True, eq=False)
class Ridge:
    targets: np.ndarray
    strengths: list[float]
    """The values of λ."""

    def losses(self, gram: np.ndarray) -> np.ndarray:
        """The leave-one-out mean squared error at each λ."""
        # The column of zeros stands in where a constant kernel leaves no other.
        features = np.c_[gram_root(_standardised(gram, gram)), np.zeros(len(gram))]
        search = RidgeCV(self.strengths, store_cv_results=True).fit(features, self.targets)
        return search.cv_results_.mean(axis=0)

    def fit(self, gram: np.ndarray, strength: float) -> Predictor:
        system = _standardised(gram, gram)
        system[np.diag_indices_from(system)] += strength
        weights = solve(system, self.targets - self.targets.mean(), assume_a="sym", overwrite_a=True)
        return lambda cross: self.targets.mean() + _standardised(cross, gram) @ weights


@dataclass(frozen=True, eq=False)
class SupportVectors:
    targets: np.ndarray
    strengths: list[float]
    """The values of C."""
    folds: list[tuple[np.ndarray, np.ndarray]]

    def losses(self, gram: np.ndarray) -> np.ndarray:
        """The share of rows that are misclassified while their fold is left out, at each C."""
        gram, errors = _standardised(gram, gram), np.zeros(len(self.strengths))
        for kept, left_out in self.folds:
            fitting, cross = gram[np.ix_(kept, kept)], gram[np.ix_(left_out, kept)]
            for index, penalty in enumerate(self.strengths):
                predicted = fit_machine(fitting, self.targets[kept], penalty).predict(cross)
                errors[index] += np.sum(predicted != self.targets[left_out])
        return errors / len(gram)

    def fit(self, gram: np.ndarray, strength: float) -> Predictor:
        machine = fit_machine(_standardised(gram, gram), self.targets, strength)
        return lambda cross: machine.predict(_standardised(cross, gram))


Learner = Ridge | SupportVectors


def learner_for(task: str, targets: np.ndarray, tuning: TuningSettings | Mapping[str, Any]) -> Learner:
    """From the training targets and the config's `tuning` section, so all kernels meet the same folds."""
    tuning = TuningSettings(**tuning) if isinstance(tuning, Mapping) else tuning
    if task == "regression":
        return Ridge(targets, sorted(tuning.ridge_lambdas))
    largest_class = np.unique(targets, return_counts=True)[1].max()
    splitter = StratifiedKFold(min(tuning.folds, largest_class), shuffle=True, random_state=tuning.seed)
    with warnings.catch_warnings():
        # A rare class need not be in every fold: errors are counted over all of them.
        warnings.filterwarnings("ignore", "The least populated class")
        return SupportVectors(targets, sorted(tuning.svm_penalties), list(splitter.split(targets, targets)))


def tune(learner: Learner, grams: Iterable[tuple[float, np.ndarray]]) -> Tuning:
    """`grams` pairs each setting of the kernel with its matrix of the training rows."""
    losses = {setting: learner.losses(gram) for setting, gram in grams}
    settings = sorted(losses)
    return Tuning(
        np.array(settings), np.array(learner.strengths), np.array([losses[key] for key in settings])
    )


def _standardised(cross: np.ndarray, gram: np.ndarray) -> np.ndarray:
    means = gram.mean(axis=0)
    centred = cross - means
    centred -= centred.mean(axis=1, keepdims=True)
    centred /= max(gram.diagonal().mean() - means.mean(), _LEAST_VARIANCE)
    return centred
