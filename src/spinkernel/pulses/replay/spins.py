"""A few dipolar-coupled spins as dense matrices: what finite pulses do to them, and what Eq. 11 says."""

from functools import cache, lru_cache, reduce
from itertools import combinations

import numpy as np

from spinkernel.pulses.replay.scans import Scan, Segment, Train

PAULI = np.array([[[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]])
# An irregular cluster, so that no symmetry hides a fault. The field is along z.
POSITIONS = np.array([[0, 0, 0], [0.2, 0.1, 1.2], [1.0, 0.2, 0.1], [-0.2, 1.0, 0.2], [0.9, 1.1, 0.7]])
# The strongest coupling times τ. Less hides wrong phases, and more shows the cycle's own higher orders.
STRENGTH = 0.8


class Spins:
    def __init__(self, *, tau_s: float, pulse_s: float) -> None:
        x, y, z = map(_single_spin_operators, PAULI)
        couplings = {
            pair: _dipolar(*POSITIONS[list(pair)]) for pair in combinations(range(len(POSITIONS)), 2)
        }
        scale = STRENGTH / tau_s / max(map(abs, couplings.values()))
        xx, yy, zz = (
            sum(scale * d * axis[i] @ axis[j] for (i, j), d in couplings.items()) for axis in (x, y, z)
        )
        dipolar = 2 * zz - xx - yy
        self._iz = z.sum(axis=0)
        self._magnetisation = self._iz.diagonal().real
        self._norm = (self._magnetisation**2).sum()
        # Scaled so that the reference FID, an X pulse on Iz, is 1.
        self._detector = (1j * x - y).sum(axis=0) / self._norm
        self._free = np.linalg.eigh(dipolar)
        self._driven = np.linalg.eigh(dipolar + np.pi / 2 / pulse_s * x.sum(axis=0))
        self._block = _evolution(np.linalg.eigh(yy - xx), tau_s)
        self._product = cache(self._multiplied)
        self._repeated = lru_cache(1024)(self._propagator)
        self._state = lru_cache(2048)(self._evolved_state)
        self._observable = lru_cache(2048)(self._evolved_observable)

    def kernel(self, forward_deg: np.ndarray, backward_deg: np.ndarray) -> np.ndarray:
        """Eq. 11 for each row, with the unitaries of Eqs. 13 and 14."""

        @lru_cache(2048)
        def feature(angles_deg: tuple[float, ...]) -> np.ndarray:
            if not angles_deg:
                return self._iz
            block = self._turned(self._block, angles_deg[-1])
            return block @ feature(angles_deg[:-1]) @ block.conj().T

        pairs = zip(map(tuple, forward_deg.tolist()), map(tuple, backward_deg.tolist()), strict=True)
        return np.array([np.vdot(feature(left), feature(right)).real for left, right in pairs]) / self._norm

    def signal(self, scan: Scan) -> complex:
        """The first point of the scan's FID. State and detector meet halfway, as rows share their halves."""
        middle = len(scan.trains) // 2
        received = np.vdot(self._observable(scan.trains[middle:]), self._state(scan.trains[:middle]))
        return complex(received) * np.exp(-1j * np.radians(scan.receiver_deg))

    def _evolved_state(self, trains: tuple[Train, ...]) -> np.ndarray:
        if not trains:
            return self._iz
        count = _run_length(trains[::-1])
        propagator = self._repeated(trains[-1], count)
        return propagator @ self._state(trains[:-count]) @ propagator.conj().T

    def _evolved_observable(self, trains: tuple[Train, ...]) -> np.ndarray:
        if not trains:
            return self._detector.conj().T
        count = _run_length(trains)
        propagator = self._repeated(trains[0], count)
        return propagator.conj().T @ self._observable(trains[count:]) @ propagator

    def _propagator(self, train: Train, count: int) -> np.ndarray:
        """Trains that differ by a shift of all phases share one product, turned about z."""
        shift = next((phase for _, phase in train.segments if phase is not None), 0)
        segments = tuple(
            Segment(seconds, None if phase is None else (phase - shift) % 360)
            for seconds, phase in train.segments
        )
        return self._turned(self._product(segments, count), shift)

    def _multiplied(self, segments: tuple[Segment, ...], count: int) -> np.ndarray:
        factors = [
            _evolution(self._free, seconds)
            if phase is None
            else self._turned(_evolution(self._driven, seconds), phase)
            for seconds, phase in segments
        ]
        return np.linalg.matrix_power(reduce(np.matmul, reversed(factors)), count)

    def _turned(self, matrix: np.ndarray, angle_deg: float) -> np.ndarray:
        """Rotated about z."""
        phases = np.exp(-1j * np.radians(angle_deg) * self._magnetisation)
        return phases[:, None] * matrix * phases.conj()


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


def _run_length(trains: tuple[Train, ...]) -> int:
    return next((index for index, train in enumerate(trains) if train is not trains[0]), len(trains))
