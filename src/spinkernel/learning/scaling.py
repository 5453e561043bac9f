"""A scikit-learn transformer from features to angles, for pipelines that hold a `SpinKernel`."""

import math
import warnings
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from spinkernel.errors import InputError
from spinkernel.hamiltonian import PERIOD_DEG
from spinkernel.learning.encoding import WIDEST_SPAN_DEG, angles_of_turns, turn_limit_deg


class OutsideRangeWarning(UserWarning):
    """A value lay so far outside its range that its turn was held at the limit."""


class AngleScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Turns features into the angles of a spin kernel, in radians.

    The range of each column is mapped linearly onto a span about zero, which gives the turn aⱼ that the spins
    feel between two stages. The angles are xⱼ = aⱼ + aⱼ₊₁ + … + a_D. Use a long τ, such as 2.56 for
    `random_couplings`, and tune `span_deg` as you would a Gaussian's width.

    Angles have a period of 180°, but no value wraps round. The map goes on past a range, halfway to 90°.
    There the turn is held, with an `OutsideRangeWarning`. A constant column always gives a turn of zero.

    Args:
        span_deg: between 0 and 180. None takes 90° / √D for D columns, so that the kernel between two typical
            rows does not vanish however many columns they have.
        ranges: a (low, high) or None for each column. None takes the range from the rows given to `fit`.
        turns: False gives xⱼ = aⱼ, as the paper scales its data, and a default span of 90°. Neighbouring
            columns can then undo each other: all levels of a one-hot column become one state.

    Attributes:
        ranges_: (columns, 2), the low and high of each column.
        span_deg_: the span in use.

    Raises:
        InputError: from `fit`, for a span or a range that is impossible.
    """

    def __init__(
        self,
        span_deg: float | None = None,
        ranges: Sequence[Sequence[float] | None] | None = None,
        turns: bool = True,
    ) -> None:
        self.span_deg = span_deg
        self.ranges = ranges
        self.turns = turns

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn the range of each column of the (rows, columns) array `X`. `y` is ignored."""
        values = validate_data(self, X, dtype=float)
        usual_span = WIDEST_SPAN_DEG / math.sqrt(values.shape[1] if self.turns else 1)
        self.span_deg_ = checked_span(usual_span if self.span_deg is None else self.span_deg)
        self.ranges_ = np.column_stack([values.min(axis=0), values.max(axis=0)])
        if self.ranges is not None and len(self.ranges) != len(self.ranges_):
            raise InputError(f"there are {len(self.ranges)} ranges for {len(self.ranges_)} columns")
        for column, given in enumerate(() if self.ranges is None else self.ranges):
            if given is not None:
                self.ranges_[column] = checked_range(given, column)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The angles in radians, in the shape of `X`."""
        check_is_fitted(self)
        values = validate_data(self, X, dtype=float, reset=False)
        low, high = self.ranges_.T
        degrees = self.span_deg_ * (values - (low + high) / 2) / np.where(high > low, high - low, np.inf)
        limit = turn_limit_deg(self.span_deg_)
        if len(held := np.argwhere(np.abs(degrees) > limit)):
            row, column = held[0]
            message = (
                f"{len(held)} value(s) would wrap round and are held at ±{limit:g}°; the first is "
                f"X[{row}, {column}], far outside its range of {low[column]:g} to {high[column]:g}"
            )
            warnings.warn(message, OutsideRangeWarning, stacklevel=2)
        radians = np.radians(degrees.clip(-limit, limit))
        return angles_of_turns(radians) if self.turns else radians


def checked_span(span_deg: float) -> float:
    """Return the span, or raise `InputError` unless it lies between 0° and the period."""
    if not 0 < span_deg < PERIOD_DEG:
        raise InputError(f"span_deg is {span_deg}; it must lie between 0 and the period of {PERIOD_DEG}")
    return span_deg


def checked_range(given: Sequence[float], column: int | str) -> tuple[float, float]:
    """Return a column's range as (low, high), or raise `InputError` unless those are finite and rising."""
    if np.shape(given) != (2,) or not -np.inf < given[0] < given[1] < np.inf:
        raise InputError(f"the range of column {column} is {given}; it must be (low, high)")
    return given[0], given[1]
