"""The learner for a task, and its tuning over a family of Gram matrices."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.utils.class_weight import compute_class_weight

from spinkernel.config.own_data import TuningSettings
from spinkernel.learning.kernel_ridge import RidgeLearner
from spinkernel.learning.support_vectors import Fold, SvmLearner
from spinkernel.learning.tuning import Tuning

Learner = RidgeLearner | SvmLearner
"""`losses(gram)` cross-validates each λ or C. `fit(gram, regularisation)` returns a function from the kernel
between new rows and the training rows to their predictions."""
ClassWeight = Literal["balanced"] | Mapping[Any, float] | None


def learner_for(
    task: str,
    targets: np.ndarray,
    tuning: TuningSettings,
    groups: np.ndarray | None = None,
    class_weight: ClassWeight = None,
) -> Learner:
    """Return the learner for these training targets, which gives every kernel the same folds and grid.

    Args:
        task: "regression" for kernel ridge regression, or "classification" for a support vector machine.
        targets: a number or a class for each training row.
        tuning: the grid of λ or C, and the number and seed of the folds.
        groups: a label for each row. Rows with one label are left out together.
        class_weight: the cost of an error on each class, as in scikit-learn.
    """
    if task == "regression":
        return RidgeLearner(targets, sorted(tuning.ridge_lambdas), groups)
    classes, labels = np.unique(targets, return_inverse=True)
    folds = _stratified_folds(labels, tuning.folds, tuning.seed, groups)
    weights = compute_class_weight(class_weight, classes=classes, y=targets)
    return SvmLearner(classes, labels, sorted(tuning.svm_penalties), folds, weights)


def tune(learner: Learner, grams: Iterable[tuple[float, np.ndarray]]) -> Tuning:
    """Cross-validate each kernel at each of the learner's regularisations.

    `grams` pairs each setting of the kernel with its Gram matrix of the training rows.
    """
    losses = {setting: learner.losses(gram) for setting, gram in grams}
    settings = sorted(losses)
    return Tuning(
        np.array(settings), np.array(learner.regularisations), np.array([losses[key] for key in settings])
    )


def _stratified_folds(labels: np.ndarray, count: int, seed: int, groups: np.ndarray | None) -> list[Fold]:
    """Up to `count` folds with the classes in equal shares. There are none if no class has two rows."""
    count = min(count, np.bincount(labels).max(), count if groups is None else len(np.unique(groups)))
    if count < 2:
        return []
    splitter = (StratifiedKFold if groups is None else StratifiedGroupKFold)(
        count, shuffle=True, random_state=seed
    )
    with warnings.catch_warnings():
        # A rare class need not be in every fold: errors are counted over all of them.
        warnings.filterwarnings("ignore", "The least populated class")
        return [fold for fold in splitter.split(labels, labels, groups) if all(map(len, fold))]
