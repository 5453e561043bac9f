"""Values of c[m, m′, q] in the three angles of a row. One component is the case m = m′ = 0."""

import numpy as np

from spinkernel.ingest.least_squares import waves


def at_rows(coefficients: np.ndarray, angles_deg: np.ndarray) -> np.ndarray:
    first, second, third = (waves(angles_deg[:, axis], coefficients.shape[axis] // 2) for axis in range(3))
    total = np.zeros(len(angles_deg))
    for wave, plane in zip(first.T, coefficients, strict=True):
        total += (wave * np.sum((second.conj() @ plane) * third, axis=1)).real
    return total


def on_grid(coefficients: np.ndarray) -> np.ndarray:
    """Over a whole period of each angle, at twice the density that the orders need."""
    first, _, third = (
        waves(np.linspace(0, 180, 2 * length, endpoint=False), length // 2) for length in coefficients.shape
    )
    return np.einsum("mnq,um,vn,wq->uvw", coefficients, first, first.conj(), third, optimize=True).real


def peak(coefficients: np.ndarray) -> float:
    return float(np.abs(on_grid(coefficients)).max())
