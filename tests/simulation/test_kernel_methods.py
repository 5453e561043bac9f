import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from dense import dense_gram
from scipy import sparse
from sklearn.cluster import SpectralClustering
from sklearn.decomposition import KernelPCA
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, WhiteKernel
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import pairwise_kernels

from spinkernel import InputError, SpinKernel
from spinkernel.hamiltonian import random_couplings
from spinkernel.kernels import caches
from spinkernel.kernels.gaussian_process import GaussianProcessKernel
from spinkernel.simulation import spin_kernel
from spinkernel.simulation.pure import PureFeatures
from spinkernel.simulation.spin_kernel import BoundKernel

COUPLINGS = random_couplings(4, 5)


def angles(samples, components, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, (samples, components))


@pytest.fixture
def simulated(monkeypatch):
    """The number of samples in each simulation of pure states."""
    counts, features = [], PureFeatures.features
    monkeypatch.setattr(caches, "_caches", {})
    monkeypatch.setattr(
        PureFeatures, "features", lambda *given: counts.append(len(given[2])) or features(*given)
    )
    return counts


@pytest.mark.parametrize(("components", "loaded"), [(1, False), (2, False), (4, False), (1, True), (2, True)])
@pytest.mark.parametrize("state", ["pure", "thermal"])
def test_every_method_sees_the_true_gram_matrix(components, loaded, state):
    kernel = SpinKernel(COUPLINGS, 0.9, state=state, anisotropy=(-1, 0.5, 0.5))
    kernel = kernel.series(components) if loaded else kernel
    X, new = angles(12, components), angles(3, components, 1)
    gram, across = (dense_gram(COUPLINGS, 0.9, None, state, rows, X, (-1, 0.5, 0.5)) for rows in (X, new))
    np.testing.assert_allclose(pairwise_kernels(new, X, metric=kernel, n_jobs=2), across, atol=1e-12)
    ridge = KernelRidge(kernel=kernel).fit(X, X[:, 0])
    np.testing.assert_allclose(ridge.predict(new), across @ np.linalg.solve(gram + np.eye(12), X[:, 0]))
    found, expected = KernelPCA(2, kernel=kernel).fit(X), KernelPCA(2, kernel="precomputed").fit(gram)
    np.testing.assert_allclose(found.eigenvalues_, expected.eigenvalues_)
    features = Nystroem(kernel, n_components=12).fit_transform(X)
    np.testing.assert_allclose(features @ features.T, gram, atol=1e-6)
    np.testing.assert_allclose(
        SpectralClustering(2, affinity=kernel).fit(X).affinity_matrix_, gram, atol=1e-12
    )


@pytest.mark.parametrize("memory", [0, 2**20])
def test_pair_by_pair_each_sample_is_simulated_once(simulated, monkeypatch, memory):
    monkeypatch.setattr(caches, "_MEMORY_BYTES", memory)
    kernel, X = SpinKernel(COUPLINGS, 0.9), angles(20, 5)
    ridge = KernelRidge(kernel=kernel).fit(X, X[:, 0])
    expected = dense_gram(COUPLINGS, 0.9, None, "pure", X, X) @ ridge.dual_coef_
    np.testing.assert_allclose(pickle.loads(pickle.dumps(ridge)).predict(X), expected, atol=1e-12)
    assert sum(simulated) == 20


def test_a_full_cache_starts_again_and_stays_right(simulated, monkeypatch):
    monkeypatch.setattr(caches, "_MOST_SAMPLES", 3)
    X = angles(6, 3)
    expected = dense_gram(COUPLINGS, 0.9, None, "pure", X, X)
    np.testing.assert_allclose(pairwise_kernels(X, metric=SpinKernel(COUPLINGS, 0.9)), expected)
    assert sum(simulated) > 6


@pytest.mark.parametrize("components", [1, 3])
def test_a_pair_never_gets_a_stale_value(components):
    kernel, (x, y) = SpinKernel(COUPLINGS.copy(), 0.9), angles(2, components)
    for name, value in {"tau": 0.5, "state": "thermal", "anisotropy": (-2, 2, 0), "step": 0.25}.items():
        assert kernel(x, y) == pytest.approx(kernel([x], [y])[0, 0])
        setattr(kernel, name, value)
    assert kernel(list(x), tuple(y)) == pytest.approx(kernel([x], [y])[0, 0])
    kernel.couplings *= 2
    assert kernel(x, y) == pytest.approx(kernel([x], [y])[0, 0])


@pytest.mark.parametrize("kernel", [SpinKernel(COUPLINGS, 1), SpinKernel(COUPLINGS, 1).series(2)])
def test_bad_samples_are_named_without_advice_to_reshape(kernel):
    X = sparse.csr_array(angles(4, 2))
    for call in (kernel, lambda X: KernelRidge(kernel=kernel).fit(X, range(4)), lambda X: kernel(X[0], X[1])):
        with pytest.raises(InputError, match=r"is sparse.*toarray"):
            call(X)
    for x, y, message in [
        ([0.0, 1], [np.nan, 1], "finite"),
        ([0.0, 1], [0.0], "must match"),
        (["a"], [1], "real"),
    ]:
        with pytest.raises(InputError, match=message):
            kernel(x, y)


def test_a_gaussian_process_finds_the_scale_of_its_own_kind_of_data():
    X, new = angles(60, 3), angles(5, 3, 1)
    both = 0.5 * np.vstack([X, new])
    gram = dense_gram(COUPLINGS, 1.5, None, "pure", both, both)
    y = np.random.default_rng(0).multivariate_normal(np.zeros(65), gram + 1e-4 * np.eye(65))
    spins = GaussianProcessKernel(SpinKernel(COUPLINGS, 1.5), 0.4, (0.2, 1))
    process = GaussianProcessRegressor(ConstantKernel() * spins + WhiteKernel(1e-4, "fixed")).fit(X, y[:60])
    mean, error = process.predict(new, return_std=True)
    assert process.kernel_.k1.k2.scale == pytest.approx(0.5, rel=0.1)
    assert np.all(np.abs(mean - y[60:]) < 4 * error) and error.max() < y.std() / 2


def test_a_gaussian_process_takes_a_loaded_kernel_with_nothing_to_tune():
    series, X = SpinKernel(COUPLINGS, 1.5).series(1), angles(20, 1)
    y = series(X, [[0.3]])[:, 0]
    process = GaussianProcessRegressor(ConstantKernel() * GaussianProcessKernel(series), alpha=1e-6).fit(X, y)
    assert process.predict([[0.3]])[0] == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("state", ["pure", "thermal"])
@pytest.mark.parametrize(("components", "memory"), [(2, 2**20), (4, 2**20), (4, 0)])
def test_a_bound_kernel_is_the_kernel(monkeypatch, state, components, memory):
    monkeypatch.setattr(spin_kernel, "BLOCK_BYTES", memory)
    X, new = angles(7, components), angles(9, components, 1)
    bound = BoundKernel(kernel := SpinKernel(COUPLINGS, 0.9, state=state), X)
    kernel.set_params(tau=2)
    np.testing.assert_allclose(bound(), dense_gram(COUPLINGS, 0.9, None, state, X, X), atol=1e-12)
    for one in (bound, copy.deepcopy(bound)):
        np.testing.assert_allclose(one(new), dense_gram(COUPLINGS, 0.9, None, state, new, X), atol=1e-12)


def test_a_bound_kernel_simulates_its_rows_once_and_pickles_without_them(simulated):
    bound = BoundKernel(SpinKernel(random_couplings(10), 0.9), angles(30, 3))
    bound(), bound(angles(2, 3, 1)), bound(angles(3, 3, 2))
    assert simulated == [30, 2, 3]
    assert len(pickle.dumps(bound)) < 5000


def test_the_kernel_alone_does_not_import_scikit_learn():
    code = "import sys; from spinkernel import SpinKernel, load_kernel; assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
