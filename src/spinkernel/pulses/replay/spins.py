"""A few dipolar-coupled spins as dense matrices: the signal under finite pulses, and the ideal Eq. 11."""

from functools import cache, reduce
from itertools import combinations, pairwise

import numpy as np

from spinkernel.pulses.replay.scans import Burst, Shape, Train

PAULI = np.array([[[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]])
# An irregular cluster, so that no symmetry hides a fault. The field is along z.
POSITIONS = np.array([[0, 0, 0], [0.2, 0.1, 1.2], [1.0, 0.2, 0.1], [-0.2, 1.0, 0.2], [0.9, 1.1, 0.7]])
# The strongest coupling times τ. Less would hide wrong phases, and more would bring out the higher orders
# of the cycle's average Hamiltonian.
STRENGTH = 0.8


class Spins:
    """Five spins that keep only their z magnetisation between bursts of pulses, as a solid does.

    So a burst with the propagator U multiplies the magnetisation by Tr(Iz U Iz U†) / Tr(Iz²), which
    `z_fraction(trains)` returns.

    Args:
        tau_s: the length of N cycles, which sets the scale of the couplings.
        pulse_s: the length of a 90° pulse, which sets the RF amplitude.
        dipolar_share: the share of the dipolar Hamiltonian in the ideal evolution.
    """

    def __init__(self, *, tau_s: float, pulse_s: float, dipolar_share: float = 0) -> None:
        """Diagonalise the Hamiltonians between and during pulses, and build the ideal evolution."""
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
        # The average Hamiltonian that the cycle should give: Eq. 14, mixed with the dipolar one.
        ideal = (1 - dipolar_share) * (yy - xx) + dipolar_share * dipolar
        self._block = _evolution(np.linalg.eigh(ideal), tau_s)
        self._propagator = cache(self._shape_propagator)
        self._rotation = cache(lambda angle_deg: np.exp(-1j * np.radians(angle_deg) * self._iz)[:, None])
        self.z_fraction = cache(self._z_fraction_after_trains)
        self._read = cache(self._first_point)

    def kernel(self, forward_deg: np.ndarray, backward_deg: np.ndarray) -> np.ndarray:
        """Return the ideal Eq. 11 for each row of the (rows, components) angles x and x′, in degrees."""
        blocks = [self._block] * forward_deg.shape[1] + [self._block.conj().T] * backward_deg.shape[1]
        rows = np.hstack([forward_deg, backward_deg[:, ::-1]]).tolist()
        return np.array([self._z_fraction_after(blocks, angles_deg) for angles_deg in rows])

    def signal(self, bursts: list[Burst]) -> complex:
        """Return the first point of the FID after a scan from equilibrium, before the receiver's phase.

        The last burst is the read pulse. An X pulse alone gives 1.
        """
        signal = self._read(bursts[-1].trains)
        for burst in bursts[:-1]:
            signal *= self.z_fraction(burst.trains)
        return signal

    def _z_fraction_after_trains(self, trains: tuple[Train, ...]) -> float:
        """Return the fraction of the z magnetisation that is left after these trains."""
        propagators = [self._propagator(train.shape, train.times) for train in trains]
        return self._z_fraction_after(propagators, [train.phase_shift_deg for train in trains])

    def _z_fraction_after(self, propagators: list[np.ndarray], phase_shifts_deg: list[float]) -> float:
        """Return Tr(Iz U Iz U†) / Tr(Iz²), where U is the propagators in turn, each rotated about z.

        Neighbouring rotations combine into their difference, and the outermost two commute with Iz.
        """
        whole = propagators[0]
        for propagator, (before, after) in zip(propagators[1:], pairwise(phase_shifts_deg), strict=True):
            whole = propagator @ (self._rotation(before - after) * whole)
        return np.vdot(whole, self._overlaps * whole).real

    def _first_point(self, trains: tuple[Train, ...]) -> complex:
        """Return the complex transverse magnetisation that these trains make from Iz."""
        whole = reduce(
            np.matmul,
            [self._rotated(self._propagator(t.shape, t.times), t.phase_shift_deg) for t in reversed(trains)],
        )
        return complex(np.trace(self._detector @ (whole * self._iz) @ whole.conj().T))

    def _shape_propagator(self, shape: Shape, times: int) -> np.ndarray:
        """Return the propagator of a shape played `times` times. The couplings act during pulses too."""
        factors = [
            _evolution(self._free, seconds)
            if phase is None
            else self._rotated(_evolution(self._driven, seconds), phase)
            for seconds, phase in shape.segments
        ]
        return np.linalg.matrix_power(reduce(np.matmul, reversed(factors)), times)

    def _rotated(self, matrix: np.ndarray, angle_deg: float) -> np.ndarray:
        """Return R `matrix` R†, where R is the rotation about z by this angle."""
        return self._rotation(angle_deg) * matrix * self._rotation(-angle_deg).T


def _single_spin_operators(pauli: np.ndarray) -> np.ndarray:
    """Return half this Pauli matrix acting on each spin, as (spin, 2ⁿ, 2ⁿ)."""
    spins = len(POSITIONS)
    half = pauli / 2
    return np.array(
        [np.kron(np.kron(np.eye(2**n), half), np.eye(2 ** (spins - 1 - n))) for n in range(spins)]
    )


def _dipolar(first: np.ndarray, second: np.ndarray) -> float:
    """Return (1 − 3 cos²θ) / 2r³ for two positions."""
    distance = np.linalg.norm(first - second)
    return (1 - 3 * ((first - second)[2] / distance) ** 2) / (2 * distance**3)


def _evolution(eigensystem: tuple[np.ndarray, np.ndarray], seconds: float) -> np.ndarray:
    """Return exp(−iHt), given the eigenvalues and eigenvectors of H."""
    energies, vectors = eigensystem
    return (vectors * np.exp(-1j * energies * seconds)) @ vectors.conj().T
