"""From a table's columns to the scaled numbers that kernels take, fitted on the training rows alone."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from spinkernel.errors import InputError
from spinkernel.files.cells import Kind, kind_of_texts, kind_of_values, read_cells
from spinkernel.files.table import is_number
from spinkernel.learning.encoding import (
    DEVIATIONS_PER_RANGE,
    MAX_LEVELS,
    Features,
    FeatureScale,
    cycles_covered,
    date_columns,
)
from spinkernel.learning.scaling import checked_range

# Two levels differ in two one-hot columns. This range puts them as far apart as a yes and a no.
_ONE_HOT_RANGE = (0.5 - DEVIATIONS_PER_RANGE / math.sqrt(8), 0.5 + DEVIATIONS_PER_RANGE / math.sqrt(8))


class Preprocessor:
    """Call it with any rows' features, for their (rows, columns) inputs.

    A category becomes one column for each level, where missing is a level and an unknown level is all zeros.
    A date becomes its number of days, and its place in the year and in the day where the training rows cover
    those. A missing number or date takes the training rows' median. `FeatureScale` then scales all columns.

    `ranges` gives the (low, high) of some numeric features. `phases` takes the numbers as they are.
    """

    def __init__(
        self, training: Features, ranges: Mapping[str, Sequence[float]] | None = None, phases: bool = False
    ) -> None:
        self.kinds = {name: kind_of_values(values) for name, values in training.items()}
        self._cycles = {name: cycles_covered(training[name]) for name in self._named(Kind.DATE)}
        self._levels = {
            name: OneHotEncoder(handle_unknown="ignore", max_categories=MAX_LEVELS, sparse_output=False).fit(
                training[name][:, None]
            )
            for name in self._named(Kind.CATEGORY)
        }
        self._phases = phases
        blocks = self._blocks(training)
        self._imputer = SimpleImputer(strategy="median", keep_empty_features=True).fit(np.hstack(blocks))
        owners = [name for name, block in zip(self.kinds, blocks, strict=True) for _ in block.T]
        fixed = dict.fromkeys(self._levels, _ONE_HOT_RANGE) | self._checked(ranges or {})
        self._scale = FeatureScale.of(
            self._imputer.transform(np.hstack(blocks)),
            {column: fixed[name] for column, name in enumerate(owners) if name in fixed},
        )

    def __call__(self, features: Features) -> np.ndarray:
        values = np.hstack(self._blocks(features))
        return values if self._phases else self._scale(self._imputer.transform(values))

    def _named(self, kind: Kind) -> list[str]:
        return [name for name, each in self.kinds.items() if each is kind]

    def _checked(self, ranges: Mapping[str, Sequence[float]]) -> dict[str, tuple[float, float]]:
        if others := ranges.keys() - self._named(Kind.NUMBER):
            raise InputError(f"ranges names {min(others)!r}, which is not a feature of numbers")
        return {name: checked_range(given, name) for name, given in ranges.items()}

    def _blocks(self, features: Features) -> list[np.ndarray]:
        blocks = []
        for name, kind in self.kinds.items():
            column = features[name][:, None]
            if self._phases and (kind is not Kind.NUMBER or np.isnan(column).any()):
                raise InputError(f"phases must be numbers, with none missing or NaN, but {name} has others")
            if kind is Kind.CATEGORY:
                column = self._levels[name].transform(column)
            elif kind is Kind.DATE:
                column = date_columns(features[name], self._cycles[name])
            blocks.append(column)
        return blocks


def features_of(frame: pd.DataFrame, names: Sequence[str], kinds: Mapping[str, Kind]) -> Features:
    """A DataFrame's columns under these names. A column that `kinds` does not name shows its own kind."""
    return {name: _values(frame.iloc[:, index], name, kinds.get(name)) for index, name in enumerate(names)}


def frame_of(features: Features) -> pd.DataFrame:
    """The DataFrame that has these features."""
    categories = [name for name, values in features.items() if kind_of_values(values) is Kind.CATEGORY]
    return pd.DataFrame(features).astype(dict.fromkeys(categories, "category"))


def _values(column: pd.Series, name: str, kind: Kind | None) -> np.ndarray:
    if column.dtype.kind in "biuf" and kind in (None, Kind.NUMBER):
        numbers = column.to_numpy(float, na_value=np.nan)
        if np.isinf(numbers).any():
            raise InputError(f"column {name} holds an infinity; use NaN for a missing value")
        return numbers
    if column.dtype.kind == "M" and kind in (None, Kind.DATE):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy("datetime64[s]")
    texts = ["" if absent else str(cell).strip() for cell, absent in zip(column, column.isna(), strict=True)]
    if kind is None:
        kind = Kind.CATEGORY if isinstance(column.dtype, pd.CategoricalDtype) else kind_of_texts(texts)
    values, faults = read_cells(texts, kind, _finite)
    if faults:
        text, cause = next(iter(faults.items()))
        raise InputError(f"{text!r} in column {name} {cause}; for categories, use the dtype 'category'")
    return values


def _finite(text: str) -> float:
    if "," in text or not is_number(text) or math.isinf(number := float(text.replace("−", "-"))):
        raise ValueError("is not a finite number like -1234.5")
    return number
