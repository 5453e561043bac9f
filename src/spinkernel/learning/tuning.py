"""The result of a grid search over kernels and regularisation, and the memory that a search needs."""

from dataclasses import dataclass

import numpy as np

# The Gram matrix, its standardised copy and its root, and what an eigendecomposition needs beside them.
_MATRICES_IN_MEMORY = 7
_BATCH_ENTRIES = 2**23


@dataclass(frozen=True, eq=False)
class Tuning:
    """The cross-validated loss of each kernel of a family at each regularisation, and the best cell."""

    settings: np.ndarray
    """What tells the kernels apart, rising: a parameter such as τ or γ, or a running number."""
    strengths: np.ndarray
    """λ or C, rising."""
    losses: np.ndarray
    """(settings, regularisations): the mean squared error, or the weighted share misclassified."""

    @property
    def best(self) -> tuple[int, int]:
        """The (row, column) of the lowest loss. Of tied cells, the one nearest the middle of the grid."""
        tied = np.argwhere(self.losses == self.losses.min()).tolist()
        middle = (np.array(self.losses.shape) - 1) / 2
        row, column = min(tied, key=lambda cell: tuple(np.abs(cell - middle)))
        return row, column

    @property
    def setting(self) -> float:
        """The chosen kernel's entry in `settings`."""
        return self.settings[self.best[0]].item()

    @property
    def regularisation(self) -> float:
        """The chosen λ or C."""
        return self.regularisations[self.best[1]].item()

    @property
    def regularisations(self) -> np.ndarray:
        return self.strengths

    @property
    def strength(self) -> float:
        return self.regularisation

    def with_minimum(self, regularisation: float) -> "Tuning":
        """Return the same search without the values of λ or C below this one."""
        kept = (self.regularisations >= regularisation) | np.isclose(
            self.regularisations, regularisation, atol=0
        )
        return Tuning(self.settings, self.regularisations[kept], self.losses[:, kept])

    @property
    def edges(self) -> tuple[str, str]:
        """Whether the chosen setting and regularisation are at an end of their grids.

        Each is "lowest", "highest" or "". At an end, a better value may lie outside the grid.
        """
        setting, regularisation = (
            {0: "lowest", size - 1: "highest"}.get(index, "") if size > 1 else ""
            for index, size in zip(self.best, self.losses.shape, strict=True)
        )
        return setting, regularisation


def tuning_bytes(training_rows: int) -> int:
    """Return the peak memory, in bytes, of tuning a kernel method on this many rows."""
    return _MATRICES_IN_MEMORY * 8 * training_rows**2


def batches(inputs: np.ndarray, training_rows: int) -> list[np.ndarray]:
    """Split new rows into batches whose kernel with the training rows takes at most 64 MiB."""
    size = max(1, _BATCH_ENTRIES // training_rows)
    return np.split(inputs, range(size, len(inputs), size))
