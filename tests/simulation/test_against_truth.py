import json
from pathlib import Path

import numpy as np
import pytest
from dense import clusters_gram, dense_gram, uncoupled_clusters

from spinkernel import SpinKernel
from spinkernel.hamiltonian import random_couplings
from spinkernel.simulation import feature_blocks

CASES = json.loads(Path(__file__).with_name("reference_kernels.json").read_text())


def angles(samples, components, seed=0):
    return np.random.default_rng(seed).uniform(-1.5, 1.5, (samples, components))


@pytest.mark.parametrize(
    ("case", "engine"),
    [(case, "native") for case in CASES]
    + [(case, "qulacs") for case in CASES if case["step"] and case["spins"] < 20],
)
def test_reference_values(case, engine):
    couplings = random_couplings(case["spins"], case["coupling_seed"])
    kernel = SpinKernel(couplings, case["tau"], case["step"], case["state"], engine)
    np.testing.assert_allclose(kernel(case["x"], case["y"]), case["gram"], rtol=0, atol=1e-10)


@pytest.mark.parametrize("spins", [2, 3, 4, 5, 6])
@pytest.mark.parametrize("components", [1, 2, 3, 5])
@pytest.mark.parametrize("state", ["pure", "thermal"])
@pytest.mark.parametrize(("step", "steps"), [(None, None), (0.4, 4)])
def test_few_spins_match_dense_matrices(spins, components, state, step, steps):
    """1.5 is no multiple of 0.4, so four shorter steps must fill it."""
    couplings, X, Y = 2 * random_couplings(spins, 3), angles(4, components), angles(7, components, 1)
    expected = dense_gram(couplings, 1.5, steps, state, X, Y)
    assert expected.min() < 0.95
    np.testing.assert_allclose(SpinKernel(couplings, 1.5, step, state)(X, Y), expected, atol=1e-11)


def test_rounding_in_tau_adds_no_step():
    couplings, X = 30 * random_couplings(4), angles(3, 1)
    assert 0.07 / 0.01 > 7
    expected = dense_gram(couplings, 0.07, 7, "pure", X, X)
    np.testing.assert_allclose(SpinKernel(couplings, 0.07, 0.01)(X), expected, atol=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize(("tau", "step", "steps"), [(2 * np.pi, 10, 1), (30, 10, 3), (3000, None, None)])
def test_half_turn_gates_and_long_times(tau, step, steps):
    couplings, X = random_couplings(5), angles(3, 2)
    couplings[0, 4] = couplings[4, 0] = couplings[1, 2] = couplings[2, 1] = 1
    expected = dense_gram(couplings, tau, steps, "thermal", X, X)
    np.testing.assert_allclose(SpinKernel(couplings, tau, step, "thermal")(X), expected, atol=1e-9)


@pytest.mark.parametrize("step", [None, 0.1])
@pytest.mark.parametrize(("couplings", "tau"), [(np.zeros((4, 4)), 1), (random_couplings(4), 0)])
def test_without_evolution_all_inputs_are_alike(couplings, tau, step):
    np.testing.assert_allclose(SpinKernel(couplings, tau, step)(angles(3, 2)), 1)


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [(6, 5, 6), (5, 6, 5, 5), (6, 5, 6, 6), (6, 6, 6, 6)])
@pytest.mark.parametrize(("step", "steps"), [(None, None), (0.25, 2)])
def test_many_spins_match_uncoupled_clusters(sizes, step, steps):
    clusters, X = [random_couplings(size, seed) for seed, size in enumerate(sizes)], angles(4, 1)
    kernel = SpinKernel(uncoupled_clusters(clusters), 0.5, step)
    np.testing.assert_allclose(kernel(X), clusters_gram(clusters, 0.5, steps, "pure", X, X), atol=1e-11)


@pytest.mark.slow
@pytest.mark.parametrize(("step", "steps"), [(None, None), (0.25, 4)])
def test_thermal_kernel_is_exact_at_ten_spins(step, steps):
    clusters, X = [random_couplings(5, seed) for seed in (0, 1)], angles(4, 2)
    kernel = SpinKernel(uncoupled_clusters(clusters), 1, step, "thermal")
    np.testing.assert_allclose(kernel(X), clusters_gram(clusters, 1, steps, "thermal", X, X), atol=1e-11)
    assert not kernel.standard_error(X).any()


@pytest.mark.parametrize("state", ["pure", "thermal"])
@pytest.mark.parametrize(("rows", "columns"), [(9, None), (9, 7), (5, 9)])
def test_features_that_outgrow_memory_give_the_same_matrix(monkeypatch, state, rows, columns):
    monkeypatch.setattr(feature_blocks, "BLOCK_BYTES", 300)
    couplings, X = random_couplings(4), angles(rows, 3)
    Y = X if columns is None else angles(columns, 3, 1)
    expected = dense_gram(couplings, 1, None, state, X, Y)
    np.testing.assert_allclose(SpinKernel(couplings, 1, state=state)(X, Y), expected, atol=1e-12)


@pytest.mark.parametrize("tau", [0.003, 0.03, 0.2])
def test_leaving_out_sectors_of_negligible_weight_is_lost_in_rounding(tau):
    clusters, X = [random_couplings(5, seed) for seed in range(3)], angles(6, 2)
    expected = clusters_gram(clusters, tau, None, "pure", X, X)
    np.testing.assert_allclose(SpinKernel(uncoupled_clusters(clusters), tau)(X), expected, rtol=0, atol=3e-14)
