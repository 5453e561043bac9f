from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import balanced_accuracy_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from spinkernel.config.own_data import TuningSettings
from spinkernel.learning.calibration import Calibration
from spinkernel.learning.candidates import gaussian_widths
from spinkernel.learning.grams import gram_root
from spinkernel.learning.learners import forward_folds, learner_for
from spinkernel.learning.splits import distinct_rows, training_mask, tuning_sample
from spinkernel.learning.tuning import Tuning

TUNING = TuningSettings(ridge_lambdas=(1e-6, 0.01, 10), svm_penalties=(0.1, 10), folds=4)


@pytest.mark.parametrize("columns", [3, 60])
def test_ridge_equals_refitting_without_each_row(columns):
    rng = np.random.default_rng(0)
    x, new = rng.normal(2, 3, (25, columns)), rng.normal(2, 3, (4, columns))
    y = 50 + x[:, 0] + rng.normal(size=25)
    learner = learner_for("regression", y, TUNING)
    models = [Ridge(regularisation * x.var(axis=0).sum()) for regularisation in learner.regularisations]
    expected = [np.mean((cross_val_predict(model, x, y, cv=LeaveOneOut()) - y) ** 2) for model in models]
    np.testing.assert_allclose(learner.losses(x @ x.T), expected, rtol=1e-5)
    np.testing.assert_allclose(learner.fit(x @ x.T, 0.01)(new @ x.T), models[1].fit(x, y).predict(new))


def test_the_machine_equals_scikit_learns_with_its_own_kernel():
    x, y = load_iris(return_X_y=True)
    gram, learner = rbf_kernel(x, gamma=2), learner_for("classification", y, TUNING)
    models = [SVC(gamma=2, C=penalty / (1 - gram.mean())) for penalty in learner.regularisations]
    expected = [np.mean(cross_val_predict(model, x, y, cv=learner.folds) != y) for model in models]
    np.testing.assert_allclose(learner.losses(gram), expected)
    predicted = learner.fit(gram, 10)(rbf_kernel(x + 0.3, x, gamma=2))
    np.testing.assert_array_equal(predicted, models[1].fit(x, y).predict(x + 0.3))


@pytest.mark.parametrize("columns", [3, 60])
def test_ridge_equals_refitting_without_each_group(columns):
    rng = np.random.default_rng(0)
    x, groups = rng.normal(2, 3, (30, columns)), rng.integers(6, size=30)
    y = 50 + x[:, 0] + groups
    learner = learner_for("regression", y, TUNING, groups)
    models = [Ridge(regularisation * x.var(axis=0).sum()) for regularisation in learner.regularisations]
    errors = [cross_val_predict(model, x, y, groups=groups, cv=LeaveOneGroupOut()) - y for model in models]
    np.testing.assert_allclose(learner.losses(x @ x.T), np.mean(np.square(errors), axis=1), rtol=1e-5)


def test_the_deviations_are_those_of_a_gaussian_process_up_to_their_scale():
    rng = np.random.default_rng(0)
    x, new = rng.normal(size=(30, 2)), rng.normal(0, 2, (9, 2))
    y, gram = np.sin(x[:, 0]) + rng.normal(0, 0.1, 30), rbf_kernel(x, gamma=0.5)
    # A broad prior on a constant is an intercept without a penalty.
    prior = RBF(1) + ConstantKernel(1e6) + WhiteKernel(0.01 * (1 - gram.mean()))
    mean, deviations = GaussianProcessRegressor(prior, optimizer=None).fit(x, y).predict(new, return_std=True)
    fitted, cross = learner_for("regression", y, TUNING).fit(gram, 0.01), rbf_kernel(new, x, gamma=0.5)
    np.testing.assert_allclose(fitted(cross), mean, atol=1e-5)
    ratios = fitted.deviations(cross) / deviations
    np.testing.assert_allclose(ratios, ratios[0], rtol=1e-4)


def test_balanced_weights_tune_for_balanced_accuracy():
    x, y = (each[50:112] for each in load_iris(return_X_y=True))
    gram, learner = (
        rbf_kernel(x, gamma=0.1),
        learner_for("classification", y, TUNING, class_weight="balanced"),
    )
    weights = {1: 62 / 100, 2: 62 / 24}
    models = [
        SVC(gamma=0.1, C=each / (1 - gram.mean()), class_weight=weights) for each in learner.regularisations
    ]
    scores = [
        balanced_accuracy_score(y, cross_val_predict(model, x, y, cv=learner.folds)) for model in models
    ]
    np.testing.assert_allclose(1 - learner.losses(gram), scores)


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("seed", range(4))
def test_a_group_is_on_one_side_of_every_split(task, seed):
    groups = np.repeat(np.arange(12), 5)
    targets = groups // 4
    training = training_mask(targets, task, 0.25, seed, groups)
    assert len(set(groups[~training]) - set(groups[training])) == 3 == (~training).sum() / 5
    if task == "classification":
        assert set(targets[~training]) == {0, 1, 2}
        folds = learner_for(task, targets, TUNING, groups).folds
        assert sorted(np.concatenate([left_out for _, left_out in folds])) == list(range(60))
        assert not any(set(groups[kept]) & set(groups[left_out]) for kept, left_out in folds)


def test_a_rare_class_is_both_tested_and_trained_on():
    targets = np.repeat([0, 1], [97, 3])
    training = training_mask(targets, "classification", 0.1, seed=0)
    assert np.bincount(targets[~training]).tolist() == [9, 1]


def test_a_kernel_that_stays_near_one_learns_as_well():
    x, y = load_iris(return_X_y=True)
    gram, learner = rbf_kernel(x), learner_for("classification", y, TUNING)
    assert learner.losses(gram).max() < 0.1
    np.testing.assert_allclose(learner.losses(1 + 1e-8 * (gram - 1)), learner.losses(gram))


@pytest.mark.parametrize("rank", [5, 40])
def test_a_root_is_as_narrow_as_the_rank(rank):
    features = np.random.default_rng(1).normal(size=(40, rank))
    root = gram_root(features @ features.T)
    assert root.shape == (40, rank)
    np.testing.assert_allclose(root @ root.T, features @ features.T, atol=1e-11)


@pytest.mark.parametrize(
    ("losses", "choice", "edges"),
    [
        ([[1, 1, 1], [1, 1, 1], [1, 1, 1]], (0.2, 10), ("", "")),
        ([[3, 0, 3], [3, 1, 3], [3, 3, 3]], (0.1, 10), ("lowest", "")),
        ([[3, 3, 3], [3, 3, 3], [3, 3, 2]], (0.4, 100), ("highest", "highest")),
    ],
)
def test_an_edge_is_reported_only_where_it_is_better(losses, choice, edges):
    tuning = Tuning(np.array([0.1, 0.2, 0.4]), np.array([1, 10, 100]), np.array(losses))
    assert ((tuning.setting, tuning.regularisation), tuning.edges) == (choice, edges)


def test_the_gaussian_gets_as_many_widths_as_there_are_times():
    assert gaussian_widths(1) == [1]
    assert gaussian_widths(9)[::2] == [0.01, 0.1, 1, 10, 100]


@pytest.mark.parametrize("left_out", ["rows", "groups", "later rows"])
def test_weighted_ridge_equals_refitting_scikit_learns(left_out):
    rng = np.random.default_rng(0)
    x, groups, weights = rng.normal(2, 3, (24, 3)), np.arange(24) // 4, rng.uniform(0.2, 3, 24)
    y, weights = 50 + x[:, 0] + groups, weights / weights.mean()
    folds, options = {
        "rows": (LeaveOneOut().split(x), {}),
        "groups": (LeaveOneGroupOut().split(x, groups=groups), {"groups": groups}),
        "later rows": (forward_folds(groups, 3), {"folds": forward_folds(groups, 3)}),
    }[left_out]
    learner = replace(learner_for("regression", y, TUNING), weights=weights, **options).with_grid([10])
    model, errors = Ridge(10 * x.var(axis=0).sum()), np.full(24, np.nan)
    for kept, rows in folds:
        assert left_out != "later rows" or groups[kept].max() < groups[rows].min()
        errors[rows] = model.fit(x[kept], y[kept], weights[kept]).predict(x[rows]) - y[rows]
    tested = ~np.isnan(errors)
    assert learner.losses(x @ x.T) == pytest.approx(
        [np.average(errors[tested] ** 2, weights=weights[tested])]
    )
    np.testing.assert_allclose(learner.fit(x @ x.T, 10)(x @ x.T), model.fit(x, y, weights).predict(x))


@pytest.mark.parametrize("outputs", [1, 3])
def test_ridge_validates_several_targets_at_once(outputs):
    x, y = np.random.default_rng(0).normal(size=(2, 20, outputs))
    expected = [learner_for("regression", each, TUNING).losses(rbf_kernel(x)) for each in y.T]
    np.testing.assert_allclose(learner_for("regression", y, TUNING).losses(rbf_kernel(x)), expected)


def test_the_calibration_of_two_classes_is_a_logistic_regression():
    rng = np.random.default_rng(0)
    labels = 1 * (rng.random(5000) < 0.1)
    margin = rng.normal(labels - 0.3, 0.8)[:, None]
    margins = np.c_[-margin, margin]
    calibration = Calibration.fit(margins, labels, np.ones(5000), np.bincount(labels) / 5000)
    expected = LogisticRegression(C=1e6).fit(margin, labels).predict_proba(margin)
    np.testing.assert_allclose(np.exp(calibration.log_probabilities(margins)), expected, atol=0.01)


@given(st.lists(st.integers(0, 29), max_size=40), st.randoms())
def test_copies_are_found_in_any_order_and_through_missing_values(extra, random):
    table = np.random.default_rng(0).normal(size=(30, 6))
    table[::3, 0] = np.nan
    picks = [*range(30), *extra]
    random.shuffle(picks)
    first, sets = distinct_rows(table[picks].T)
    np.testing.assert_array_equal(np.array(picks)[first][sets], picks)
    np.testing.assert_array_equal(np.array(picks)[first], distinct_rows(table.T)[0])


def test_rows_that_are_identical_by_chance_are_not_copies():
    answers = np.random.default_rng(0).integers(3, size=(3, 500))
    assert len(distinct_rows([*answers, answers[0] > answers[1]])[0]) == 500


def test_the_tuning_sample_keeps_every_row_of_a_rare_class():
    targets = np.repeat(["common", "rare"], [4950, 50])
    assert np.unique(targets[tuning_sample(targets, "classification")], return_counts=True)[1].tolist() == [
        950,
        50,
    ]
