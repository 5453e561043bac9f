"""The support vector machine, with the paper's hinge loss and a held-out accuracy beside it."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from spinkernel.paper.datasets import Dataset


@dataclass(frozen=True, eq=False)
class SvmFit:
    penalty: float
    weights: np.ndarray
    """The decision function is gram @ weights + intercept."""
    intercept: float
    hinge_loss: float
    """On the training points, as in the paper."""
    held_out_accuracy: float
    capped: bool
    """Whether the solver ran out of iterations, so that this is not the optimum."""


def fit_svm(
    gram: np.ndarray, dataset: Dataset, penalties: Iterable[float], max_iterations: int
) -> Iterator[SvmFit]:
    """A fit for each penalty C. `gram` is as `Case.gram` gives it."""
    labels = dataset.training.y
    for penalty in penalties:
        model = SVC(kernel="precomputed", C=penalty, max_iter=max_iterations)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            # LIBSVM rounds the kernel to single precision, which blurs a broad one. The weights sum to
            # zero, so taking 1 off changes no model, and keeps the digits that matter.
            model.fit(gram[: len(labels)] - 1, labels)
        weights = np.zeros(len(labels))
        weights[model.support_] = model.dual_coef_[0]
        training, held_out = np.split(gram @ weights + model.intercept_[0], [len(labels)])
        yield SvmFit(
            penalty,
            weights,
            model.intercept_[0],
            hinge_loss=np.maximum(1 - training * labels, 0).mean(),
            held_out_accuracy=np.mean(np.where(held_out > 0, 1, -1) == dataset.held_out.y),
            capped=bool(model.fit_status_),
        )
