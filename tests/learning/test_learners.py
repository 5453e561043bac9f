import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.linear_model import Ridge
from sklearn.metrics import balanced_accuracy_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from spinkernel.config.own_data import TuningSettings
from spinkernel.learning.candidates import gaussian_widths
from spinkernel.learning.grams import gram_root
from spinkernel.learning.learners import learner_for
from spinkernel.learning.splits import training_mask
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
