"""The couplings d of Eq. 14."""

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.errors import InputError


def random_couplings(spins: int, seed: int = 0) -> np.ndarray:
    """The paper's choice: uniform on [−1, 1], filling the upper triangle row by row."""
    upper = np.zeros((spins, spins))
    upper[np.triu_indices(spins, 1)] = np.random.default_rng(seed).uniform(-1, 1, spins * (spins - 1) // 2)
    return upper + upper.T


def dipolar_couplings(positions: ArrayLike) -> np.ndarray:
    """(1 − 3 cos²θ) / 2r³ for spins at these (x, y, z), with the field along z."""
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
    """An exactly symmetric copy, without the diagonal, which Eq. 14 does not use."""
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
