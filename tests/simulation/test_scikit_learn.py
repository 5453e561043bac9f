import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_moons
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from spinkernel import SpinKernel
from spinkernel.hamiltonian import random_couplings
from spinkernel.simulation import spin_kernel

X, y = make_moons(80, noise=0.1, random_state=0)


def search(seed, **options):
    model = make_pipeline(MinMaxScaler((-0.8, 0.8)), SVC(kernel=SpinKernel(random_couplings(8, seed), 0.1)))
    return GridSearchCV(model, {"svc__kernel__tau": [0.001, 0.5], "svc__C": [1, 10]}, **options).fit(X, y)


def test_a_grid_search_computes_each_series_once(monkeypatch):
    calls, compute = [], spin_kernel.pure_series
    monkeypatch.setattr(spin_kernel, "pure_series", lambda *arguments: calls.append(1) or compute(*arguments))
    found = search(seed=1234)
    assert len(calls) == 2
    assert found.best_params_["svc__kernel__tau"] == 0.5
    assert found.best_score_ > 0.9


@pytest.mark.slow
def test_worker_processes_give_the_same_scores():
    alone, shared = (search(0, n_jobs=jobs).cv_results_["mean_test_score"] for jobs in (1, 2))
    np.testing.assert_array_equal(alone, shared)


def test_clones_and_pickles_predict_alike():
    model = SVC(kernel=SpinKernel(random_couplings(6), 0.8, 0.1, "thermal")).fit(X, y)
    for copy in (pickle.loads(pickle.dumps(model)), clone(model).fit(X, y)):
        assert copy.kernel is not model.kernel
        np.testing.assert_array_equal(copy.decision_function(X), model.decision_function(X))


@pytest.mark.parametrize(
    "change",
    [
        lambda kernel: kernel.set_params(tau=0.9),
        lambda kernel: kernel.set_params(state="thermal"),
        lambda kernel: setattr(kernel, "step", 0.4),
        lambda kernel: kernel.couplings.__imul__(2),
    ],
)
def test_a_changed_parameter_never_gets_a_stale_result(change):
    kernel = SpinKernel(random_couplings(6), 0.8)
    before = kernel(X)
    change(kernel)
    assert np.abs(kernel(X) - before).max() > 1e-3


def test_editing_a_returned_series_does_not_reach_the_cache():
    kernel = SpinKernel(random_couplings(6), 0.8)
    before = kernel(X)
    kernel.series(2).coefficients[:] = 1
    np.testing.assert_array_equal(kernel(X), before)
