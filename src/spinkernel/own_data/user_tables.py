"""The user's CSV files: which columns they hold, and their checked values."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from spinkernel.errors import InputError
from spinkernel.files.spreadsheet import read_table
from spinkernel.files.table import Table, is_number
from spinkernel.own_data.classes import read_classes

MIN_ROWS = 20
MAX_ROWS = 10_000
MAX_NEW_ROWS = 100_000
MAX_FEATURES = 100
MAX_MEGABYTES = 50


@dataclass(frozen=True, eq=False)
class Data:
    table: Table
    features: list[str]
    ranges: list[list[float] | None]
    """The configured range of each feature, if it has one."""
    values: np.ndarray
    classes: list[str]
    """Empty for regression."""
    targets: np.ndarray
    """Numbers, or indices into `classes`."""


def read_data(settings: Mapping[str, Any]) -> Data:
    """`settings` is the config's `own_data` section."""
    target = settings["target"]
    if target is None or settings["task"] is None:
        raise InputError("config.yaml: own_data.file needs own_data.target and own_data.task as well")
    table = _open(settings["file"], [target, *(settings["features"] or ()), *settings["ignore"]], MAX_ROWS)
    if len(table) < MIN_ROWS:
        raise InputError(f"{table.path}: {len(table)} rows are too few to tune and test on; give {MIN_ROWS}")
    features = _features(table, settings)
    ranges, values = _ranges(table, features, settings["ranges"]), _values(table, features)
    if settings["task"] == "regression":
        return Data(table, features, ranges, values, [], table.numbers(target))
    return Data(table, features, ranges, values, *read_classes(table, target))


def read_new_rows(path: str, features: list[str]) -> tuple[Table, np.ndarray]:
    """The file to predict for, and its features in the order of the training file."""
    table = _open(path, features, MAX_NEW_ROWS)
    return table, _values(table, features)


def _open(path: str, columns: list[str], max_rows: int) -> Table:
    if Path(path).is_file() and (size := Path(path).stat().st_size / 1e6) > MAX_MEGABYTES:
        raise InputError(f"{path}: {size:,.0f} MB is more than the limit of {MAX_MEGABYTES} MB")
    table = read_table(path, columns)
    if len(table) > max_rows:
        raise InputError(f"{path}: {len(table):,} rows are more than the limit of {max_rows:,}")
    return table


def _features(table: Table, settings: Mapping[str, Any]) -> list[str]:
    target = table.position(settings["target"])
    if settings["features"]:
        positions = list(dict.fromkeys(map(table.position, settings["features"])))
        if target in positions:
            raise InputError(f"config.yaml: own_data.features holds the target, {settings['target']!r}")
    else:
        # pandas and R save their row numbers without a name. In sorted data those give the target away.
        positions = [position for position, name in enumerate(table.names) if name]
    left_out = {target, *map(table.position, settings["ignore"])}
    features = [table.names[position] for position in positions if position not in left_out]
    if not 1 <= len(features) <= MAX_FEATURES:
        raise InputError(
            f"{table.path}: there are {len(features)} feature columns; "
            f"name 1 to {MAX_FEATURES} in own_data.features"
        )
    for name in features:
        if not any(map(is_number, texts := table.texts(name))):
            cause = f"column {name} holds {texts[0]!r}, and no number in any row"
            table.refuse(0, f"{cause}; code it as numbers, or list it in own_data.ignore")
    return features


def _ranges(table: Table, features: list[str], ranges: Mapping[str, list[float]]) -> list[list[float] | None]:
    given = {table.names[table.position(name)]: bounds for name, bounds in ranges.items()}
    for name, (low, high) in given.items():
        if name not in features:
            raise InputError(f"config.yaml: own_data.ranges names {name!r}, which is not a feature")
        if low >= high:
            raise InputError(f"config.yaml: own_data.ranges.{name} is [{low}, {high}], not [low, high]")
    return [given.get(name) for name in features]


def _values(table: Table, features: list[str]) -> np.ndarray:
    return np.column_stack([table.numbers(name) for name in features])
