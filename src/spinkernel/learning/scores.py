"""Scores on the test rows, with 95 % intervals, and whether two models really differ there."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import beta, binomtest, norm, t, ttest_1samp

SIGNIFICANCE = 0.05


def mean_interval(values: np.ndarray, overlap: float = 0.0) -> tuple[float, float, float]:
    """Return the mean of the values, and the low and high ends of its 95 % t interval.

    Scores from several splits of one dataset are correlated, since the splits share rows. For those, pass the
    number of test rows over that of training rows as `overlap`. The variance of the mean of n values is then
    s² (1/n + overlap), which is Nadeau and Bengio's correction.
    """
    error = np.sqrt(np.var(values, ddof=1) * (1 / len(values) + overlap))
    mean, half_width = np.mean(values), t.ppf(1 - SIGNIFICANCE / 2, len(values) - 1) * error
    return mean, mean - half_width, mean + half_width


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The true targets of the test rows, against which predictions are scored and compared.

    Errors within one of the `groups` are correlated, so intervals and tests count groups and not rows.
    """

    task: str
    truth: np.ndarray
    balanced: bool = False
    """Whether classes are judged by balanced accuracy, which is the mean of each class's own accuracy."""
    groups: np.ndarray | None = None
    groups_are_periods: bool = False
    """Whether the groups are consecutive periods of a time series, in which errors are only partly alike."""

    def scores(self, predicted: np.ndarray) -> dict[str, float]:
        """Return the scores of the predictions, by their names in `scores.csv`.

        `low` and `high` bound the 95 % interval of the RMS error or the accuracy, and `balanced_low` and
        `balanced_high` that of the balanced accuracy.
        """
        losses = self._losses(predicted)
        if self.task == "regression":
            mean, units = losses.mean(), self._group_sums(losses - losses.mean())
            half_width = mean_interval(units * len(units) / len(losses))[2]
            error, low, high = np.sqrt(np.maximum([mean, mean - half_width, mean + half_width], 0))
            explained = 1 - mean / self.truth.var() if np.ptp(self.truth) else np.nan
            return {"test_rmse": error, "low": low, "high": high, "r_squared": explained}
        names = ("test_accuracy", "low", "high", "balanced_accuracy", "balanced_low", "balanced_high")
        found = (*self._accuracy(losses, self._weights(False)), *self._accuracy(losses, self._weights(True)))
        return dict(zip(names, found, strict=True))

    def compare(self, predicted: np.ndarray, rival: np.ndarray) -> tuple[bool, float]:
        """Return whether `predicted` scores better than `rival`, and the two-sided p-value of the difference.

        The test is McNemar's for plain accuracy, and otherwise a paired t-test of the losses.
        """
        gaps = self._group_sums(
            self._weights(self.balanced) * (self._losses(predicted) - self._losses(rival))
        )
        if not gaps.any():
            return False, 1.0
        if not np.ptp(gaps) or (self.task == "classification" and not self.balanced and self.groups is None):
            # McNemar's exact test: only the rows on which one of the two is right tell them apart.
            return bool(gaps.sum() < 0), binomtest(int(np.sum(gaps < 0)), np.count_nonzero(gaps)).pvalue
        return bool(gaps.sum() < 0), ttest_1samp(gaps, 0).pvalue

    def coverage(self, predicted: np.ndarray, deviations: np.ndarray) -> dict[str, float]:
        """Return the share of targets within 1.96 standard deviations of their prediction, ideally 0.95.

        `coverage` is that of all rows, and `coverage_highest` that of the quarter with the highest
        predictions.
        """
        covered = np.abs(predicted - self.truth) <= norm.isf(SIGNIFICANCE / 2) * deviations
        highest = predicted >= np.quantile(predicted, 0.75)
        return {"coverage": covered.mean(), "coverage_highest": covered[highest].mean()}

    def _losses(self, predicted: np.ndarray) -> np.ndarray:
        """Return each row's squared error, or 1 where its class is wrong and 0 where it is right."""
        return (predicted - self.truth) ** 2 if self.task == "regression" else 1.0 * (predicted != self.truth)

    def _weights(self, balanced: bool) -> np.ndarray:
        """Return each row's weight. Balanced weights add up to 1 for each class."""
        _, labels, counts = np.unique(self.truth, return_inverse=True, return_counts=True)
        return 1 / counts[labels] if balanced else np.ones(len(labels))

    def _group_sums(self, values: np.ndarray) -> np.ndarray:
        """Return the sum of the values in each group, or the values themselves if there are no groups."""
        if self.groups is None:
            return values
        return np.bincount(np.unique(self.groups, return_inverse=True)[1], values)

    def _accuracy(self, losses: np.ndarray, weights: np.ndarray) -> tuple[float, float, float]:
        """Return the weighted accuracy and its Clopper–Pearson interval, at Kish's effective sample size."""
        accuracy = np.average(1 - losses, weights=weights)
        count = weights.sum() ** 2 / np.sum(self._group_sums(weights) ** 2)
        if self.groups_are_periods and 0 < accuracy < 1:
            # Korn and Graubard's effective size, from the scatter between the periods.
            sums = self._group_sums(weights * (1 - losses - accuracy)) / weights.sum()
            independent = weights.sum() ** 2 / np.sum(weights**2)
            variance = max(len(sums) * sums.var(ddof=1), accuracy * (1 - accuracy) / independent)
            count = accuracy * (1 - accuracy) / variance
        right, wrong = accuracy * count, (1 - accuracy) * count
        low = beta.ppf(SIGNIFICANCE / 2, right, wrong + 1) if right > 0 else 0.0
        high = beta.isf(SIGNIFICANCE / 2, right + 1, wrong) if wrong > 0 else 1.0
        return accuracy, low, high
