"""The files that hold the scores of every fit."""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import TYPE_CHECKING

from spinkernel.files.spreadsheet import write_table

if TYPE_CHECKING:
    from pandas import DataFrame

# The quantiles that stand for the spread over draws.
SPREAD = [0.1, 0.9]


def write_scores(path: str | PathLike[str], columns: Sequence[str], rows: Sequence[tuple]) -> None:
    write_table(path, {name: [row[index] for row in rows] for index, name in enumerate(columns)})


def read_scores(paths: Iterable[str]) -> "DataFrame":
    """All files in one table. At least one must have rows, as the simulation's always has."""
    # Jobs that only write scores need not wait for this import.
    import pandas as pd

    tables = [pd.read_csv(path, float_precision="round_trip") for path in paths]
    return pd.concat([table for table in tables if len(table)], ignore_index=True)
