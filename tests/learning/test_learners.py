import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from spinkernel.learning.baselines import gaussian_widths
from spinkernel.learning.gram_roots import gram_root
from spinkernel.learning.learners import learner_for
from spinkernel.learning.tuning import Tuning

TUNING = {"ridge_lambdas": [1e-6, 0.01, 10], "svm_penalties": [0.1, 10], "folds": 4, "seed": 0}


@pytest.mark.parametrize("columns", [3, 60])
def test_ridge_equals_refitting_without_each_row(columns):
    rng = np.random.default_rng(0)
    x, new = rng.normal(2, 3, (25, columns)), rng.normal(2, 3, (4, columns))
    y = 50 + x[:, 0] + rng.normal(size=25)
    learner = learner_for("regression", y, TUNING)
    models = [Ridge(strength * x.var(axis=0).sum()) for strength in learner.strengths]
    expected = [np.mean((cross_val_predict(model, x, y, cv=LeaveOneOut()) - y) ** 2) for model in models]
    np.testing.assert_allclose(learner.losses(x @ x.T), expected, rtol=1e-5)
    np.testing.assert_allclose(learner.fit(x @ x.T, 0.01)(new @ x.T), models[1].fit(x, y).predict(new))


def test_the_machine_equals_scikit_learns_with_its_own_kernel():
    x, y = load_iris(return_X_y=True)
    gram, learner = rbf_kernel(x, gamma=2), learner_for("classification", y, TUNING)
    models = [SVC(gamma=2, C=penalty / (1 - gram.mean())) for penalty in learner.strengths]
    expected = [np.mean(cross_val_predict(model, x, y, cv=learner.folds) != y) for model in models]
    np.testing.assert_allclose(learner.losses(gram), expected)
    predicted = learner.fit(gram, 10)(rbf_kernel(x + 0.3, x, gamma=2))
    np.testing.assert_array_equal(predicted, models[1].fit(x, y).predict(x + 0.3))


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
    assert ((tuning.setting, tuning.strength), tuning.edges) == (choice, edges)


def test_the_gaussian_gets_as_many_widths_as_there_are_times():
    assert gaussian_widths(1) == [1]
    assert gaussian_widths(9)[::2] == [0.01, 0.1, 1, 10, 100]
