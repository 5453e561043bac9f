"""Gram matrices of the training rows: their common scale, and their root F with F Fᵀ = K.

A Fourier series has a rank of some hundreds at most, so its root is a small part of the matrix.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg.lapack import dpstrf

from spinkernel.files.archives import load_archive, save_archive

# A kernel that varies less than this is constant but for rounding, so it is scaled to zero.
_LEAST_VARIANCE = 1e-12


@dataclass(frozen=True, eq=False)
class GramScale:
    """Centres a kernel on the training rows, and divides it by its variance there.

    One grid of regularisation then means the same for every kernel, and a kernel that stays near 1, as at a
    narrow span, keeps its digits in LIBSVM's single precision.
    """

    means: np.ndarray
    variance: float

    @classmethod
    def of(cls, gram: np.ndarray) -> Self:
        means = gram.mean(axis=0)
        variance = gram.diagonal().mean() - means.mean()
        return cls(means, variance if variance > _LEAST_VARIANCE else np.inf)

    def __call__(self, cross: np.ndarray) -> np.ndarray:
        """`cross` is the kernel between any rows and the training rows."""
        centred = cross - self.means
        centred -= centred.mean(axis=1, keepdims=True)
        centred /= self.variance
        return centred

    def diagonal(self, cross: np.ndarray) -> np.ndarray:
        """What k(x, x) = 1 becomes for each row of `cross`."""
        return (1 - 2 * cross.mean(axis=1) + self.means.mean()) / self.variance


def standardised(gram: np.ndarray) -> np.ndarray:
    return GramScale.of(gram)(gram)


def gram_root(gram: np.ndarray) -> np.ndarray:
    """(samples, rank), by a pivoted Cholesky factorisation that stops at rounding error."""
    triangle, pivots, rank, _ = dpstrf(gram, lower=True)
    return np.tril(triangle[:, :rank])[np.argsort(pivots)]


def save_gram(path: str, gram: np.ndarray) -> None:
    save_archive(path, {}, root=gram_root(gram))


def load_gram(path: str) -> np.ndarray:
    root = load_archive(path)[1]["root"]
    return root @ root.T
