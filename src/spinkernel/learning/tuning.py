"""The cross-validated losses of a family of kernels, and the choice that follows from them."""

from dataclasses import dataclass

import numpy as np

# The Gram matrix, its standardised copy and its root, and what an eigendecomposition needs beside them.
_MATRICES_IN_HAND = 7
_BATCH_ENTRIES = 2**23


@dataclass(frozen=True, eq=False)
class Tuning:
    settings: np.ndarray
    """What tells the kernels apart, rising: a parameter such as τ or γ, or a running number."""
    strengths: np.ndarray
    """λ or C, rising."""
    losses: np.ndarray
    """(settings, strengths): the mean squared error, or the weighted share misclassified."""

    @property
    def best(self) -> tuple[int, int]:
        """Error counts often tie. The most central cell wins then, so an edge wins only on merit."""
        tied = np.argwhere(self.losses == self.losses.min()).tolist()
        middle = (np.array(self.losses.shape) - 1) / 2
        row, column = min(tied, key=lambda cell: tuple(np.abs(cell - middle)))
        return row, column

    @property
    def setting(self) -> float:
        return self.settings[self.best[0]].item()

    @property
    def strength(self) -> float:
        return self.strengths[self.best[1]].item()

    @property
    def edges(self) -> tuple[str, str]:
        """For the setting and the strength: "lowest" or "highest" at an end of its grid, else ""."""
        setting, strength = (
            {0: "lowest", size - 1: "highest"}.get(index, "") if size > 1 else ""
            for index, size in zip(self.best, self.losses.shape, strict=True)
        )
        return setting, strength


def tuning_bytes(training_rows: int) -> int:
    return _MATRICES_IN_HAND * 8 * training_rows**2


def batches(inputs: np.ndarray, training_rows: int) -> list[np.ndarray]:
    """New rows in runs whose kernel with the training rows fits in little memory."""
    size = max(1, _BATCH_ENTRIES // training_rows)
    return np.split(inputs, range(size, len(inputs), size))
