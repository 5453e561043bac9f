"""The learner for a task, its cross-validation folds, and the grid search over a family of Gram matrices."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold, TimeSeriesSplit
from sklearn.utils.class_weight import compute_class_weight

from spinkernel.config.own_data import TuningSettings
from spinkernel.learning.kernel_ridge import RidgeLearner
from spinkernel.learning.splits import Fold
from spinkernel.learning.support_vectors import CalibratedSvmLearner, SvmLearner
from spinkernel.learning.tuning import Tuning

Learner = RidgeLearner | SvmLearner | CalibratedSvmLearner
"""Its `fit(gram, regularisation)` returns a function from the kernel of new rows to their predictions."""
ClassWeight = Literal["balanced"] | Mapping[Any, float] | None


def learner_for(
    task: str,
    targets: np.ndarray,
    tuning: TuningSettings,
    groups: np.ndarray | None = None,
    class_weight: ClassWeight = None,
) -> RidgeLearner | SvmLearner:
    """Return the plain learner for these training targets, which gives every kernel the same folds and grid.

    Args:
        task: "regression" for kernel ridge regression, tuned by its leave-one-out error, or "classification"
            for a support vector machine, tuned by its error rate on stratified folds.
        targets: a number or a class for each training row.
        tuning: the grid of λ or C, and the number and seed of the folds.
        groups: a label for each row. Rows with one label are left out together.
        class_weight: the cost of an error on each class, as in scikit-learn.
    """
    if task == "regression":
        return RidgeLearner(targets, sorted(tuning.ridge_lambdas), np.ones(len(targets)), groups)
    classes, labels = np.unique(targets, return_inverse=True)
    weights = compute_class_weight(class_weight, classes=classes, y=targets)[labels]
    return SvmLearner(
        classes, labels, sorted(tuning.svm_penalties), stratified_folds(labels, tuning, groups), weights
    )


def tune(learner: Learner, grams: Iterable[tuple[float, np.ndarray]]) -> Tuning:
    """Cross-validate each kernel at each of the learner's regularisations.

    `grams` pairs each setting of the kernel with its Gram matrix of the training rows.
    """
    is_calibrated = isinstance(learner, CalibratedSvmLearner)
    validate = learner.losses_and_error_rates if isinstance(learner, CalibratedSvmLearner) else learner.losses
    by_setting = {setting: validate(gram) for setting, gram in grams}
    settings = sorted(by_setting)
    results = np.array([by_setting[setting] for setting in settings])
    losses, error_rates = (results[:, 0], results[:, 1]) if is_calibrated else (results, None)
    return Tuning(np.array(settings), np.array(learner.regularisations), losses, error_rates)


def stratified_folds(labels: np.ndarray, tuning: TuningSettings, groups: np.ndarray | None) -> list[Fold]:
    """Return up to `tuning.folds` folds with the classes in equal shares, and each group in one fold.

    `labels` are class indices. There are no folds if no class has two rows.
    """
    count = min(tuning.folds, np.bincount(labels).max(), np.inf if groups is None else len(np.unique(groups)))
    if count < 2:
        return []
    splitter = (StratifiedKFold if groups is None else StratifiedGroupKFold)(
        int(count), shuffle=True, random_state=tuning.seed
    )
    with warnings.catch_warnings():
        # A rare class need not be in every fold: errors are counted over all of them.
        warnings.filterwarnings("ignore", "The least populated class")
        return [fold for fold in splitter.split(labels, labels, groups) if all(map(len, fold))]


def random_folds(rows: int, tuning: TuningSettings, groups: np.ndarray | None) -> list[Fold]:
    """Return up to `tuning.folds` random folds of this many rows, with each group in one fold."""
    count = min(tuning.folds, rows if groups is None else len(np.unique(groups)))
    splitter = (KFold if groups is None else GroupKFold)(count, shuffle=True, random_state=tuning.seed)
    return list(splitter.split(np.arange(rows), groups=groups))


def forward_folds(times: np.ndarray, count: int) -> list[Fold]:
    """Return up to `count` folds that each train on all rows before some time, and test on the next ones.

    Rows of one time stay together. There must be three different times or more.
    """
    distinct, ranks = np.unique(times, return_inverse=True)
    splits = TimeSeriesSplit(min(count, len(distinct) - 1)).split(distinct)
    return [
        (np.flatnonzero(np.isin(ranks, past)), np.flatnonzero(np.isin(ranks, future)))
        for past, future in splits
    ]
