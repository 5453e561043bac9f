"""The cross-validated losses of a family of kernels, and the choice that follows from them."""

from dataclasses import dataclass

import numpy as np

from spinkernel.files.archives import load_archive, save_archive


@dataclass(frozen=True, eq=False)
class Tuning:
    settings: np.ndarray
    """The kernel's parameter, rising: τ, N or γ."""
    strengths: np.ndarray
    """λ or C, rising."""
    losses: np.ndarray
    """(settings, strengths): the mean squared error, or the share misclassified."""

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


def save_tuning(path: str, tuning: Tuning) -> None:
    save_archive(path, {}, **vars(tuning))


def load_tuning(path: str) -> Tuning:
    return Tuning(**load_archive(path)[1])
