"""The scores and predictions of the fits, and their files under `results/fits/`."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field, fields
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from spinkernel.files.spreadsheet import write_table
from spinkernel.files.storage import load_archive, save_archive
from spinkernel.paper.grams import GramLabel

if TYPE_CHECKING:
    from pandas import DataFrame

SPREAD_QUANTILES = [0.1, 0.9]
"""The quantiles that figures and tables give as the spread over draws."""


@dataclass(frozen=True)
class Fits:
    """The results of fitting all Gram matrices of one source and one kind of task."""

    score_names: Sequence[str]
    predictions: dict[str, np.ndarray]
    """The first draw's curves or decision maps, with names such as `sin_N3`, and their axis `x_deg`."""
    rows: list[tuple] = field(default_factory=list)

    def add_scores(self, label: GramLabel, *scores: float) -> None:
        """Add the row of one fit, with a value for each of `score_names`."""
        self.rows.append((*astuple(label), *scores))

    @property
    def table(self) -> dict[str, list]:
        """The scores by column, after the columns that say which Gram matrix was fitted."""
        names = [*(each.name for each in fields(GramLabel)), *self.score_names]
        return {name: [row[index] for row in self.rows] for index, name in enumerate(names)}

    def save(self, scores: str | PathLike[str], predictions: str | PathLike[str], source: str) -> None:
        """Write the scores as CSV, and the predictions as `.npz`."""
        write_table(scores, self.table)
        save_archive(predictions, {"source": source}, **self.predictions)


def read_predictions(paths: Iterable[str]) -> dict[str, np.ndarray]:
    """Return the arrays of several files of predictions together."""
    return {name: values for path in paths for name, values in load_archive(path)[1].items()}


def read_scores(paths: Iterable[str]) -> "DataFrame":
    """Return several CSV files of scores as one table."""
    # Jobs that only write scores need not wait for this import.
    import pandas as pd

    tables = [pd.read_csv(path, float_precision="round_trip") for path in paths]
    # A source without a complete kernel has no rows, and its columns no types.
    return pd.concat([table for table in tables if len(table)] or tables, ignore_index=True)
