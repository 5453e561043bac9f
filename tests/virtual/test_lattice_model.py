"""The lattice model, against what it did not assume."""

import itertools
import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from threadpoolctl import threadpool_limits

from spinkernel.hamiltonian import DOUBLE_QUANTUM, Anisotropy, orders, with_dipolar_share
from spinkernel.kernels.series import FourierKernel
from spinkernel.virtual.lattice import evolve, powder_couplings, second_moment
from spinkernel.virtual.lattice_model import LatticeModel

ANGLES = np.random.default_rng(1).uniform(-np.pi / 2, np.pi / 2, (24, 2))


@pytest.fixture(autouse=True)
def one_thread():
    """As in the workflow's job: these matrices are too small to share out."""
    with threadpool_limits(1):
        yield


def model(samples, *, cells=3, cycle_us=60, anisotropy=DOUBLE_QUANTUM):
    return LatticeModel(
        cycle_us=cycle_us, cells=cells, samples=samples, step_us=30, seed=0, anisotropy=anisotropy
    )


def whole_matrix(couplings):
    return np.block([[couplings[p ^ q] for q in range(4)] for p in range(4)])


def quantum_pair_gram(coupling, anisotropy, tau, inputs):
    """Eq. 11 for two molecules of 16 protons, exactly: a dense block for each pair of total spins."""

    def molecule(spin):
        m = np.arange(-spin, spin + 1)
        copies = math.comb(16, 8 + spin) - math.comb(16, 9 + spin)
        return copies, m, np.diag(np.sqrt(spin * (spin + 1) - m[:-1] * m[1:]), -1)

    gram = 0
    pairs = itertools.product([molecule(spin) for spin in range(9)], repeat=2)
    for (copies_a, m_a, raise_a), (copies_b, m_b, raise_b) in pairs:
        z, both = np.add.outer(m_a, m_b).ravel(), np.kron(raise_a, raise_b)
        x, y, along_z = anisotropy
        flips = (x - y) / 4 * both + (x + y) / 4 * np.kron(raise_a, raise_b.T)
        diagonal = np.diag(along_z * np.outer(m_a, m_b).ravel())
        energies, vectors = np.linalg.eigh(coupling * (flips + flips.T + diagonal))
        step = vectors * np.exp(-1j * energies * tau) @ vectors.T
        features = []
        for angles in inputs:
            operator = np.diag(z)
            for angle in angles:
                unitary = step * np.exp(-1j * angle * np.subtract.outer(z, z))
                operator = unitary @ operator @ unitary.conj().T
            features.append(operator.ravel())
        gram += copies_a * copies_b * (np.conj(features) @ np.transpose(features)).real
    return gram / gram[0, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("anisotropy", "wrong"),
    [(DOUBLE_QUANTUM, "order"), (with_dipolar_share(0.4), "Hamiltonian")],
)
def test_two_molecules_follow_dense_matrices(anisotropy, wrong):
    coupling, inputs = 3000, ANGLES[:8]
    exact = quantum_pair_gram(coupling, anisotropy, 180e-6, inputs)

    def kernel(anisotropy):
        couplings = itertools.repeat(coupling * (1 - np.eye(2))[None], 2500)
        return FourierKernel(
            model(1, anisotropy=anisotropy).series(couplings, 2, [3], np.random.default_rng(0))[3]
        )

    right = kernel(anisotropy)
    assert np.abs(right(inputs) - exact).max() < 0.07
    mistaken = right(inputs[:, ::-1]) if wrong == "order" else kernel(DOUBLE_QUANTUM)(inputs)
    assert np.abs(mistaken - exact).max() > 0.2


def test_order_two_grows_as_quantum_mechanics_says():
    """At short times I₂ = t² Σ d² / 2, summed over one proton's partners. A powder's mean d² is b² / 5."""
    fcc_lattice_sum, nearest = 14.4539, 2 * np.pi * 403
    exact = 2e-6**2 * 16 * fcc_lattice_sum * nearest**2 / 5 / 2
    intensities = model(6000, cycle_us=2).kernels(1, [1])[1].coefficients
    assert intensities[orders(len(intensities)) == 2] == pytest.approx(exact, rel=0.08)


@pytest.mark.slow
def test_a_larger_lattice_gives_the_same_kernel():
    default, larger = (model(800, cells=cells).kernels(1, [1, 2, 3]) for cells in (3, 4))
    for cycles in default:
        np.testing.assert_allclose(default[cycles](ANGLES[:, :1]), larger[cycles](ANGLES[:, :1]), atol=0.1)


@pytest.mark.slow
def test_equal_components_act_as_one_for_twice_as_long():
    one, two = model(600).kernels(1, [2])[2], model(600).kernels(2, [1])[1]
    np.testing.assert_allclose(two(ANGLES[:, [0, 0]]), one(ANGLES[:, :1]), atol=0.12)


@pytest.mark.parametrize("anisotropy", [DOUBLE_QUANTUM, Anisotropy(-1, 0.6, 0.4), Anisotropy(0, 0.5, -1)])
def test_steps_follow_the_equations_of_motion(anisotropy):
    (couplings,) = powder_couplings(2, 1)
    start, matrix = np.random.default_rng(0).normal(0, 2, (3, 32)), whole_matrix(couplings)

    def torque(_, flat):
        spins = flat.reshape(3, -1)
        field = spins @ matrix * np.array(anisotropy)[:, None]
        return np.cross(field, spins, axis=0).ravel()

    exact = solve_ivp(torque, (0, 180e-6), start.ravel(), rtol=1e-9, atol=1e-9).y[:, -1].reshape(3, -1)
    errors = []
    for steps in (9, 18):
        spins = start[..., None].astype(np.float32)
        evolve(spins, couplings, anisotropy, 180e-6, steps)
        errors.append(np.std(spins[..., 0] - exact))
    assert np.std(start - exact) > 1
    assert errors[0] < 0.05
    assert errors[0] / errors[1] == pytest.approx(4, rel=0.2)


def test_a_batch_of_any_size_evolves_as_its_single_states():
    (couplings,) = powder_couplings(3, 1)
    batch = np.random.default_rng(0).normal(0, 2, (3, 108, 701)).astype(np.float32)
    singles = {index: batch[..., [index]].copy() for index in (0, 350, 700)}
    for spins in (batch, *singles.values()):
        evolve(spins, couplings, DOUBLE_QUANTUM, 60e-6, 1)
    for index, single in singles.items():
        np.testing.assert_allclose(batch[..., [index]], single, atol=1e-4)


@pytest.mark.parametrize("cells", [2, 3])
def test_all_molecules_are_alike_and_a_cubic_lattice_has_no_mean_coupling(cells):
    couplings = whole_matrix(*powder_couplings(cells, 1))
    np.testing.assert_allclose(couplings, couplings.T, atol=1e-9)
    np.testing.assert_allclose(np.sort(couplings) - np.sort(couplings[0]), 0, atol=1e-9)
    np.testing.assert_allclose(couplings.sum(axis=1), 0, atol=1e-9)
    assert np.abs(couplings).max() > 1000


def test_the_second_moment_is_the_powder_mean():
    sums = [16 * np.sum(couplings[:, 0] ** 2) for couplings in powder_couplings(3, 400)]
    assert second_moment(3) == pytest.approx(np.mean(sums), rel=0.002)


def test_a_seed_fixes_the_kernel_whichever_other_cycles_are_asked_for():
    alone, among = (model(10, cells=2).kernels(2, cycles)[2] for cycles in ([2], [2, 1]))
    np.testing.assert_allclose(alone.coefficients, among.coefficients, rtol=0, atol=1e-5)
    assert alone.source == "virtual"
