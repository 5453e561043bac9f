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
    regularisations: np.ndarray
    """λ or C, rising."""
    losses: np.ndarray
    """(settings, regularisations): the mean squared error, the weighted error rate, or the log loss."""
    error_rates: np.ndarray | None = None
    """Where `losses` are log losses, the weighted error rate in each cell."""
    refined: tuple[int, int] | None = None
    """Where `losses` are those of a sample of the rows, the cell that proved best on all of them."""

    @property
    def best(self) -> tuple[int, int]:
        """The chosen (row, column): that of the lowest loss, and of tied cells the one nearest the middle."""
        if self.refined is not None:
            return self.refined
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

    def with_minimum(self, regularisation: float) -> "Tuning":
        """Return the same search without the values of λ or C below this one."""
        kept = (self.regularisations >= regularisation) | np.isclose(
            self.regularisations, regularisation, atol=0
        )
        error_rates = None if self.error_rates is None else self.error_rates[:, kept]
        return Tuning(self.settings, self.regularisations[kept], self.losses[:, kept], error_rates)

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
