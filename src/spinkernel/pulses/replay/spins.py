"""A few dipolar-coupled spins as dense matrices: what finite pulses do to them, and what Eq. 11 says."""

from functools import cache, reduce
from itertools import combinations, pairwise

import numpy as np

from spinkernel.pulses.replay.bursts import Burst
from spinkernel.pulses.replay.scans import Shape, Train

PAULI = np.array([[[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]])
# An irregular cluster, so that no symmetry hides a fault. The field is along z.
POSITIONS = np.array([[0, 0, 0], [0.2, 0.1, 1.2], [1.0, 0.2, 0.1], [-0.2, 1.0, 0.2], [0.9, 1.1, 0.7]])
# The strongest coupling times τ. Less hides wrong phases, and more shows the cycle's own higher orders.
STRENGTH = 0.8


class Spins:
    """Between bursts they keep only their z magnetisation, as a solid does."""

    def __init__(self, *, tau_s: float, pulse_s: float, dipolar_share: float = 0) -> None:
        x, y, z = map(_single_spin_operators, PAULI)
        couplings = {
            pair: _dipolar(*POSITIONS[list(pair)]) for pair in combinations(range(len(POSITIONS)), 2)
        }
        scale = STRENGTH / tau_s / max(map(abs, couplings.values()))
        xx, yy, zz = (
            sum(scale * d * axis[i] @ axis[j] for (i, j), d in couplings.items()) for axis in (x, y, z)
        )
        dipolar = 2 * zz - xx - yy
        self._iz = z.sum(axis=0).diagonal().real
        self._norm = self._iz @ self._iz
        self._overlaps = np.outer(self._iz, self._iz).astype(complex) / self._norm
        # Scaled so that an X pulse on Iz gives 1.
        self._detector = (1j * x - y).sum(axis=0) / self._norm
        self._free = np.linalg.eigh(dipolar)
        self._driven = np.linalg.eigh(dipolar + np.pi / 2 / pulse_s * x.sum(axis=0))
        wanted = (1 - dipolar_share) * (yy - xx) + dipolar_share * dipolar
        self._block = _evolution(np.linalg.eigh(wanted), tau_s)
        self._propagator = cache(self._multiplied)
        self._turn = cache(lambda angle_deg: np.exp(-1j * np.radians(angle_deg) * self._iz)[:, None])
        self.kept = cache(self._kept_by_trains)
        self._read = cache(self._first_point)

    def kernel(self, forward_deg: np.ndarray, backward_deg: np.ndarray) -> np.ndarray:
        """Eq. 11 for each row, with the unitaries of Eq. 13."""
        blocks = [self._block] * forward_deg.shape[1] + [self._block.conj().T] * backward_deg.shape[1]
        rows = np.hstack([forward_deg, backward_deg[:, ::-1]]).tolist()
        return np.array([self._kept_by(blocks, angles_deg) for angles_deg in rows])

    def signal(self, bursts: list[Burst]) -> complex:
        """The first point of the FID after a scan that starts at equilibrium, before the receiver's phase."""
        signal = self._read(bursts[-1].trains)
        for burst in bursts[:-1]:
            signal *= self.kept(burst.trains)
        return signal

    def _kept_by_trains(self, trains: tuple[Train, ...]) -> float:
        propagators = [self._propagator(train.shape, train.times) for train in trains]
        return self._kept_by(propagators, [train.turn_deg for train in trains])

    def _kept_by(self, propagators: list[np.ndarray], turns_deg: list[float]) -> float:
        """The share of Iz that is left after these, each turned about z. Iz does not feel the outer turns."""
        whole = propagators[0]
        for propagator, (before, after) in zip(propagators[1:], pairwise(turns_deg), strict=True):
            whole = propagator @ (self._turn(before - after) * whole)
        return np.vdot(whole, self._overlaps * whole).real

    def _first_point(self, trains: tuple[Train, ...]) -> complex:
        whole = reduce(
            np.matmul,
            [self._turned(self._propagator(t.shape, t.times), t.turn_deg) for t in reversed(trains)],
        )
        return complex(np.trace(self._detector @ (whole * self._iz) @ whole.conj().T))

    def _multiplied(self, shape: Shape, times: int) -> np.ndarray:
        factors = [
            _evolution(self._free, seconds)
            if phase is None
            else self._turned(_evolution(self._driven, seconds), phase)
            for seconds, phase in shape.segments
        ]
        return np.linalg.matrix_power(reduce(np.matmul, reversed(factors)), times)

    def _turned(self, matrix: np.ndarray, angle_deg: float) -> np.ndarray:
        """Rotated about z."""
        return self._turn(angle_deg) * matrix * self._turn(-angle_deg).T


def _single_spin_operators(pauli: np.ndarray) -> np.ndarray:
    spins = len(POSITIONS)
    half = pauli / 2
    return np.array(
        [np.kron(np.kron(np.eye(2**n), half), np.eye(2 ** (spins - 1 - n))) for n in range(spins)]
    )


def _dipolar(first: np.ndarray, second: np.ndarray) -> float:
    distance = np.linalg.norm(first - second)
    return (1 - 3 * ((first - second)[2] / distance) ** 2) / (2 * distance**3)


def _evolution(eigensystem: tuple[np.ndarray, np.ndarray], seconds: float) -> np.ndarray:
    energies, vectors = eigensystem
    return (vectors * np.exp(-1j * energies * seconds)) @ vectors.conj().T
