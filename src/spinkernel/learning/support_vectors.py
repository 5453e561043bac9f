"""The support vector machine on any Gram matrix, for two classes or more."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from spinkernel.learning.grams import GramScaler, standardised

MAX_ITERATIONS = 1_000_000
"""With a large penalty and classes that overlap, the solver would otherwise run for minutes."""


def fit_machine(
    gram: np.ndarray,
    labels: np.ndarray,
    penalty: float,
    max_iterations: int = MAX_ITERATIONS,
    class_weights: Mapping[int, float] | None = None,
) -> SVC:
    """Fit scikit-learn's `SVC` with C = `penalty` to a precomputed Gram matrix, and return it.

    Its `fit_status_` is 1 if it stopped at `max_iterations`. `class_weights` multiply C, by label. LIBSVM
    rounds the kernel to single precision. Where all entries lie near one value, subtract that value first:
    the model is the same, and the digits that matter are kept.
    """
    machine = SVC(
        kernel="precomputed",
        C=penalty,
        max_iter=max_iterations,
        class_weight=class_weights,
        decision_function_shape="ovo",
    )
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        # The checks take longer than a small fit does.
        config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        return machine.fit(gram, labels)


Fold = tuple[np.ndarray, np.ndarray]
"""The indices of the rows that are kept, and of those that are left out."""

# The margin of a class that a machine has never seen: lost against every other, yet a finite number.
_UNSEEN = -1e3
# Margins are of order 1. This reaches from probabilities that are all equal to ones that are all but certain.
_LOG_SHARPNESS_BOUNDS = (-7, 7)


@dataclass(frozen=True, eq=False)
class SvmLearner:
    classes: np.ndarray
    labels: np.ndarray
    """Each training row's index into `classes`."""
    regularisations: list[float]
    """The values of C."""
    folds: list[Fold]
    class_weights: np.ndarray
    """How much an error on a row of each class counts, in fitting and in tuning."""

    def losses(self, gram: np.ndarray) -> np.ndarray:
        """The weighted share of rows that are misclassified while their fold is left out, at each C."""
        weights, errors = self.class_weights[self.labels], np.zeros(len(self.regularisations))
        for rows, margins in self.left_out(standardised(gram), self.regularisations):
            errors += (margins.argmax(axis=2) != self.labels[rows]) @ weights[rows]
        # Rounding must not decide between choices that make the same errors.
        return np.round(errors / weights.sum(), 12)

    def fit(self, gram: np.ndarray, regularisation: float) -> "FittedSvm":
        return FittedSvm(self, gram, regularisation)

    def left_out(self, gram: np.ndarray, penalties: list[float]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each fold's rows, and their (penalties, rows, classes) margins from machines fitted to the rest."""
        for kept, left_out in self.folds:
            fitting, cross = gram[np.ix_(kept, kept)], gram[np.ix_(left_out, kept)]
            machines = (
                _OneVsOneSvm(fitting, self.labels[kept], each, self.class_weights) for each in penalties
            )
            yield left_out, np.array([machine.margins(cross) for machine in machines])


class FittedSvm:
    """Call it with the kernel between new rows and the training rows, for their classes."""

    def __init__(self, learner: SvmLearner, gram: np.ndarray, regularisation: float) -> None:
        self._learner, self._regularisation = learner, regularisation
        self._scale = GramScaler.of(gram)
        self._gram = self._scale(gram)
        self._machine = _OneVsOneSvm(self._gram, learner.labels, regularisation, learner.class_weights)

    def __call__(self, cross: np.ndarray) -> np.ndarray:
        return self._learner.classes[self.margins(cross).argmax(axis=1)]

    def margins(self, cross: np.ndarray) -> np.ndarray:
        """(rows, classes): each class's margin against its strongest rival. The largest wins."""
        return self._machine.margins(self._scale(cross))

    def probabilities(self, cross: np.ndarray) -> np.ndarray:
        """(rows, classes): the softmax of the margins, as sharp as best fits the rows that were left out."""
        return softmax(self._sharpness * self.margins(cross), axis=1)

    @cached_property
    def _sharpness(self) -> float:
        learner = self._learner
        margins = np.zeros((len(learner.labels), len(learner.classes)))
        for rows, found in learner.left_out(self._gram, [self._regularisation]):
            margins[rows] = found[0]
        truth = np.eye(len(learner.classes))[learner.labels]
        seen = margins > _UNSEEN
        weights = learner.class_weights[learner.labels] * seen[truth > 0]
        # As in Platt's scaling, folds without an error make a class likely, but not certain.
        doubt = 1 / (len(truth) + 2)
        wanted = seen * ((1 - doubt) * truth + doubt * (1 - truth) / (len(learner.classes) - 1))

        def loss(log_sharpness: float) -> float:
            return -weights @ np.vecdot(wanted, log_softmax(np.exp(log_sharpness) * margins, axis=1))

        return float(np.exp(minimize_scalar(loss, bounds=_LOG_SHARPNESS_BOUNDS).x))


class _OneVsOneSvm:
    """One machine for each pair of the classes that occur in `labels`."""

    def __init__(self, gram: np.ndarray, labels: np.ndarray, penalty: float, weights: np.ndarray) -> None:
        self._present, self._count = np.unique(labels), len(weights)
        by_class = {label: weights[label] for label in self._present.tolist()}
        # A fit that is stopped early is judged like any other, by its errors on rows that it has not seen.
        self._pairs = (
            fit_machine(gram, labels, penalty, class_weights=by_class) if len(by_class) > 1 else None
        )

    def margins(self, cross: np.ndarray) -> np.ndarray:
        margins = np.full((len(cross), self._count), _UNSEEN)
        margins[:, self._present] = -_UNSEEN
        if self._pairs is not None:
            decisions = self._pairs.decision_function(cross)
            # scikit-learn's sign favours the first class of a pair, unless there is only one pair.
            by_pair = -decisions[None] if decisions.ndim == 1 else decisions.T
            for (first, second), decision in zip(combinations(self._present, 2), by_pair, strict=True):
                margins[:, first] = np.minimum(margins[:, first], decision)
                margins[:, second] = np.minimum(margins[:, second], -decision)
        return margins
