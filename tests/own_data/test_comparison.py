import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn.metrics import balanced_accuracy_score, r2_score, root_mean_squared_error

from spinkernel.files.archives import save_archive
from spinkernel.kernels.series import FourierKernel
from spinkernel.kernels.storage import save_kernel
from spinkernel.learning.gram_roots import load_grams, save_gram
from spinkernel.learning.scores import held_out_scores, mean_interval
from spinkernel.own_data.spin_kernels import incomplete_notes


def scores_of(truth, spin, rbf, classes=()):
    return held_out_scores(
        "classification" if classes else "regression", truth, {"spin": spin, "rbf": rbf}, "rbf"
    )


def test_regression_scores():
    truth, *errors = np.random.default_rng(0).normal(size=(3, 30))
    spin, rbf = truth + 0.3 * errors[0], truth + 0.5 * errors[1]
    scores = scores_of(truth, spin, rbf)
    assert scores["low"] < scores["test_rmse"] == pytest.approx(root_mean_squared_error(truth, rbf))
    assert scores["r_squared"] == pytest.approx(r2_score(truth, rbf))
    assert scores["p_against_spin"] == pytest.approx(
        ttest_rel((rbf - truth) ** 2, (spin - truth) ** 2).pvalue
    )


def test_classification_scores():
    truth, rbf = np.repeat([0, 1], [14, 6]), np.zeros(20, int)
    scores = scores_of(truth, truth, rbf, ["a", "b"])
    assert scores["low"] < scores["test_accuracy"] == 0.7 < scores["high"]
    assert scores["balanced_accuracy"] == balanced_accuracy_score(truth, rbf)
    # Six rows tell the two apart, and all fall one way.
    assert scores["p_against_spin"] == pytest.approx(2 / 2**6)


def test_an_interval_covers_the_truth_as_often_as_it_says():
    intervals = np.array([mean_interval(draw) for draw in np.random.default_rng(0).normal(size=(1000, 5))])
    assert np.mean((intervals[:, 1] < 0) & (intervals[:, 2] > 0)) == pytest.approx(0.95, abs=0.02)


def test_an_incomplete_kernel_is_left_out_with_a_note(tmp_path):
    kernel, empty, full = (tmp_path / name for name in ("kernel.npz", "empty.npz", "full.npz"))
    save_kernel(kernel, FourierKernel(np.ones(3), "measured", {"cycles": 2}, incomplete="too few angles"))
    save_archive(empty, {"setting": 2})
    save_gram(full, np.eye(2), {"setting": 3})
    assert [setting for setting, _ in load_grams([empty, full])] == [3]
    assert incomplete_notes([kernel]) == [
        "The measured kernel of N = 2 is incomplete, and was left out: too few angles."
    ]
