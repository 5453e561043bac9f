"""Class probabilities from the margins of a support vector machine."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

UNSEEN = -1e3
"""The margin of a class that a machine was not trained on. It loses to every other, yet is finite."""
# Margins are of order 1, so these reach from probabilities that ignore them to ones that are all but certain.
_LOG_SLOPE_BOUNDS = (-7, 7)


@dataclass(frozen=True, eq=False)
class Calibration:
    """Temperature scaling with a bias for each class: p = softmax(slope · margins + offsets).

    For two classes this is Platt's scaling. scikit-learn's temperature scaling has no offsets, which unequal
    classes need, and its sigmoids need held-out rows of every class, which folds in time may lack.
    """

    slope: float
    offsets: np.ndarray

    @classmethod
    def fit(
        cls, margins: np.ndarray, labels: np.ndarray, weights: np.ndarray, shares: np.ndarray
    ) -> "Calibration":
        """Fit the slope and the offsets by minimising the weighted cross-entropy.

        Args:
            margins: (rows, classes), from machines that gave all classes the same weight and did not see
                these rows.
            labels: each row's true class, as a column of `margins`.
            weights: each row's weight.
            shares: the frequency of each class. By Bayes' rule the offsets should be near their logarithms,
                so they get a normal prior of width 1 about those.
        """
        wanted = _weighted_targets(margins, labels, weights)

        def calibration(parameters: np.ndarray) -> Calibration:
            """Make it from the log of the slope, and each offset's distance from its prior mean."""
            return cls(float(np.exp(parameters[0])), np.log(shares) + parameters[1:])

        def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            """Return the cross-entropy plus the penalty of the offsets' prior, and its gradient."""
            current, shifts = calibration(parameters), parameters[1:]
            logarithms = current.log_probabilities(margins)
            residuals = np.exp(logarithms) * wanted.sum(axis=1, keepdims=True) - wanted
            gradient = np.r_[current.slope * np.vdot(residuals, margins), residuals.sum(axis=0) + shifts]
            return shifts @ shifts / 2 - np.vdot(wanted, logarithms), gradient

        bounds = [_LOG_SLOPE_BOUNDS] + [(None, None)] * len(shares)
        return calibration(minimize(loss_and_gradient, np.zeros(len(bounds)), jac=True, bounds=bounds).x)

    @classmethod
    def fit_slope(cls, margins: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Self:
        """Fit the slope alone, with no offsets. That is what a model file of format 1 holds."""
        wanted, offsets = _weighted_targets(margins, labels, weights), np.zeros(margins.shape[1])

        def loss(log_slope: float) -> float:
            return -np.vdot(wanted, cls(np.exp(log_slope), offsets).log_probabilities(margins))

        return cls(float(np.exp(minimize_scalar(loss, bounds=_LOG_SLOPE_BOUNDS).x)), offsets)

    def log_probabilities(self, margins: np.ndarray) -> np.ndarray:
        """Return the (rows, classes) logarithms of the probabilities."""
        return log_softmax(np.where(margins > UNSEEN, self.slope * margins + self.offsets, UNSEEN), axis=1)


def _weighted_targets(margins: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the (rows, classes) probabilities to aim for, times each row's weight.

    As in Platt's scaling they fall short of 0 and 1, so that folds without an error make no class certain.
    Classes that a row's machine has not seen, and rows of such a class, count for nothing.
    """
    classes = margins.shape[1]
    truth, seen, smoothing = np.eye(classes)[labels], margins > UNSEEN, 1 / (len(labels) + 2)
    smoothed = (1 - smoothing) * truth + smoothing * (1 - truth) / (classes - 1)
    return (weights * seen[truth > 0])[:, None] * seen * smoothed
