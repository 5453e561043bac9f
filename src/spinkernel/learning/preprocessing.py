"""From a table's columns to the scaled numbers that kernels take, fitted on the training rows alone."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from spinkernel.errors import InputError
from spinkernel.files.cells import Kind, kind_of_texts, kind_of_values, read_cells, read_labels
from spinkernel.files.table import is_number
from spinkernel.hamiltonian import PERIOD_DEG
from spinkernel.learning.encoding import (
    DEVIATIONS_PER_RANGE,
    MAX_LEVELS,
    Features,
    FeatureScale,
    cycles_covered,
    date_columns,
    outlier_fences,
)
from spinkernel.learning.scaling import checked_range

# Two levels differ in two one-hot columns. This range puts them as far apart as a yes and a no.
_ONE_HOT_RANGE = (0.5 - DEVIATIONS_PER_RANGE / math.sqrt(8), 0.5 + DEVIATIONS_PER_RANGE / math.sqrt(8))
# In typical ranges from a column's centre, which is 5 and 17 standard deviations.
_SCALED_LIMITS = 1.5, 5


class Preprocessor:
    """Converts features to the (rows, columns) scaled inputs that every model gets. Call it with any rows.

    A category becomes one column for each level. Missing is a level, and an unknown level is all zeros. A
    date becomes its number of days, and its phase in the year and in the day if the training rows cover
    those. A missing number or date takes the training rows' median.

    Each column's typical range then becomes −½ to ½. Values are clipped at the most extreme training value
    that is not an outlier, but not before ±1.5 and at ±5 at the latest.

    Args:
        training: the features of the training rows, from which levels, medians and scales are learnt.
        ranges: the (low, high) that becomes −½ to ½, for some numeric features.
        phases: whether the features are angles in radians. They are then not scaled, and an outlier is moved
            next to the other values by whole periods.
        limit_outliers: False leaves every value where it is.

    Attributes:
        kinds: the kind of each feature.
    """

    def __init__(
        self,
        training: Features,
        ranges: Mapping[str, Sequence[float]] | None = None,
        phases: bool = False,
        limit_outliers: bool = True,
    ) -> None:
        """Learn the levels, medians, outlier fences, scales and clipping limits from the training rows."""
        self.kinds = {name: kind_of_values(values) for name, values in training.items()}
        self._phases = phases
        self._cycles = {name: cycles_covered(training[name]) for name in self._named(Kind.DATE)}
        # A global `set_config(transform_output=...)` must not turn these steps' arrays into DataFrames.
        encoder = OneHotEncoder(handle_unknown="ignore", max_categories=MAX_LEVELS, sparse_output=False)
        encoder.set_output(transform="default")
        self._encoders = {
            name: clone(encoder).fit(training[name][:, None]) for name in self._named(Kind.CATEGORY)
        }
        blocks = self._blocks(training)
        values = np.hstack(blocks)
        imputer = SimpleImputer(strategy="median", keep_empty_features=True).set_output(transform="default")
        self._imputer = imputer.fit(values)

        unlimited = np.tile([-np.inf, np.inf], (values.shape[1], 1))
        self._fences = np.transpose(list(map(outlier_fences, values.T)) if limit_outliers else unlimited)
        values = imputer.transform(values)
        ordinary = np.where(self._are_outliers(values), np.nan, values)
        self._lowest, highest = np.nanmin(ordinary, axis=0), np.nanmax(ordinary, axis=0)

        feature_of_column = [name for name, block in zip(self.kinds, blocks, strict=True) for _ in block.T]
        fixed = dict.fromkeys(self._encoders, _ONE_HOT_RANGE) | self._checked_ranges(ranges or {})
        self._scale = FeatureScale.of(
            values.clip(self._lowest, highest),
            {column: fixed[name] for column, name in enumerate(feature_of_column) if name in fixed},
        )
        limits = _SCALED_LIMITS if limit_outliers else (np.inf, np.inf)
        self._limits = -np.clip(-self._scale(self._lowest), *limits), np.clip(self._scale(highest), *limits)

    def __call__(self, features: Features) -> np.ndarray:
        """Return the (rows, columns) scaled inputs of any rows that have the training rows' features."""
        values = np.hstack(self._blocks(features))
        if self._phases:
            wrapped = self._lowest + (values - self._lowest) % np.radians(PERIOD_DEG)
            return np.where(self._are_outliers(values), wrapped, values)
        return self._scale(self._imputer.transform(values)).clip(*self._limits)

    def _are_outliers(self, values: np.ndarray) -> np.ndarray:
        """Return a mask of the (rows, columns) values that lie beyond their column's `outlier_fences`."""
        return (values < self._fences[0]) | (values > self._fences[1])

    def _named(self, kind: Kind) -> list[str]:
        """Return the names of the features of this kind."""
        return [name for name, each in self.kinds.items() if each is kind]

    def _checked_ranges(self, ranges: Mapping[str, Sequence[float]]) -> dict[str, tuple[float, float]]:
        """Return the ranges as (low, high), or raise `InputError` unless each is of a numeric feature."""
        if others := ranges.keys() - self._named(Kind.NUMBER):
            raise InputError(f"ranges names {min(others)!r}, which is not a feature of numbers")
        return {name: checked_range(given, name) for name, given in ranges.items()}

    def _blocks(self, features: Features) -> list[np.ndarray]:
        """Return each feature as a block of numeric columns, not yet scaled, with NaN where it is missing."""
        blocks = []
        for name, kind in self.kinds.items():
            column = features[name][:, None]
            if self._phases and (kind is not Kind.NUMBER or np.isnan(column).any()):
                raise InputError(f"phases must be numbers, with none missing or NaN, but {name} has others")
            if kind is Kind.CATEGORY:
                column = self._encoders[name].transform(column)
            elif kind is Kind.DATE:
                column = date_columns(features[name], self._cycles[name])
            blocks.append(column)
        return blocks


def as_pandas(table: Any) -> Any:
    """Convert a DataFrame of another library, such as polars, to pandas. Return anything else as it is."""
    frame = (
        table
        if isinstance(table, pd.DataFrame)
        else nw.from_native(table, pass_through=True, eager_only=True)
    )
    if not isinstance(frame, nw.DataFrame):
        return table
    # Column by column, since `to_pandas` needs pyarrow.
    return pd.DataFrame(
        {
            name: pd.Categorical(frame[name].to_list())
            if dtype in (nw.Categorical, nw.Enum)
            else frame[name].to_numpy()
            for name, dtype in frame.schema.items()
        }
    )


def features_of(frame: pd.DataFrame, names: Sequence[str], like: Features) -> Features:
    """Read a DataFrame's columns, in order, as the features with these names.

    For new rows, `like` holds the training rows' features, whose kinds and labels they must have. If it is
    empty, each column's dtype and content decide its kind.
    """
    return {name: _values(frame.iloc[:, index], name, like.get(name)) for index, name in enumerate(names)}


def frame_of(features: Features) -> pd.DataFrame:
    """Return the features as a DataFrame, from which `features_of` reads the same features."""
    categories = [name for name, values in features.items() if kind_of_values(values) is Kind.CATEGORY]
    return pd.DataFrame(features).astype(dict.fromkeys(categories, "category"))


def _values(column: pd.Series, name: str, like: np.ndarray | None) -> np.ndarray:
    """Return a column as floats, dates or labels. Text is parsed as it is in a CSV file."""
    kind = None if like is None else kind_of_values(like)
    if kind is None and isinstance(column.dtype, pd.CategoricalDtype):
        kind = Kind.CATEGORY
    if kind is not Kind.CATEGORY:
        column = _with_plain_dtype(column)
    if column.dtype.kind in "biuf" and kind in (None, Kind.NUMBER):
        numbers = column.to_numpy(float, na_value=np.nan)
        if np.isinf(numbers).any():
            raise InputError(f"column {name} holds an infinity; use NaN for a missing value")
        return numbers
    if column.dtype.kind == "M" and kind in (None, Kind.DATE):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy("datetime64[s]")
    texts = ["" if absent else str(cell).strip() for cell, absent in zip(column, column.isna(), strict=True)]
    kind = kind or kind_of_texts(texts)
    if kind is Kind.CATEGORY and like is None:
        # A DataFrame has its own missing values, so the text NA is a label.
        return read_labels(texts, missing_marks=())
    values, faults = read_cells(texts, kind, _finite, like)
    if faults:
        text, cause = next(iter(faults.items()))
        raise InputError(f"{text!r} in column {name} {cause}; for categories, use the dtype 'category'")
    return values


def _with_plain_dtype(column: pd.Series) -> pd.Series:
    """Convert durations and times of day to days, periods to their starts, and intervals to midpoints."""
    content = infer_dtype(column)
    if content == "time":
        column, content = column.map(str, na_action="ignore"), "timedelta"
    if content in ("timedelta", "timedelta64"):
        return pd.to_timedelta(column) / pd.Timedelta(days=1)
    if content == "period":
        return pd.Series(pd.PeriodIndex(column).to_timestamp())
    if content == "interval":
        return pd.Series(pd.IntervalIndex(column).mid)
    if content == "complex":
        raise InputError(f"Complex data not supported: give the two parts of column {column.name} separately")
    return column


def _finite(text: str) -> float:
    """Read a finite number with a decimal point, or raise `ValueError` with the cause."""
    if "," in text or not is_number(text) or math.isinf(number := float(text.replace("−", "-"))):
        raise ValueError("is not a finite number like -1234.5")
    return number
