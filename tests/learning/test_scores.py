import numpy as np
import pytest
from scipy.stats import binomtest, ttest_rel
from sklearn.metrics import balanced_accuracy_score, r2_score, root_mean_squared_error

from spinkernel.learning.scores import HeldOut, mean_interval


def test_regression_scores():
    truth, *errors = np.random.default_rng(0).normal(size=(3, 30))
    near, far = truth + 0.3 * errors[0], truth + 0.5 * errors[1]
    held_out = HeldOut("regression", truth)
    scores = held_out.scores(far)
    assert scores["test_rmse"] == pytest.approx(root_mean_squared_error(truth, far))
    assert np.square([scores["low"], scores["high"]]) == pytest.approx(mean_interval((far - truth) ** 2)[1:])
    assert scores["r_squared"] == pytest.approx(r2_score(truth, far))
    p_value = ttest_rel((far - truth) ** 2, (near - truth) ** 2).pvalue
    assert held_out.compare(near, far) == (True, pytest.approx(p_value))


def test_classification_scores():
    truth, majority = np.repeat(["a", "b"], [14, 6]), np.full(20, "a")
    held_out = HeldOut("classification", truth)
    scores = held_out.scores(majority)
    assert scores["test_accuracy"] == 0.7
    assert (scores["low"], scores["high"]) == pytest.approx(binomtest(14, 20).proportion_ci())
    assert scores["balanced_accuracy"] == pytest.approx(balanced_accuracy_score(truth, majority))
    # Six rows tell the two apart, and all fall one way.
    assert held_out.compare(majority, truth) == (False, pytest.approx(2 / 2**6))


def test_unequal_classes_are_compared_by_balanced_accuracy():
    truth, majority, wary = np.repeat([0, 1], [90, 10]), np.zeros(100), np.repeat([0, 1], [75, 25])
    assert not HeldOut("classification", truth).compare(wary, majority)[0]
    assert HeldOut("classification", truth, balanced=True).compare(wary, majority)[0]


def test_the_interval_of_balanced_accuracy_covers_the_truth():
    rng, truth = np.random.default_rng(0), np.repeat([0, 1], [90, 10])
    held_out, recall = HeldOut("classification", truth), np.array([0.9, 0.6])[truth]
    draws = [held_out.scores(truth ^ (rng.random(100) > recall)) for _ in range(200)]
    assert np.mean([each["balanced_low"] < 0.75 < each["balanced_high"] for each in draws]) > 0.93


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_copies_of_a_row_within_its_group_add_no_certainty(task):
    truth, first, second = np.random.default_rng(0).integers(3, size=(3, 12))
    single = HeldOut(task, truth, groups=np.arange(12))
    copied = HeldOut(task, truth.repeat(9), groups=np.arange(12).repeat(9))
    assert copied.scores(first.repeat(9)) == pytest.approx(HeldOut(task, truth).scores(first))
    assert copied.compare(first.repeat(9), second.repeat(9)) == pytest.approx(single.compare(first, second))


def test_an_interval_covers_the_truth_as_often_as_it_says():
    intervals = np.array([mean_interval(draw) for draw in np.random.default_rng(0).normal(size=(1000, 5))])
    assert np.mean((intervals[:, 1] < 0) & (intervals[:, 2] > 0)) == pytest.approx(0.95, abs=0.02)


def test_periods_widen_the_interval_only_as_far_as_errors_last():
    truth, periods = np.zeros(200), np.arange(200) // 20
    held_out = HeldOut("classification", truth, groups=periods, groups_are_periods=True)
    scattered, lasting = 1 * (np.arange(200) % 5 == 0), 1 * (periods % 5 == 0)
    assert held_out.scores(scattered) == pytest.approx(HeldOut("classification", truth).scores(scattered))
    assert held_out.scores(lasting)["low"] < 0.5


def test_coverage_is_counted_among_all_rows_and_the_highest_predictions():
    predicted, errors = np.arange(8.0), np.array([0, 0, 0, 0, 0, -1.9, 1.9, -2])
    found = HeldOut("regression", predicted + errors).coverage(predicted, np.ones(8))
    assert found == {"coverage": 7 / 8, "coverage_highest": 1 / 2}
