import json

import numpy as np
import pytest
from dense import clusters_gram, dense_gram, uncoupled_clusters

from spinkernel import InputError, SpinKernel, load_kernel
from spinkernel.config.simulation import SimulationSettings
from spinkernel.engines.native import threads
from spinkernel.hamiltonian import random_couplings
from spinkernel.kernels.series import save_kernel
from spinkernel.simulation.jobs import spin_kernel
from spinkernel.simulation.spin_system import SpinSystem

MIXED = (-1, 0.6, 0.4)


def angles(samples, components, seed=0):
    return np.random.default_rng(seed).uniform(-1.5, 1.5, (samples, components))


@pytest.mark.parametrize("anisotropy", [MIXED, (1, 0, 0), (0.3, -2, 1.1), (2, -2, 0)])
@pytest.mark.parametrize("spins", [2, 5, 6])
@pytest.mark.parametrize("state", ["pure", "thermal"])
@pytest.mark.parametrize(("engine", "step", "steps"), [("native", None, None), ("qulacs", 0.5, 3)])
def test_kernels_match_dense_matrices(anisotropy, spins, state, engine, step, steps):
    couplings = 2 * random_couplings(spins, 3)
    kernel = SpinKernel(couplings, 1.5, step, state, engine, anisotropy=anisotropy)
    for components in (1, 2, 4):
        X, Y = angles(3, components), angles(4, components, 1)
        expected = dense_gram(couplings, 1.5, steps, state, X, Y, anisotropy)
        assert expected.min() < 0.95
        np.testing.assert_allclose(kernel(X, Y), expected, rtol=0, atol=1e-11)


def test_a_multiple_of_eq_14_keeps_the_native_trotter_steps():
    couplings, X = random_couplings(5), angles(4, 2)
    expected = dense_gram(couplings, 1, 2, "pure", X, X, (3, -3, 0))
    np.testing.assert_allclose(SpinKernel(couplings, 1, 0.5, anisotropy=(3, -3, 0))(X), expected, atol=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sizes", "components", "count"), [((5, 6, 6), 3, 1), ((6, 6, 6), 2, 3), ((5,) * 4, 1, 2)]
)
def test_many_spins_match_uncoupled_clusters(monkeypatch, sizes, components, count):
    monkeypatch.setattr(threads, "thread_count", lambda: count)
    clusters, X = [random_couplings(size, seed) for seed, size in enumerate(sizes)], angles(3, components)
    gram = SpinKernel(uncoupled_clusters(clusters), 0.5, anisotropy=MIXED)(X)
    np.testing.assert_allclose(gram, clusters_gram(clusters, 0.5, None, "pure", X, X, MIXED), atol=1e-11)


@pytest.mark.slow
@pytest.mark.parametrize("components", [1, 2, 3])
def test_the_thermal_estimate_is_within_its_tolerance(components):
    clusters, X = [random_couplings(6, seed) for seed in (0, 1)], angles(5, components)
    kernel = SpinKernel(uncoupled_clusters(clusters), 1, state="thermal", tolerance=0.02, anisotropy=MIXED)
    assert np.abs(kernel(X) - clusters_gram(clusters, 1, None, "thermal", X, X, MIXED)).max() < 0.02


def test_a_long_time_is_cut_into_several_series():
    couplings, X = random_couplings(5), angles(3, 2)
    expected = dense_gram(couplings, 3000, None, "pure", X, X, MIXED)
    np.testing.assert_allclose(SpinKernel(couplings, 3000, anisotropy=MIXED)(X), expected, atol=1e-9)


@pytest.mark.parametrize("anisotropy", [(-1, -1, 2), (0, 0, 1), (0, 0, 0)])
@pytest.mark.parametrize("state", ["pure", "thermal"])
def test_a_hamiltonian_that_a_turn_leaves_alone_tells_no_inputs_apart(anisotropy, state):
    np.testing.assert_allclose(
        SpinKernel(random_couplings(5), 2, None, state, anisotropy=anisotropy)(angles(3, 2)), 1
    )


@pytest.mark.parametrize(
    ("state", "components", "version"), [("pure", 1, 1), ("pure", 2, 2), ("thermal", 2, 1)]
)
def test_only_a_file_with_sines_is_of_format_2(tmp_path, state, components, version):
    system = SpinSystem.native(SimulationSettings(anisotropy=MIXED), 5, state)
    X = angles(4, components)
    expected = dense_gram(random_couplings(5), 1.5, None, state, X, X, MIXED)
    save_kernel(tmp_path / "kernel.npz", spin_kernel(system, 1.5).series(components))
    np.testing.assert_allclose(load_kernel(tmp_path / "kernel.npz")(X), expected, atol=1e-12)
    with np.load(tmp_path / "kernel.npz") as stored:
        description = json.loads(str(stored["description"]))
        assert (description["format_version"], description["settings"]["anisotropy"]) == (
            version,
            list(MIXED),
        )
        if version == 2:
            c, s, ((a, b), (u, v)) = stored["coefficients"], stored["sines"], X[:2]
            m, n, q = np.meshgrid(*[2 * (np.arange(size) - size // 2) for size in c.shape], indexing="ij")
            phase = m * (a - b) - n * (u - v) + q * (b - v)
            assert np.sum(c * np.cos(phase) + s * np.sin(phase)) == pytest.approx(expected[0, 1])


def test_native_trotter_steps_are_refused_with_what_is_offered():
    with pytest.raises(InputError, match=r"exact evolution on the native .* Trotter steps on the qulacs"):
        SpinSystem.of_paper(SimulationSettings(anisotropy=MIXED)).model(0.1)


@pytest.mark.parametrize("anisotropy", [(1, 2), "xyz", (1, np.nan, 0), (1j, 0, 0), None, ("1", 0, 0)])
def test_a_bad_anisotropy_is_named(anisotropy):
    with pytest.raises(InputError, match="anisotropy must be three finite numbers"):
        SpinKernel(random_couplings(3), 1, anisotropy=anisotropy)
