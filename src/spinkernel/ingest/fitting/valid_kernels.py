"""Operations on the coefficients c[m, m′, q] of a kernel: its values on a grid, and the nearest valid kernel.

A kernel is valid, or positive semidefinite, when every matrix c[:, :, q] is. With one component those
matrices are the intensities I_m. k(x, x) = 1 makes all their eigenvalues sum to 1.
"""

import numpy as np

from spinkernel.hamiltonian import orders


def on_grid(coefficients: np.ndarray, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """Return k over a whole period of each of its three angles, by default twice as densely as needed."""
    inner, _, outer = (
        np.exp(1j * np.outer(np.linspace(0, np.pi, points, endpoint=False), orders(length)))
        for length, points in zip(
            coefficients.shape, shape or np.multiply(2, coefficients.shape), strict=True
        )
    )
    return np.einsum("mnq,um,vn,wq->uvw", coefficients, inner, inner.conj(), outer, optimize=True).real


def lowest_eigenvalue(coefficients: np.ndarray) -> float:
    """Return the lowest eigenvalue of all matrices c[:, :, q]. It is negative if the kernel is not valid."""
    return float(np.linalg.eigvalsh(np.moveaxis(coefficients, 2, 0)).min())


def nearest_valid(coefficients: np.ndarray) -> np.ndarray:
    """Project the coefficients onto the valid kernels, in the Frobenius norm.

    That is the projection of the eigenvalues onto the simplex: all are lowered by the same amount, and those
    that are then negative become zero. The true kernel is valid, so this can only come nearer to it.
    """
    values, vectors = np.linalg.eigh(np.moveaxis(coefficients, 2, 0))
    descending = np.sort(values, axis=None)[::-1]
    lowering = np.max((np.cumsum(descending) - 1) / np.arange(1, values.size + 1))
    blocks = (vectors * np.maximum(values - lowering, 0)[:, None, :]) @ vectors.transpose(0, 2, 1)
    return np.moveaxis(blocks, 0, 2)


def largest_change(fitted: np.ndarray, valid: np.ndarray) -> float:
    """Return the largest difference in k between a fit and its projection, normalised to k(x, x) = 1."""
    after = on_grid(valid)
    norms = np.sqrt(np.maximum(np.diagonal(after[:, :, 0]), 1e-12))
    return float(np.abs(after / np.outer(norms, norms)[:, :, None] - on_grid(fitted)).max())
