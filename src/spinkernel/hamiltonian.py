"""The Hamiltonian H(0) = Σ d (ξx IxIx + ξy IyIy + ξz IzIz): its couplings, anisotropy and symmetries.

An input x rotates H(0) about z. Whatever the anisotropy ξ, H flips spins in pairs, so coherence orders are
even and every kernel has a period of 180°. A common shift of all angles changes nothing, so a kernel of one
or two components depends on at most three differences of angles.
"""

import math
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError

ORDER_STEP = 2
"""The distance between the coherence orders that occur."""
PERIOD_DEG = 360 // ORDER_STEP
"""The period of a kernel in every angle, in degrees."""


class Anisotropy(NamedTuple):
    """The weights ξ of IxIx, IyIy and IzIz."""

    x: float
    y: float
    z: float

    @property
    def is_double_quantum(self) -> bool:
        """Whether H is a multiple of Eq. 14, whose evolution can be made real."""
        return self.x == -self.y and self.z == 0


DOUBLE_QUANTUM = Anisotropy(-1, 1, 0)
"""The paper's double-quantum Hamiltonian, Eq. 14."""


def with_dipolar_share(share: float) -> Anisotropy:
    """Return the anisotropy of (1 − share) × Eq. 14 + share × the secular dipolar coupling, (−1, −1, 2)."""
    return Anisotropy(-1, 1 - 2 * share, 2 * share)


def orders(length: int) -> np.ndarray:
    """Return the coherence orders along a coefficient axis of this odd length: …, −2, 0, 2, …"""
    return ORDER_STEP * (np.arange(length) - length // 2)


def angle_differences(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """Return the three differences on which k(x, x′) depends, as (rows, 3), in the unit of the input.

    `forward` holds x and `backward` x′, as (rows, components). With two components the columns are x₁ − x₂,
    x₁′ − x₂′ and x₂ − x₂′. With one they are 0, 0 and x − x′.
    """
    return np.column_stack(
        [forward[:, 0] - forward[:, -1], backward[:, 0] - backward[:, -1], forward[:, -1] - backward[:, -1]]
    )


def swapped(differences: np.ndarray) -> np.ndarray:
    """Return the `angle_differences` of k(x′, x), given those of k(x, x′)."""
    return differences[:, [1, 0, 2]] * [1, 1, -1]


def thermal_images(differences: np.ndarray) -> np.ndarray:
    """Return the four points at which Eq. 11 has the same value by symmetry, as (4, rows, 3).

    `differences` is (rows, 3), from `angle_differences`, and comes first. Any kernel keeps its value when x
    and x′ are swapped. The thermal one also does when all angles are negated, which makes its series one of
    cosines. The pure kernel does so only for some anisotropies.
    """
    return np.array([differences, -differences, swapped(differences), -swapped(differences)])


def random_couplings(spins: int, seed: int = 0) -> np.ndarray:
    """Draw the paper's couplings for `SpinKernel`, which are uniform on [−1, 1].

    Args:
        spins: the number of spins.
        seed: `numpy.random.default_rng(seed)` fills the upper triangle row by row.

    Returns:
        A symmetric (spins, spins) matrix with a zero diagonal.
    """
    upper = np.zeros((spins, spins))
    upper[np.triu_indices(spins, 1)] = np.random.default_rng(seed).uniform(-1, 1, spins * (spins - 1) // 2)
    return upper + upper.T


def dipolar_couplings(positions: ArrayLike) -> np.ndarray:
    """Compute couplings for `SpinKernel` from a geometry: the symmetric matrix of (1 − 3 cos²θ) / 2r³.

    Args:
        positions: (spins, 3) coordinates x, y, z in any unit of length. r is the distance of two spins, and θ
            the angle between the line that joins them and the field, which lies along z.

    Raises:
        InputError: for another shape, or two spins at one place.
    """
    places = np.asarray(positions, float)
    if places.ndim != 2 or places.shape[1] != 3:
        raise InputError(f"positions must have the shape (spins, 3), not {places.shape}")
    separations = places[:, None] - places
    distances = np.linalg.norm(separations, axis=2)
    np.fill_diagonal(distances, np.inf)
    if len(together := np.argwhere(distances == 0)):
        raise InputError(f"spins {together[0, 0] + 1} and {together[0, 1] + 1} are at the same place")
    return (1 - 3 * (separations[..., 2] / distances) ** 2) / (2 * distances**3)


def checked_couplings(couplings: ArrayLike) -> np.ndarray:
    """Return an exactly symmetric copy with a zero diagonal, or raise `InputError` with the reason."""
    try:
        if np.iscomplexobj(couplings):
            raise TypeError("they are complex")
        matrix = np.array(couplings, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"couplings must be a matrix of real numbers: {error}") from error
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or len(matrix) < 2:
        raise InputError(
            f"couplings must be a square matrix for 2 spins or more, not of shape {matrix.shape}"
        )
    if len(bad := np.argwhere(~np.isfinite(matrix))):
        i, j = bad[0]
        raise InputError(f"couplings must be finite, but [{i}, {j}] is {matrix[i, j]}")
    if len(bad := np.argwhere(np.abs(matrix - matrix.T) > 1e-10 * np.abs(matrix).max())):
        i, j = bad[0]
        raise InputError(
            f"couplings must be symmetric, but [{i}, {j}] is {matrix[i, j]} and [{j}, {i}] is {matrix[j, i]}"
        )
    upper = np.triu(matrix, 1)
    return upper + upper.T


def checked_anisotropy(anisotropy: ArrayLike) -> Anisotropy:
    """Convert three finite numbers to an `Anisotropy`, or raise `InputError`."""
    weights = np.array(anisotropy, object)
    if weights.shape != (3,) or not all(isinstance(one, Real) and math.isfinite(one) for one in weights):
        raise InputError(f"anisotropy must be three finite numbers (ξx, ξy, ξz), but is {anisotropy!r}")
    return Anisotropy(*map(float, weights))
