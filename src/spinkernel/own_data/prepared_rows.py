"""The user's rows, checked and split, and the file that holds them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from spinkernel.files.cells import Kind, kind_of_values, missing_in
from spinkernel.files.storage import load_archive, save_archive
from spinkernel.learning.encoding import (
    Encoding,
    Features,
    column_count,
    date_columns,
    outlier_fences,
    select_rows,
)
from spinkernel.learning.splits import MAX_TUNING_ROWS, distinct_rows

UNEQUAL_CLASSES = 1.5
"""Beyond this ratio of the largest class to the smallest, plain accuracy flatters a model."""


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of the user's table that have a target, and their split into training and test rows."""

    file: str
    target: str
    task: str
    group: str | None
    phases: str | None
    """The unit of the features, if they are phases."""
    ranges: dict[str, list[float]]
    """The (low, high) of those features for which the config gives one."""
    skipped_lines: list[int]
    """Lines of the file whose target is missing. They are not among the rows."""
    features: Features
    lines: np.ndarray
    """Each row's line in the file."""
    targets: np.ndarray
    """Numbers, or the names of classes."""
    training: np.ndarray
    """True for a training row, false for a test row."""
    groups: np.ndarray | None = None
    time_column: str | None = None
    """The column of dates by which the latest rows were set aside, if they were."""
    times: np.ndarray | None = None
    """Each row's date in that column."""
    copies: np.ndarray | None = None
    """If some rows are copies of others, a number for each row, which its copies share."""

    @cached_property
    def classes(self) -> list[Any]:
        """The sorted classes. Empty for regression."""
        return np.unique(self.targets).tolist() if self.task == "classification" else []

    @cached_property
    def balanced(self) -> bool:
        """Whether every class is given the same weight, in fitting, tuning and judging."""
        counts = np.unique(self.targets, return_counts=True)[1]
        return bool(self.classes) and bool(counts.max() > UNEQUAL_CLASSES * counts.min())

    @property
    def class_weight(self) -> Literal["balanced"] | None:
        """The `class_weight` of every classifier."""
        return "balanced" if self.balanced else None

    @cached_property
    def training_features(self) -> Features:
        """The features of the training rows."""
        return select_rows(self.features, self.training)

    @property
    def training_groups(self) -> np.ndarray | None:
        """The group of each training row, or None if the table has no groups."""
        return None if self.groups is None else self.groups[self.training]

    @property
    def training_times(self) -> np.ndarray | None:
        """The date of each training row, or None if the split is not by date."""
        return None if self.times is None else self.times[self.training]

    @cached_property
    def fitted_and_tuning_counts(self) -> tuple[int, int]:
        """How many training rows are left when copies are merged, and how many of those are tuned on."""
        within = self.training_groups if self.times is None else self.training_times
        columns = [*self.training_features.values(), self.targets[self.training]]
        fitted = len(distinct_rows(columns, within)[0])
        return fitted, min(fitted, MAX_TUNING_ROWS)

    @property
    def columns(self) -> int:
        """How many columns of numbers the features become."""
        return sum(map(column_count, self.training_features.values()))

    @property
    def constant_features(self) -> list[str]:
        """The names of the features that have only one value in the training rows."""

        def known(values: np.ndarray) -> np.ndarray:
            """Drop the missing values, except among categories, where missing is a level of its own."""
            return values if kind_of_values(values) is Kind.CATEGORY else values[~missing_in(values)]

        return [name for name, values in self.training_features.items() if len(np.unique(known(values))) < 2]

    def in_model_units(self, features: Features) -> Features:
        """Return the features with phases in radians, as the estimators take them."""
        return (
            {name: np.radians(each) for name, each in features.items()}
            if self.phases == "degrees"
            else features
        )

    def outside(self, features: Features) -> dict[str, np.ndarray]:
        """Return a mask for each feature: the rows outside its training range, or with an unknown level."""
        found = {}
        for name, training in self.training_features.items():
            values, known = features[name], training[~missing_in(training)]
            if kind_of_values(values) is Kind.CATEGORY or not len(known):
                found[name] = ~np.isin(values, known) & ~missing_in(values)
            else:
                low, high = self.ranges.get(name, (known.min(), known.max()))
                found[name] = (values < low) | (values > high)
        return found

    def outliers(self, name: str, values: np.ndarray) -> np.ndarray:
        """Return a mask of the values of a feature, or of the target, that are outliers in its whole column.

        The training rows alone would make outliers of the latest values of a growing time series.
        """
        column = self.targets if name == self.target else self.features[name]
        if column.dtype.kind not in "fM":
            return np.zeros(len(values), bool)
        if column.dtype.kind == "M":
            column, values = (date_columns(each, [])[:, 0] for each in (column, values))
        low, high = outlier_fences(column)
        return (values < low) | (values > high)


def save_rows(path: str, rows: Rows, tuning_rows: np.ndarray, tuning_inputs: np.ndarray) -> None:
    """Write the rows to an `.npz` file.

    `tuning_rows` are the indices of the rows that are tuned on, and `tuning_inputs` their scaled columns.
    Other jobs simulate the Gram matrices of those.
    """
    fields = {name: getattr(rows, name) for name in rows.__dataclass_fields__} | {
        "features": list(rows.features)
    }
    arrays = {name: fields.pop(name) for name in list(fields) if isinstance(fields[name], np.ndarray)}
    arrays |= {f"feature_{index}": values for index, values in enumerate(rows.features.values())}
    save_archive(path, fields, tuning_rows=tuning_rows, tuning_inputs=tuning_inputs, **arrays)


def load_rows(path: str) -> Rows:
    """Return the rows that `save_rows` wrote."""
    description, arrays = load_archive(path)
    del arrays["tuning_rows"], arrays["tuning_inputs"]
    features = {name: arrays.pop(f"feature_{index}") for index, name in enumerate(description["features"])}
    fields: dict[str, Any] = description | arrays | {"features": features}
    return Rows(**fields)


def load_tuning_angles(path: str, encoding: Encoding | None) -> np.ndarray:
    """Return the angles, in radians, of the rows that are tuned on. Phases have no `encoding`."""
    inputs = load_archive(path)[1]["tuning_inputs"]
    return encoding.angles(inputs) if encoding else inputs
