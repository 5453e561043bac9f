"""What the fits of one kind of task leave behind, and its files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from spinkernel.files.spreadsheet import write_table
from spinkernel.files.storage import load_archive, save_archive
from spinkernel.kernels.identity import Source
from spinkernel.paper.datasets import Draws, save_draws

if TYPE_CHECKING:
    from pandas import DataFrame

# The quantiles that stand for the spread over draws.
SPREAD = [0.1, 0.9]
_GRAM_AXES = {
    "rows": "the evaluation points, which start with the training points, then the held-out points",
    "columns": "the training points",
}


@dataclass(frozen=True)
class Fits:
    """Only the first draw keeps its arrays: the others are quicker to make again than to store."""

    draws: Draws
    columns: Sequence[str]
    predictions: dict[str, np.ndarray]
    """Curves or decision maps over `x_deg`, with names such as `sin_N3`."""
    scores: list[tuple] = field(default_factory=list)
    """A row of `columns` for each fit."""
    grams: dict[str, np.ndarray] = field(default_factory=dict)

    def save(self, files: Mapping[str, str], source: Source) -> None:
        """`files` name the `scores`, `predictions` and `grams`, and may name the `draws`."""
        columns = {name: [row[index] for row in self.scores] for index, name in enumerate(self.columns)}
        write_table(files["scores"], columns)
        save_archive(files["predictions"], {"source": source}, **self.predictions)
        save_archive(files["grams"], {"source": source, **_GRAM_AXES}, **self.grams)
        if "draws" in files:
            save_draws(files["draws"], self.draws)


def read_predictions(paths: Iterable[str]) -> dict[str, np.ndarray]:
    return {name: values for path in paths for name, values in load_archive(path)[1].items()}


def read_scores(paths: Iterable[str]) -> "DataFrame":
    """All files in one table. At least one must have rows, as the simulation's always has."""
    # Jobs that only write scores need not wait for this import.
    import pandas as pd

    tables = [pd.read_csv(path, float_precision="round_trip") for path in paths]
    return pd.concat([table for table in tables if len(table)], ignore_index=True)
