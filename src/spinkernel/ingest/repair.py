"""Make a fitted series a valid kernel: one whose every Gram matrix is positive semidefinite."""

import numpy as np

from spinkernel.hamiltonian import orders


def eigenvalues(coefficients: np.ndarray) -> np.ndarray:
    """Those of all matrices c[:, :, q], largest first. With one component they are the intensities I_m."""
    blocks = coefficients[:, None, None] if coefficients.ndim == 1 else np.moveaxis(coefficients, 2, 0)
    return np.sort(np.linalg.eigvalsh(blocks), axis=None)[::-1]


def repaired(coefficients: np.ndarray) -> np.ndarray:
    """The c[m, m′, q] nearest to these, in root mean square, whose eigenvalues are ≥ 0 and sum to 1.

    The true kernel is such a one, so this can only come nearer to it. All eigenvalues are lowered alike, and
    those that are then negative become zero.
    """
    values, vectors = np.linalg.eigh(np.moveaxis(coefficients, 2, 0))
    descending = np.sort(values, axis=None)[::-1]
    lowering = np.max((np.cumsum(descending) - 1) / np.arange(1, values.size + 1))
    blocks = (vectors * np.maximum(values - lowering, 0)[:, None, :]) @ vectors.transpose(0, 2, 1)
    return np.moveaxis(blocks, 0, 2)


def repair_size(fitted: np.ndarray, valid: np.ndarray) -> float:
    """The largest change of k, with the division that sets k(x, x) = 1."""
    after = on_grid(valid)
    norms = np.sqrt(np.maximum(np.diagonal(after[:, :, 0]), 1e-12))
    return float(np.abs(after / np.outer(norms, norms)[:, :, None] - on_grid(fitted)).max())


def on_grid(coefficients: np.ndarray, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """k over a whole period of each of its three angles, by default twice as densely as its orders need."""
    first, _, third = (
        np.exp(1j * np.outer(np.linspace(0, np.pi, points, endpoint=False), orders(length)))
        for length, points in zip(
            coefficients.shape, shape or np.multiply(2, coefficients.shape), strict=True
        )
    )
    return np.einsum("mnq,um,vn,wq->uvw", coefficients, first, first.conj(), third, optimize=True).real
