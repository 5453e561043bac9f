"""Scale features into angles, which have a period of 180°, so that no value wraps round."""

import warnings
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from spinkernel.errors import InputError


class OutsideRangeWarning(UserWarning):
    """A value lay so far outside its range that its angle was held at the limit."""


class AngleScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Maps the range of each column linearly onto `span_deg` about zero, and returns radians.

    `ranges` has a (low, high) for each column; None takes it from the rows given to `fit`. The map goes on
    past a range, halfway to the 90° at which both ends would meet. Beyond that the angle is held, with an
    `OutsideRangeWarning`. A column without a range, because it is constant, always gives zero.
    """

    def __init__(
        self, span_deg: float = 90.0, ranges: Sequence[Sequence[float] | None] | None = None
    ) -> None:
        self.span_deg = span_deg
        self.ranges = ranges

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        values = validate_data(self, X, dtype=float)
        if not 0 < self.span_deg < 180:
            raise InputError(f"span_deg is {self.span_deg}; it must lie between 0 and the period of 180")
        self.ranges_ = np.column_stack([values.min(axis=0), values.max(axis=0)])
        if self.ranges is not None and len(self.ranges) != len(self.ranges_):
            raise InputError(f"there are {len(self.ranges)} ranges for {len(self.ranges_)} columns")
        for column, given in enumerate(() if self.ranges is None else self.ranges):
            if given is None:
                continue
            if np.shape(given) != (2,) or not -np.inf < given[0] < given[1] < np.inf:
                raise InputError(f"the range of column {column} is {given}; it must be (low, high)")
            self.ranges_[column] = given
        return self

    @property
    def limit_deg(self) -> float:
        return (self.span_deg / 2 + 90) / 2

    def transform(self, X: ArrayLike) -> np.ndarray:
        angles, limit = self.unlimited(X), np.radians(self.limit_deg)
        if len(held := np.argwhere(np.abs(angles) > limit)):
            row, column = held[0]
            low, high = self.ranges_[column]
            message = (
                f"{len(held)} value(s) would wrap round and are held at ±{self.limit_deg:g}°; the first is "
                f"X[{row}, {column}], far outside its range of {low:g} to {high:g}"
            )
            warnings.warn(message, OutsideRangeWarning, stacklevel=2)
        return angles.clip(-limit, limit)

    def unlimited(self, X: ArrayLike) -> np.ndarray:
        """The linear map alone, for models that have no period."""
        check_is_fitted(self)
        values = validate_data(self, X, dtype=float, reset=False)
        low, high = self.ranges_.T
        widths = np.where(high > low, high - low, np.inf)
        return np.radians(self.span_deg) * (values - (low + high) / 2) / widths
