"""Gram matrices of the training rows: their scale, their factorisation, their files and their diagnostics."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpstrf
from scipy.spatial.distance import pdist, squareform

from spinkernel.files.storage import load_archive, save_archive

# A kernel that varies less than this is constant but for rounding, so it is scaled to zero.
_MIN_VARIANCE = 1e-12


class GramScaler:
    """Centres a kernel in feature space on the training rows, and divides it by its variance there.

    One grid of regularisation then means the same for every kernel, and a kernel that stays near 1, as at a
    narrow span, keeps its digits in LIBSVM's single precision. `gram` is the training rows' Gram matrix.
    """

    def __init__(self, gram: np.ndarray) -> None:
        self._means = gram.mean(axis=0)
        variance = gram.diagonal().mean() - self._means.mean()
        self._variance = variance if variance > _MIN_VARIANCE else np.inf

    def __call__(self, cross: np.ndarray) -> np.ndarray:
        """Return the scaled (rows, training rows) kernel."""
        # `KernelCenterer` takes both means from the raw kernel. Their rounding then shows at a small λ.
        centred = cross - self._means
        centred -= centred.mean(axis=1, keepdims=True)
        centred /= self._variance
        return centred

    def diagonal(self, cross: np.ndarray) -> np.ndarray:
        """Return the scaled k(x, x) of each row of `cross`, for a kernel with k(x, x) = 1."""
        return (1 - 2 * cross.mean(axis=1) + self._means.mean()) / self._variance


def standardised(gram: np.ndarray) -> np.ndarray:
    """Return a Gram matrix centred in feature space and divided by its variance there, so its trace is n."""
    return GramScaler(gram)(gram)


def gram_root(gram: np.ndarray) -> np.ndarray:
    """Return the (rows, rank) matrix R with R Rᵀ = `gram`, by pivoted Cholesky factorisation.

    The factorisation stops at rounding error, so a matrix of low rank has a narrow root.
    """
    triangle, pivots, rank, _ = dpstrf(gram, lower=True)
    return np.tril(triangle[:, :rank])[np.argsort(pivots)]


def save_gram(path: str, gram: np.ndarray) -> None:
    """Write a Gram matrix to an `.npz` file, as its `gram_root` in the array `root`."""
    save_archive(path, {}, root=gram_root(gram))


def load_gram(path: str) -> np.ndarray:
    """Return the Gram matrix that `save_gram` wrote."""
    root = load_archive(path)[1]["root"]
    return root @ root.T


# Both are shares of the mean squared distance between rows. Rows that lie a hundredth of the usual distance
# apart are distinct. The kernel confuses them if it puts them a hundred times closer than that.
_DISTINCT = 1e-4
_CONFUSED = 1e-8
# What is left of 1 − k between equal states.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Diagnostics:
    """Measures of a Gram matrix's quality, which need no fitted model."""

    mean_kernel: float
    """The mean of k between different rows. Near 0, each row resembles only itself."""
    kernel_deviation: float
    """The standard deviation of those values. A kernel is concentrated where it is small."""
    effective_rank: float
    """(Σ e)² / Σ e² over the eigenvalues e of the centred matrix: how many directions carry its variance."""
    alignment: float
    """The cosine between the centred matrix and that of the targets. 1 is ideal."""
    chance_alignment: float
    """The alignment that shuffled targets have on average."""
    confused_rows: int
    """How many rows the kernel cannot tell from some row with other features."""
    confused_pair: tuple[int, int] | None
    """The indices of the first two such rows."""


def diagnose(gram: np.ndarray, inputs: np.ndarray, targets: np.ndarray, task: str) -> Diagnostics:
    """Compute the `Diagnostics` of a Gram matrix. The alignment is Cortes' centred kernel-target alignment.

    Args:
        gram: the kernel between all rows, with k(x, x) = 1.
        inputs: the (rows, columns) scaled features that it was made from.
        targets: a number or a class for each row.
        task: "regression" or "classification".
    """
    off_diagonal = squareform(gram, checks=False)
    centred = standardised(gram)
    target_columns = targets[:, None] if task == "regression" else targets[:, None] == np.unique(targets)
    target_columns = target_columns - target_columns.mean(axis=0)
    squares = np.vdot(centred, centred)
    norms = np.sqrt(squares) * np.linalg.norm(target_columns.T @ target_columns) or np.inf
    distances = pdist(inputs, "sqeuclidean")
    # The pairs of rows whose features differ, but whose kernel is 1 all the same.
    confused = squareform(
        (distances > _DISTINCT * distances.mean())
        & (1 - off_diagonal < _CONFUSED * (1 - off_diagonal.mean()) + _ROUNDING)
    )
    rows = np.flatnonzero(confused.any(axis=1))
    return Diagnostics(
        mean_kernel=float(off_diagonal.mean()),
        kernel_deviation=float(off_diagonal.std()),
        effective_rank=float(centred.trace() ** 2 / (squares or np.inf)),
        alignment=float(np.vdot(target_columns, centred @ target_columns) / norms),
        chance_alignment=float(
            centred.trace() * np.vdot(target_columns, target_columns) / (len(gram) - 1) / norms
        ),
        confused_rows=len(rows),
        confused_pair=(int(rows[0]), int(confused[rows[0]].argmax())) if len(rows) else None,
    )
