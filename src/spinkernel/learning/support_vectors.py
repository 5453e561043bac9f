"""The support vector machine on any Gram matrix, for two classes or more."""

import warnings
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.special import log_softmax
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from spinkernel.learning.calibration import UNSEEN, Calibration
from spinkernel.learning.grams import GramScaler, standardised
from spinkernel.learning.splits import Fold

MAX_ITERATIONS = 1_000_000
"""With a large penalty and classes that overlap, the solver would otherwise run for minutes."""


def fit_svc(
    gram: np.ndarray,
    labels: np.ndarray,
    penalty: float,
    max_iterations: int = MAX_ITERATIONS,
    weights: np.ndarray | None = None,
) -> SVC:
    """Fit scikit-learn's `SVC` with C = `penalty` to a precomputed Gram matrix, and return it.

    Its `fit_status_` is 1 if it stopped at `max_iterations`. `weights` multiply C, row by row. LIBSVM
    rounds the kernel to single precision. Where all entries lie near one value, subtract that value first:
    the model is the same, and the digits that matter are kept.
    """
    machine = SVC(
        kernel="precomputed",
        C=penalty,
        max_iter=max_iterations,
        decision_function_shape="ovo",
    )
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        # The checks take longer than a small fit does.
        config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        return machine.fit(gram, labels, None if weights is None or (weights == 1).all() else weights)


@dataclass(frozen=True, eq=False)
class SvmLearner:
    """Cross-validates and fits a support vector machine for one set of labels, with any Gram matrix."""

    classes: np.ndarray
    labels: np.ndarray
    """Each training row's index into `classes`."""
    regularisations: list[float]
    """The values of C, rising."""
    folds: list[Fold]
    weights: np.ndarray
    """How much an error on each row counts, in fitting and in tuning."""

    def losses(self, gram: np.ndarray) -> np.ndarray:
        """Return the cross-validated, weighted error rate at each C."""
        rows, margins = self.held_out_margins(standardised(gram), self.regularisations)
        errors = (margins.argmax(axis=2) != self.labels[rows]) @ self.weights[rows]
        # Rounding must not decide between choices that make the same errors.
        return np.round(errors / self.weights.sum(), 12)

    def fit(self, gram: np.ndarray, regularisation: float) -> "FittedSvm":
        """Fit the machine to all rows, with this C."""
        return FittedSvm(self, gram, regularisation)

    def held_out_margins(self, gram: np.ndarray, penalties: list[float]) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows that the folds leave out, and their (C, rows, classes) margins while left out."""
        margins = np.zeros((len(penalties), len(gram), len(self.classes)))
        is_held_out = np.zeros(len(gram), bool)
        for kept, left_out in self.folds:
            fitting, cross = gram[np.ix_(kept, kept)], gram[np.ix_(left_out, kept)]
            for index, penalty in enumerate(penalties):
                margins[index, left_out] = _OneVsOneSvm(self, fitting, kept, penalty).margins(cross)
            is_held_out[left_out] = True
        return np.flatnonzero(is_held_out), margins[:, is_held_out]


class FittedSvm:
    """A fitted machine. Call it with the (new rows, training rows) kernel, for the classes."""

    def __init__(self, learner: SvmLearner, gram: np.ndarray, regularisation: float) -> None:
        self._classes, self._scaler = learner.classes, GramScaler(gram)
        self._machine = _OneVsOneSvm(learner, self._scaler(gram), np.arange(len(gram)), regularisation)

    def __call__(self, cross: np.ndarray) -> np.ndarray:
        """Return the predicted class of each row of the (new rows, training rows) kernel."""
        return self._classes[self.margins(cross).argmax(axis=1)]

    def margins(self, cross: np.ndarray) -> np.ndarray:
        """Return the (rows, classes) margin of each class against its strongest rival. The largest wins."""
        return self._machine.margins(self._scaler(cross))


@dataclass(frozen=True, eq=False)
class CalibratedSvmLearner:
    """A support vector machine that gives calibrated probabilities, and is tuned by their log loss.

    The machine gives every class the same total weight. Otherwise its best solution would nearly ignore a
    rare class, and rank the rows poorly. Calibration then restores the classes' real frequencies. The
    predicted class is the one with the largest probability times cost, which minimises the expected cost of
    an error.
    """

    svm: SvmLearner
    """The machine, with balanced weights."""
    weights: np.ndarray
    """The weight of each row, which sets the classes' frequencies. Their mean is 1."""
    costs: np.ndarray
    """The cost of an error on a row of each class."""

    @property
    def regularisations(self) -> list[float]:
        """The values of C, rising."""
        return self.svm.regularisations

    def with_grid(self, regularisations: list[float]) -> "CalibratedSvmLearner":
        """Return the same learner, with these values of C."""
        return replace(self, svm=replace(self.svm, regularisations=regularisations))

    def losses_and_error_rates(self, gram: np.ndarray) -> np.ndarray:
        """Return the cross-validated log loss and error rate at each C, both weighted by the costs."""
        rows, all_margins = self.svm.held_out_margins(standardised(gram), self.regularisations)
        labels, results = self.svm.labels[rows], []
        weights = self.weights[rows] * self.costs[labels]
        weights /= weights.sum()
        for margins in all_margins:
            scores = _cost_weighted(self._calibration(rows, margins).log_probabilities(margins), self.costs)
            # A row whose class its fold has not seen is an error for every kernel, and has no finite loss.
            truth = np.arange(len(rows)), labels
            losses = np.where(margins[truth] > UNSEEN, -scores[truth], 0)
            results.append((weights @ losses, weights @ (scores.argmax(axis=1) != labels)))
        # The solver's tolerance must not decide between values of C that give one machine.
        return np.transpose([(round(loss, 4), error_rate) for loss, error_rate in results])

    def fit(
        self, gram: np.ndarray, regularisation: float, calibration: Calibration | None = None
    ) -> "CalibratedSvm":
        """Fit the machine to all rows with this C, and calibrate it on the folds unless that is given."""
        if calibration is None:
            rows, (margins,) = self.svm.held_out_margins(standardised(gram), [regularisation])
            calibration = self._calibration(rows, margins)
        return CalibratedSvm(self.svm.fit(gram, regularisation), self.svm.classes, calibration, self.costs)

    def _calibration(self, rows: np.ndarray, margins: np.ndarray) -> Calibration:
        """Fit the map from margins to probabilities, to the margins that these rows had while left out."""
        shares = np.bincount(self.svm.labels, self.weights) / self.weights.sum()
        return Calibration.fit(margins, self.svm.labels[rows], self.weights[rows], shares)


@dataclass(frozen=True, eq=False)
class CalibratedSvm:
    """A fitted, calibrated machine. Call it with the (new rows, training rows) kernel, for the classes."""

    svm: FittedSvm
    classes: np.ndarray
    calibration: Calibration
    costs: np.ndarray

    def __call__(self, cross: np.ndarray) -> np.ndarray:
        """Return the predicted class of each row of the (new rows, training rows) kernel."""
        return self.classes[self.margins(cross).argmax(axis=1)]

    def probabilities(self, cross: np.ndarray) -> np.ndarray:
        """Return the (rows, classes) probabilities, at the classes' frequencies among the training rows."""
        return np.exp(self.calibration.log_probabilities(self.svm.margins(cross)))

    def margins(self, cross: np.ndarray) -> np.ndarray:
        """Return the (rows, classes) margins, shifted so that the largest is that of the predicted class.

        Up to a constant for each row, they are log(probability × cost) over the calibration's slope. For two
        classes, one is minus the other.
        """
        shifts = self.calibration.offsets + np.log(self.costs)
        return self.svm.margins(cross) + (shifts - shifts.mean()) / self.calibration.slope


def _cost_weighted(log_probabilities: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Return the log probabilities that would hold if each class's frequency were multiplied by its cost."""
    return log_softmax(log_probabilities + np.log(costs), axis=1)


class _OneVsOneSvm:
    """One machine for each pair of the classes that occur in these `rows` of the learner."""

    def __init__(self, learner: SvmLearner, gram: np.ndarray, rows: np.ndarray, penalty: float) -> None:
        """Fit with C = `penalty` to `gram`, the kernel among `rows`. A single class needs no machine."""
        labels = learner.labels[rows]
        self._present, self._count = np.unique(labels), len(learner.classes)
        # A fit that is stopped early is judged like any other, by its errors on rows that it has not seen.
        self._pairs = (
            fit_svc(gram, labels, penalty, weights=learner.weights[rows]) if len(self._present) > 1 else None
        )

    def margins(self, cross: np.ndarray) -> np.ndarray:
        """Return, for each row and class, the smallest of that class's decision values against the others."""
        margins = np.full((len(cross), self._count), UNSEEN)
        margins[:, self._present] = -UNSEEN
        if self._pairs is not None:
            by_pair = self._decisions(self._pairs, cross)
            for (first, second), decision in zip(combinations(self._present, 2), by_pair, strict=True):
                margins[:, first] = np.minimum(margins[:, first], decision)
                margins[:, second] = np.minimum(margins[:, second], -decision)
        return margins

    def _decisions(self, pairs: SVC, cross: np.ndarray) -> np.ndarray:
        """Return the (pairs, rows) decision values, which are positive for the first class of a pair."""
        if len(self._present) > 2:
            return pairs.decision_function(cross).T
        # For two classes scikit-learn's sign is the opposite, and its checks take longer than this product.
        return -(pairs.dual_coef_ @ cross[:, pairs.support_].T + pairs.intercept_)
