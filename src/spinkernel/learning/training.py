"""The training rows as every model gets them: merged, weighted, scaled, and with their cross-validation."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.utils.class_weight import compute_class_weight

from spinkernel.config.own_data import TuningSettings
from spinkernel.errors import InputError
from spinkernel.hamiltonian import ORDER_STEP
from spinkernel.learning.encoding import Features, select_rows
from spinkernel.learning.grams import Diagnostics, diagnose
from spinkernel.learning.kernel_ridge import RidgeLearner
from spinkernel.learning.learners import ClassWeight, forward_folds, random_folds, stratified_folds, tune
from spinkernel.learning.preprocessing import Preprocessor
from spinkernel.learning.splits import MAX_TUNING_ROWS, Fold, distinct_rows, tuning_sample
from spinkernel.learning.support_vectors import CalibratedSvmLearner, SvmLearner
from spinkernel.learning.tuning import Tuning

# A cost of zero would have no logarithm.
_MIN_COST = 1e-300
# A large table is validated on as many folds as hold out this many rows, in all and of each class.
_ENOUGH_ROWS = 1000
_ENOUGH_CLASS_ROWS = 200


@dataclass(frozen=True, eq=False)
class Samples:
    """Rows with their targets. All arrays have one entry for each row."""

    features: Features
    targets: np.ndarray
    weights: np.ndarray
    """Positive. A weight of 2 is the same as a row that is given twice."""
    groups: np.ndarray | None = None
    """Rows with one label stay on one side of every fold."""
    times: np.ndarray | None = None
    """If given, each fold trains on earlier rows than it tests on."""

    def select(self, rows: np.ndarray) -> "Samples":
        """Return the rows that a mask or an array of indices selects."""
        groups, times = (None if each is None else each[rows] for each in (self.groups, self.times))
        return Samples(
            select_rows(self.features, rows), self.targets[rows], self.weights[rows], groups, times
        )


class TrainingSet:
    """The training rows, prepared once so that spin kernels and classical kernels are treated alike.

    Copies of a row are merged into one row with their total weight, so that cross-validation leaves them out
    together. The rows are sorted by their values, so that their order has no effect on the model.

    Args:
        given: the rows.
        task: "regression" or "classification".
        settings: the grid of λ or C, and the number and seed of the folds.
        class_weight: the cost of an error on each class.
        ranges, phases: as for `Preprocessor`.

    Attributes:
        rows: the index in `given` of each merged row.
        samples: the merged rows.
        preprocessor: converts features to scaled inputs.
        inputs: the (rows, columns) scaled inputs of the merged rows.
        learner: fits a model to the Gram matrix of `inputs`.
        tuning_rows: the indices into `inputs` of the rows that hyperparameters are tuned on.
    """

    def __init__(
        self,
        given: Samples,
        task: str,
        settings: TuningSettings,
        class_weight: ClassWeight = None,
        ranges: Mapping[str, Sequence[float]] | None = None,
        phases: bool = False,
    ) -> None:
        """Merge the copies among the rows, fit the preprocessing to the rest, and set up the learner."""
        self.given, self.task, self.settings = given, task, settings
        self._class_weight, self._phases = class_weight, phases
        within = given.groups if given.times is None else given.times
        self.rows, sets = distinct_rows([*given.features.values(), given.targets], within)
        self.samples = replace(given.select(self.rows), weights=np.bincount(sets, given.weights))
        if len(self.rows) < 2:
            raise InputError("there is only 1 sample with a weight, so none can be left out to tune on")
        self.preprocessor = Preprocessor(self.samples.features, ranges, phases)
        self.inputs = self.preprocessor(self.samples.features)
        self.learner = self._learner(self.samples)
        self.tuning_rows = tuning_sample(self.samples.targets, task)

    def tune(
        self, grams: Iterable[tuple[float, np.ndarray]], full_gram: Callable[[int], np.ndarray]
    ) -> Tuning:
        """Choose a kernel and a regularisation by cross-validation.

        The whole grid is searched on `tuning_rows`. If those are only a sample, the choice is then refined.

        Args:
            grams: each kernel's setting, with its Gram matrix of `tuning_rows`. Narrower kernels come later.
            full_gram: returns the Gram matrix of all `inputs`, for the kernel with this index.
        """
        if len(self.tuning_rows) == len(self.inputs):
            return tune(self.learner, grams)
        sample = self.samples.select(self.tuning_rows)
        if self.task == "classification":
            # The sample favours rare classes, so each class gets back its total weight.
            labels = np.unique(self.samples.targets, return_inverse=True)[1]
            sampled = labels[self.tuning_rows]
            factors = np.bincount(labels, self.samples.weights) / np.bincount(sampled, sample.weights)
            sample = replace(sample, weights=sample.weights * factors[sampled])
        return self._refined(tune(self._learner(sample), grams), full_gram)

    def _refined(self, tuning: Tuning, full_gram: Callable[[int], np.ndarray]) -> Tuning:
        """Refine a search that was made on a subset of the rows, by cross-validating on all of them.

        It starts at the subset's choice, and takes the next narrower kernel for as long as that lowers the
        loss. More rows resolve finer structure, so a broader kernel is not tried. `full_gram` gives the Gram
        matrix of all rows for a kernel's index.
        """
        best, best_loss = tuning.best, np.inf
        for row in range(best[0], len(tuning.settings)):
            column, loss = self._best_regularisation(full_gram(row), start=best[1])
            if loss >= best_loss:
                break
            best, best_loss = (row, column), loss
        return replace(tuning, refined=best)

    def _best_regularisation(self, gram: np.ndarray, start: int) -> tuple[int, float]:
        """Descend along the grid of λ or C from this index. Return the index of the minimum, and its loss."""
        grid, column = self.learner.regularisations, start
        losses: dict[int, float] = {}
        while new := [
            each for each in (column, column - 1, column + 1) if 0 <= each < len(grid) and each not in losses
        ]:
            learner = self.learner.with_grid([grid[each] for each in new])
            losses |= zip(new, tune(learner, [(0, gram)]).losses[0], strict=True)
            column = min(losses, key=losses.__getitem__)
        return column, losses[column]

    def diagnose(self, gram: np.ndarray) -> Diagnostics:
        """Return the diagnostics of the Gram matrix of `inputs`. Their row indices are those of `given`."""
        points = self.inputs
        if self._phases:
            # Phases that are a whole period apart are not distinct.
            points = np.c_[np.cos(ORDER_STEP * points), np.sin(ORDER_STEP * points)]
        found = diagnose(gram, points, self.samples.targets, self.task)
        if found.confused_pair is None:
            return found
        first, second = sorted(self.rows[list(found.confused_pair)].tolist())
        return replace(found, confused_pair=(first, second))

    def _learner(self, samples: Samples) -> RidgeLearner | CalibratedSvmLearner:
        """Return the learner for these rows, with folds that respect their groups or times."""
        settings, weights = self.settings, samples.weights / samples.weights.mean()
        if samples.groups is not None and len(np.unique(samples.groups)) < 2:
            raise InputError("all rows are in one group, so none can be left out to tune on")
        if samples.times is not None and len(np.unique(samples.times)) < 3:
            raise InputError("tuning on later rows needs at least three different times")
        folds = None if samples.times is None else forward_folds(samples.times, settings.folds)
        if self.task == "regression":
            if len(weights) > MAX_TUNING_ROWS:
                folds = folds or random_folds(len(weights), settings, samples.groups)
                folds = _enough_folds(folds, np.zeros(len(weights), int))
            lambdas = sorted(settings.ridge_lambdas)
            return RidgeLearner(samples.targets, lambdas, weights, samples.groups, folds, noise_varies=True)
        classes, labels = np.unique(samples.targets, return_inverse=True)
        balancing = len(labels) / len(classes) / np.bincount(labels, weights)
        folds = folds or stratified_folds(labels, settings, samples.groups)
        if len(weights) > MAX_TUNING_ROWS:
            folds = _enough_folds(folds, labels)
        svm = SvmLearner(classes, labels, sorted(settings.svm_penalties), folds, weights * balancing[labels])
        if self._class_weight == "balanced":
            return CalibratedSvmLearner(svm, weights, balancing)
        costs = compute_class_weight(self._class_weight, classes=classes, y=samples.targets)
        if not (np.isfinite(costs).all() and costs.min() >= 0 and costs.max() > 0):
            raise InputError(f"class_weight must hold numbers of 0 or more, but is {self._class_weight!r}")
        return CalibratedSvmLearner(svm, weights, np.maximum(costs, _MIN_COST))


def _enough_folds(folds: list[Fold], labels: np.ndarray) -> list[Fold]:
    """Return the last few folds: as many as leave out enough rows of each class to judge a model on."""
    counts = np.zeros(labels.max() + 1, int)
    for index in reversed(range(len(folds))):
        counts += np.bincount(labels[folds[index][1]], minlength=len(counts))
        if counts.sum() >= _ENOUGH_ROWS and counts.min() >= _ENOUGH_CLASS_ROWS:
            return folds[index:]
    return folds
