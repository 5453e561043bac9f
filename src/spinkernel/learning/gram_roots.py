"""Gram matrices of the training rows, stored as a root F with F Fᵀ = K.

A Fourier series has a rank of some hundreds at most, so its root is a small part of the matrix.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy.linalg.lapack import dpstrf

from spinkernel.files.archives import load_archive, save_archive


def gram_root(gram: np.ndarray) -> np.ndarray:
    """(samples, rank), by a pivoted Cholesky factorisation that stops at rounding error."""
    triangle, pivots, rank, _ = dpstrf(gram, lower=True)
    return np.tril(triangle[:, :rank])[np.argsort(pivots)]


def save_gram(path: str, gram: np.ndarray, description: dict[str, Any]) -> None:
    save_archive(path, description, root=gram_root(gram))


def load_grams(paths: Iterable[str]) -> Iterator[tuple[float, np.ndarray]]:
    """Each one's τ or N, and its matrix, one at a time. An incomplete kernel has none."""
    for path in paths:
        description, arrays = load_archive(path)
        if arrays:
            yield description["setting"], arrays["root"] @ arrays["root"].T
