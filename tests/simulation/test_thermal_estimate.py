import numpy as np
import pytest
from dense import clusters_gram, uncoupled_clusters

from spinkernel import SpinKernel
from spinkernel.hamiltonian import random_couplings
from spinkernel.kernels.series import FourierKernel
from spinkernel.simulation.spin_kernel import propagator_of
from spinkernel.simulation.spin_model import SpinModel
from spinkernel.simulation.thermal import thermal_series

# Random probes are evolved in single precision, where BLAS may round a row differently in another batch.
SINGLE_ROUNDING = 10 * np.finfo(np.float32).eps


def system(sizes, components, tau, steps=None):
    clusters = [random_couplings(size, seed) for seed, size in enumerate(sizes)]
    X = np.random.default_rng(0).uniform(-1.5, 1.5, (8 if components < 3 else 4, components))
    exact = clusters_gram(clusters, tau, steps, "thermal", X, X)
    assert exact.min() < 0.6
    return uncoupled_clusters(clusters), X, exact


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sizes", "components", "steps"),
    [((5, 5, 5, 5), 1, 4), ((5, 6), 1, None), ((6, 6), 2, 1), ((6, 7), 3, None), ((6, 7), 4, 3)],
)
def test_default_estimate_is_within_the_tolerance(sizes, components, steps):
    couplings, X, exact = system(sizes, components, 1.0, steps)
    estimate = SpinKernel(couplings, 1.0, steps and 1.0 / steps, "thermal")(X)
    assert 0 < np.abs(estimate - exact).max() < 0.005


@pytest.mark.slow
@pytest.mark.parametrize(("components", "tolerance"), [(1, 0.02), (1, 0.03), (2, 0.03), (3, 0.03)])
def test_error_bars_match_the_real_scatter(components, tolerance):
    couplings, X, exact = system((5, 6), components, 1.0, 2)
    # All entries of a 1-D kernel err together, so its scatter takes more seeds to measure.
    seeds = range(120 if components == 1 else 24)
    kernels = [SpinKernel(couplings, 1.0, 0.5, "thermal", seed=seed, tolerance=tolerance) for seed in seeds]
    real = np.sqrt(np.mean([(kernel(X) - exact) ** 2 for kernel in kernels]))
    reported = np.sqrt(np.mean([kernel.standard_error(X) ** 2 for kernel in kernels[::8]]))
    assert 0.7 < reported / real < 1.4


@pytest.mark.slow
@pytest.mark.parametrize("components", [1, 3])
def test_an_estimate_is_one_fixed_kernel_for_any_samples(components):
    couplings, X, _ = system((5, 6), components, 1.0)
    kernel = SpinKernel(couplings, 1.0, state="thermal", tolerance=0.02)
    whole = kernel(X)
    np.testing.assert_allclose(kernel(X[:1], X[1:]), whole[:1, 1:], rtol=0, atol=SINGLE_ROUNDING)
    assert np.abs(kernel.set_params(seed=1)(X) - whole).max() > 1e-5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spins", "tau", "step"), [(13, 3, None), (13, 0.25, 0.002), (13, 6, 2), (11, 1, 0.02)]
)
def test_single_precision_costs_a_small_part_of_the_tolerance(monkeypatch, spins, tau, step):
    kernel = SpinKernel(random_couplings(spins), tau, step, "thermal", tolerance=0.02)
    X = np.random.default_rng(0).uniform(-0.3, 0.3, (3, 3))
    single = kernel(X)
    np.testing.assert_allclose(kernel(X[:1], X[1:]), single[:1, 1:], rtol=0, atol=SINGLE_ROUNDING)
    monkeypatch.setattr(SpinModel, "in_single_precision", lambda *_: False)
    assert 0 < np.abs(kernel(X) - single).max() < 2e-5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("components", "options"),
    [(1, {"step": 0.02}), (2, {"step": 0.1}), (2, {}), (2, {"anisotropy": (-1, 0.6, 0.4)})],
)
def test_a_series_in_single_precision_is_that_in_double(components, options):
    propagator = propagator_of(SpinKernel(random_couplings(13), 0.5, **options).model())
    single, double = (
        thermal_series(propagator, components, [0], single_precision=each) for each in (True, False)
    )
    X = np.random.default_rng(0).uniform(-1.5, 1.5, (200, components))
    gram = FourierKernel(single)(X)
    assert 0 < np.abs(gram - FourierKernel(double)(X)).max() < 2e-5
    assert np.linalg.eigvalsh(gram)[0] > -1e-12
