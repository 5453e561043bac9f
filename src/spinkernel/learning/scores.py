"""Scores on the test rows, with 95 % intervals, and whether two models really differ there."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import beta, binomtest, t, ttest_1samp

SIGNIFICANCE = 0.05


def mean_interval(values: np.ndarray, overlap: float = 0.0) -> tuple[float, float, float]:
    """The mean, and the ends of its t interval.

    Splits of one dataset share rows. For those, `overlap` is the number of test rows over that of training
    rows, and widens the interval by Nadeau and Bengio's correction.
    """
    error = np.sqrt(np.var(values, ddof=1) * (1 / len(values) + overlap))
    mean, reach = np.mean(values), t.ppf(1 - SIGNIFICANCE / 2, len(values) - 1) * error
    return mean, mean - reach, mean + reach


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The test rows. Rows of one group err together, so intervals and tests count groups and not rows."""

    task: str
    truth: np.ndarray
    balanced: bool = False
    """Whether classes are judged by balanced accuracy, which is the mean of each class's own accuracy."""
    groups: np.ndarray | None = None

    def scores(self, predicted: np.ndarray) -> dict[str, float]:
        """`low` and `high` bound the first score, and `balanced_low` and `balanced_high` the second."""
        losses = self._losses(predicted)
        if self.task == "regression":
            mean, units = losses.mean(), self._unit_sums(losses - losses.mean())
            reach = mean_interval(units * len(units) / len(losses))[2]
            error, low, high = np.sqrt(np.maximum([mean, mean - reach, mean + reach], 0))
            explained = 1 - mean / self.truth.var() if np.ptp(self.truth) else np.nan
            return {"test_rmse": error, "low": low, "high": high, "r_squared": explained}
        names = ("test_accuracy", "low", "high", "balanced_accuracy", "balanced_low", "balanced_high")
        found = (*self._accuracy(losses, self._weights(False)), *self._accuracy(losses, self._weights(True)))
        return dict(zip(names, found, strict=True))

    def compare(self, predicted: np.ndarray, rival: np.ndarray) -> tuple[bool, float]:
        """Whether `predicted` has the better score, and the p-value of the difference, row by row."""
        gaps = self._unit_sums(self._weights(self.balanced) * (self._losses(predicted) - self._losses(rival)))
        if not gaps.any():
            return False, 1.0
        if not np.ptp(gaps) or (self.task == "classification" and not self.balanced and self.groups is None):
            # McNemar's exact test: only the rows on which one of the two is right tell them apart.
            return bool(gaps.sum() < 0), binomtest(int(np.sum(gaps < 0)), np.count_nonzero(gaps)).pvalue
        return bool(gaps.sum() < 0), ttest_1samp(gaps, 0).pvalue

    def _losses(self, predicted: np.ndarray) -> np.ndarray:
        return (predicted - self.truth) ** 2 if self.task == "regression" else 1.0 * (predicted != self.truth)

    def _weights(self, balanced: bool) -> np.ndarray:
        _, labels, counts = np.unique(self.truth, return_inverse=True, return_counts=True)
        return 1 / counts[labels] if balanced else np.ones(len(labels))

    def _unit_sums(self, values: np.ndarray) -> np.ndarray:
        if self.groups is None:
            return values
        return np.bincount(np.unique(self.groups, return_inverse=True)[1], values)

    def _accuracy(self, losses: np.ndarray, weights: np.ndarray) -> tuple[float, float, float]:
        """With Clopper and Pearson's interval, for as many equal rows as these are worth (Kish's count)."""
        accuracy = np.average(1 - losses, weights=weights)
        count = weights.sum() ** 2 / np.sum(self._unit_sums(weights) ** 2)
        right, wrong = accuracy * count, (1 - accuracy) * count
        low = beta.ppf(SIGNIFICANCE / 2, right, wrong + 1) if right > 0 else 0.0
        high = beta.isf(SIGNIFICANCE / 2, right + 1, wrong) if wrong > 0 else 1.0
        return accuracy, low, high
