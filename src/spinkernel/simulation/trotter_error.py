"""Estimate by how much Trotter steps (Eq. 15) change a kernel. Planning uses this, so it needs only NumPy.

Both evolutions are built as dense matrices and the two kernels compared. For up to `MEASURED_SPINS` that is a
direct measurement. A larger system is represented by its most strongly coupled spins, whose couplings are
scaled up to give the local fields of the whole. `benchmarks/trotter_error.py` compares the estimate with the
engines.
"""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from spinkernel.engines.effort import trotter_steps
from spinkernel.errors import InputError
from spinkernel.hamiltonian import ORDER_STEP, Anisotropy
from spinkernel.simulation.spin_model import SpinModel

MEASURED_SPINS = 8
_SAMPLES = 128
_THERMAL_PROBES = 6
_LARGEST_WHOLE_TRACE = 32


class StepLimit(NamedTuple):
    """The config's limit on the error of a Trotter step."""

    error: float | None
    """The largest change of k that the config accepts, or None for any."""
    key: str
    """Where the config sets the step."""

    def check(self, model: SpinModel, components: int) -> None:
        """Raise `InputError` if the step is too coarse. A clearly fine one passes without a measurement."""
        if self.error is None or _commutator_estimate(model, components) <= self.error:
            return
        if (error := trotter_error(model, components)) > self.error:
            raise InputError(
                f"config.yaml: {self.key} is {model.step:g}, which is too coarse for these couplings: at "
                f"τ = {model.tau:g}, k would be off by about {error:.2g}. The step is in the inverse of the "
                f"couplings' unit, and the largest coupling is {np.abs(model.couplings).max():.3g}. Set "
                f"{self.key} to null for exact evolution, or shorten it. To keep it, raise "
                f"simulation.max_step_error from {self.error:g}, or set that to null."
            )


@lru_cache(maxsize=256)
def trotter_error(model: SpinModel, components: int) -> float:
    """Return the largest change of k among fixed samples, which range from close to unrelated ones."""
    if model.step is None or model.tau == 0:
        return 0.0
    couplings, steps = _strongest_subsystem(np.array(model.couplings)), trotter_steps(model.tau, model.step)
    generator = np.random.default_rng(0)
    spreads = np.pi / ORDER_STEP * np.geomspace(0.03, 10, _SAMPLES).clip(max=1)[:, None]
    samples = spreads * generator.uniform(-1, 1, (_SAMPLES, components))
    basis = np.arange(1 << len(couplings))
    if len(basis) > _LARGEST_WHOLE_TRACE:
        # H keeps parity. The pure state has the even one, and the odd one behaves much like it.
        basis = basis[np.bitwise_count(basis) % 2 == 0]
    magnetisation = len(couplings) / 2 - np.bitwise_count(basis)
    exact, stepped = (
        _gram(evolution, magnetisation, samples, model.state)
        for evolution in _evolutions(couplings * model.tau, model.anisotropy, steps, basis)
    )
    return float(np.abs(stepped - exact).max())


def _commutator_estimate(model: SpinModel, components: int) -> float:
    """Overestimate the first-order Trotter error, as D τ step √(Σ d₁² d₂²).

    The sum runs over the pairs of couplings that share a spin, whose terms do not commute.
    """
    if model.step is None:
        return 0.0
    squares = (np.array(model.couplings) * max(map(abs, model.anisotropy))) ** 2
    shared = np.sum(squares.sum(axis=1) ** 2 - (squares**2).sum(axis=1)) / 2
    return components * model.tau * min(model.step, model.tau) * float(np.sqrt(max(shared, 0)))


def _strongest_subsystem(couplings: np.ndarray) -> np.ndarray:
    """Return the couplings of `MEASURED_SPINS` spins that stand for the whole system.

    They are chosen greedily, from the most strongly coupled spin on, and scaled so that their mean square
    local field is what it is in the whole system.
    """
    squares = couplings**2
    if len(couplings) <= MEASURED_SPINS or not squares.any():
        return couplings
    chosen = [int(squares.sum(axis=1).argmax())]
    while len(chosen) < MEASURED_SPINS:
        bonds = squares[chosen].sum(axis=0)
        bonds[chosen] = -1
        chosen.append(int(bonds.argmax()))
    among = np.ix_(sorted(chosen), sorted(chosen))
    return couplings[among] * np.sqrt(squares[chosen].sum() / squares[among].sum())


def _evolutions(
    phases: np.ndarray, anisotropy: Anisotropy, steps: int, basis: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return V on these basis states as two dense matrices: exact, and in `steps` Trotter steps.

    `phases` are the couplings times τ. A basis state is an integer whose set bits are the flipped spins.
    """
    states = np.arange(len(basis))
    hamiltonian, step = np.zeros((len(basis), len(basis))), np.eye(len(basis), dtype=complex)
    for i, j in combinations(range(len(phases)), 2):
        partners = np.searchsorted(basis, basis ^ (1 << i | 1 << j))
        alike = np.where((basis >> i ^ basis >> j) & 1, -1, 1)
        # This pair's matrix elements: between a state and its partner, in which both spins are reversed, and
        # on the diagonal.
        flip = phases[i, j] / 4 * (anisotropy.x - alike * anisotropy.y)
        stay = phases[i, j] / 4 * alike * anisotropy.z
        hamiltonian[states, partners] += flip
        hamiltonian[states, states] += stay
        angle, phase = flip[:, None] / steps, np.exp(-1j * stay[:, None] / steps)
        step = phase * np.cos(angle) * step - 1j * phase * np.sin(angle) * step[partners]
    energies, vectors = np.linalg.eigh(hamiltonian)
    return (vectors * np.exp(-1j * energies)) @ vectors.T, np.linalg.matrix_power(step, steps)


def _gram(evolution: np.ndarray, magnetisation: np.ndarray, samples: np.ndarray, state: str) -> np.ndarray:
    """Return the samples' Gram matrix for the dense `evolution` V. `magnetisation` is the diagonal of Iz."""
    rotations = np.exp(-1j * samples.T[:, :, None, None] * magnetisation)

    def encoded(vectors: np.ndarray, rotations: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        """Apply R(x) `matrix` R(−x) to the vectors for each component in turn, for every sample."""
        for rotation in rotations:
            rotated = vectors * rotation.conj()
            vectors = rotation * (rotated.reshape(-1, len(matrix)) @ matrix.T).reshape(rotated.shape)
        return vectors

    if state == "pure":
        states = encoded(np.eye(len(evolution))[0], rotations, evolution)[:, 0]
        return np.abs(states.conj() @ states.T) ** 2
    probes = np.eye(len(evolution))
    if len(probes) > _LARGEST_WHOLE_TRACE:
        # Both evolutions see the same probes, so most of the probes' own error drops out of the difference.
        probes = np.random.default_rng(0).normal(size=(_THERMAL_PROBES, len(evolution)))
    undone = encoded(probes, rotations[::-1], evolution.conj().T)
    features = encoded(magnetisation * undone, rotations, evolution).reshape(len(samples), -1)
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    return (features.conj() @ features.T).real
