"""Make a fitted series a valid kernel: one whose every Gram matrix is positive semidefinite."""

import numpy as np

from spinkernel.ingest.series_values import on_grid


def eigenvalues(coefficients: np.ndarray) -> np.ndarray:
    """Those of all matrices c[:, :, q], largest first. With one component they are the intensities I_m."""
    return np.sort(np.linalg.eigvalsh(np.moveaxis(coefficients, 2, 0)), axis=None)[::-1]


def repaired(coefficients: np.ndarray) -> np.ndarray:
    """Noise spreads eigenvalues both ways, so all within the size of the most negative one are zeroed."""
    values, vectors = np.linalg.eigh(np.moveaxis(coefficients, 2, 0))
    values[(values <= -values.min()) & (values < values.max())] = 0
    blocks = (vectors * np.abs(values)[:, None, :]) @ vectors.transpose(0, 2, 1)
    return np.moveaxis(blocks, 0, 2) / np.abs(values).sum()


def repair_size(fitted: np.ndarray, valid: np.ndarray) -> float:
    """The largest change of k, with the division that sets k(x, x) = 1."""
    after = on_grid(valid)
    norms = np.sqrt(np.maximum(np.diagonal(after[:, :, 0]), 1e-12))
    return float(np.abs(after / np.outer(norms, norms)[:, :, None] - on_grid(fitted)).max())
