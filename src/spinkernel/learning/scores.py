"""Scores on the test rows, with 95 % intervals, and whether two models really differ there."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.stats import binomtest, t, ttest_1samp

SIGNIFICANCE = 0.05


def mean_interval(values: np.ndarray, overlap: float = 0.0) -> tuple[float, float, float]:
    """The mean, and the ends of its t interval.

    Splits of one dataset share rows. For those, `overlap` is the number of test rows over that of training
    rows, and widens the interval by Nadeau and Bengio's correction.
    """
    error = np.sqrt(np.var(values, ddof=1) * (1 / len(values) + overlap))
    mean, reach = np.mean(values), t.ppf(1 - SIGNIFICANCE / 2, len(values) - 1) * error
    return mean, mean - reach, mean + reach


def held_out_scores(
    task: str, truth: np.ndarray, predicted: Mapping[str, np.ndarray], model: str
) -> dict[str, Any]:
    """The model's scores, and the p-value of its difference from the simulated spin kernel, row by row."""
    scores = _class_scores if task == "classification" else _regression_scores
    found, p_value = scores(truth, predicted[model], predicted["spin"])
    return found | {"p_against_spin": None if model == "spin" else p_value}


def _class_scores(truth: np.ndarray, predicted: np.ndarray, rival: np.ndarray) -> tuple[dict, float]:
    right, rival_right = predicted == truth, rival == truth
    low, high = binomtest(int(right.sum()), len(right)).proportion_ci(1 - SIGNIFICANCE)
    balanced = np.mean([right[truth == label].mean() for label in np.unique(truth)])
    # McNemar's exact test: only the rows on which one of the two is right tell them apart.
    wins = right[right != rival_right]
    p_value = binomtest(int(wins.sum()), len(wins)).pvalue if len(wins) else 1.0
    return {"test_accuracy": right.mean(), "low": low, "high": high, "balanced_accuracy": balanced}, p_value


def _regression_scores(truth: np.ndarray, predicted: np.ndarray, rival: np.ndarray) -> tuple[dict, float]:
    squares = (predicted - truth) ** 2
    error, low, high = np.sqrt(np.maximum(mean_interval(squares), 0))
    explained = 1 - squares.mean() / truth.var() if np.ptp(truth) else np.nan
    gaps = squares - (rival - truth) ** 2
    p_value = ttest_1samp(gaps, 0).pvalue if np.ptp(gaps) else 1.0
    return {"test_rmse": error, "low": low, "high": high, "r_squared": explained}, p_value
