"""From features to the angles of Eq. 13: the columns that they become, their scale, and their encoding.

The kernel depends on the turn about z between one stage of evolution and the next. So the scaled feature aⱼ
becomes that turn, and the angles are xⱼ = aⱼ + aⱼ₊₁ + … + a_D. With a long τ each stage scrambles the spins,
and the kernel of n spins is then close to the Gaussian exp(−n/4 · Σ (aⱼ − aⱼ′)²). The span of the turns sets
its width.

Planning imports this module, so it needs only NumPy.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from spinkernel.files.cells import Kind, kind_of_values
from spinkernel.hamiltonian import PERIOD_DEG

Features = dict[str, np.ndarray]
"""Each feature's values by its name, in the type of its `Kind`."""

MAX_LEVELS = 50
"""The most levels of a category, since each costs a stage of evolution. The rarest share a column."""
_DAYS_PER_CYCLE = {"year": 365.2425, "day": 1.0}


def select_rows(features: Features, rows: np.ndarray) -> Features:
    """Return the features of the rows that a mask or an array of indices selects."""
    return {name: values[rows] for name, values in features.items()}


def column_count(training: np.ndarray) -> int:
    """Return how many numeric columns a feature with these training values becomes."""
    kind = kind_of_values(training)
    if kind is Kind.CATEGORY:
        return min(len(np.unique(training)), MAX_LEVELS)
    return 1 + 2 * len(cycles_covered(training)) if kind is Kind.DATE else 1


def cycles_covered(dates: np.ndarray) -> list[str]:
    """Return those of the cycles "year" and "day" that the dates cover at least once."""
    known = dates[~np.isnan(dates)]
    if not len(known):
        return []
    # Dates that are all in January, or all at midnight, have no place in that cycle.
    positions = {
        "year": known.astype("datetime64[M]").astype(int) % 12,
        "day": known - known.astype("datetime64[D]"),
    }
    extent = np.ptp(_days(known))
    return [cycle for cycle, days in _DAYS_PER_CYCLE.items() if extent >= days and np.ptp(positions[cycle])]


def date_columns(dates: np.ndarray, cycles: list[str]) -> np.ndarray:
    """Return the columns of a date: days since 1970, and the cosine and sine of its phase in each cycle."""
    days = _days(dates)[:, None]
    turns = 2 * np.pi * days / [_DAYS_PER_CYCLE[cycle] for cycle in cycles]
    return np.hstack([days, np.cos(turns), np.sin(turns)])


def _days(dates: np.ndarray) -> np.ndarray:
    """Return the days since 1970, with their fractions."""
    return (dates - np.datetime64(0, "s")) / np.timedelta64(1, "D")


LONG_TAU = 2.56
"""Long enough for couplings of order 1 to scramble the spins. A longer τ only costs more."""
PHASE_TAUS = (0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, LONG_TAU)
"""Phases have no span to tune, so τ is tuned in its place."""
DEFAULT_SPINS = 10
"""Twelve cost sixteen times as much, for a kernel that is nearly the same."""
WIDEST_SPAN_DEG = 90.0
"""Turns that differ by half the period are as unlike as they can be."""
SPAN_COUNT = 9

# Features are repeated up to this many stages, which narrows the kernel to a thirtieth of a range.
_MAX_STAGES = 60
# Larger systems and the thermal state are affordable only as the series of one or two stages.
_MAX_SPINS_WITH_REPEATS = 12
# From the narrowest span to the widest. A Gaussian's γ would change by twice as many.
_DECADES_OF_SPAN = 2
# The share of a column's values, at either end, that has no say in its scale.
_OUTLYING_SHARE = 0.01
# The range of evenly spread values, in standard deviations.
DEVIATIONS_PER_RANGE = math.sqrt(12)
# The share of a normal column's central 98 % that lies within its typical range.
_MIN_SHARE_OF_EXTENT = 0.75
# See `outlier_fences`.
_TAIL_SHARE = 0.05
_FENCE_WIDTHS = 3
_MIN_ROWS_FOR_FENCES = 10


@dataclass(frozen=True, eq=False)
class FeatureScale:
    """Standardises columns: each one's typical range becomes −½ to ½, and a constant one becomes 0."""

    centres: np.ndarray
    widths: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, ranges: Mapping[int, tuple[float, float]] | None = None) -> Self:
        """Fit the scale to (rows, columns) training values.

        `ranges` fixes the (low, high) that becomes −½ to ½, for some columns by their index.
        """
        centres, widths = np.array([_typical_range(column) for column in values.T]).T
        for column, (low, high) in (ranges or {}).items():
            centres[column], widths[column] = (low + high) / 2, high - low
        return cls(centres, np.where(widths > 0, widths, np.inf))

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """Return the (rows, columns) values on this scale."""
        return (values - self.centres) / self.widths


@dataclass(frozen=True)
class Encoding:
    """The map from scaled features to angles: each feature times the span is one turn."""

    span_deg: float
    """The turn from one end of a feature's typical range to the other."""
    repeats: int = 1
    """How often the spins meet the whole row of features. That narrows the kernel as a wider span would."""

    @property
    def total_span_deg(self) -> float:
        """The span that would give the same width without repeats, if angles had no period."""
        return self.span_deg * math.sqrt(self.repeats)

    def angles(self, scaled: np.ndarray) -> np.ndarray:
        """Return the (rows, columns × repeats) angles, in radians, of (rows, columns) scaled features.

        Turns are clipped at `turn_limit_deg`, so that none wraps round the period.
        """
        limit = turn_limit_deg(self.span_deg)
        turns = np.radians(np.clip(self.span_deg * scaled, -limit, limit))
        return angles_of_turns(np.tile(turns, self.repeats))


def encodings(columns: int, *, widest_deg: float = WIDEST_SPAN_DEG, repeat: bool = True) -> list[Encoding]:
    """Return the `SPAN_COUNT` encodings to tune over, with total spans that rise evenly over two decades.

    Args:
        columns: the number of scaled input columns.
        widest_deg: the largest span of one stage.
        repeat: whether features may be repeated (data re-uploading), for kernels narrower than that span
            gives.
    """
    most_repeats = max(1, _MAX_STAGES // columns) if repeat else 1
    grid = []
    for exponent in np.linspace(-_DECADES_OF_SPAN, 0, SPAN_COUNT):
        total = widest_deg * math.sqrt(most_repeats) * 10 ** float(exponent)
        # Repeating starts at half the widest span, so that the tail of a skewed column is not clipped.
        repeats = min(most_repeats, math.ceil((2 * total / widest_deg) ** 2))
        grid.append(Encoding(min(widest_deg, float(f"{total / math.sqrt(repeats):.3g}")), repeats))
    return grid


def repeats_are_affordable(spins: int, state: str) -> bool:
    """Return whether this system is cheap enough to simulate row by row, as repeated features need."""
    return state == "pure" and spins <= _MAX_SPINS_WITH_REPEATS


def turn_limit_deg(span_deg: float) -> float:
    """Return the largest turn allowed: halfway from the end of the span to 90°, where ±turns coincide."""
    return (span_deg + PERIOD_DEG) / 4


def angles_of_turns(turns: np.ndarray) -> np.ndarray:
    """Return the angles xⱼ = aⱼ + aⱼ₊₁ + … + a_D of (rows, D) turns a."""
    return np.cumsum(turns[:, ::-1], axis=1)[:, ::-1]


def _typical_range(column: np.ndarray) -> tuple[float, float]:
    """Return the centre and width of a uniform law with the column's winsorised mean and variance."""
    low, high = np.quantile(column, [_OUTLYING_SHARE, 1 - _OUTLYING_SHARE], method="inverted_cdf")
    if low == high:
        low, high = column.min(), column.max()
    usual = column.clip(low, high)
    # A rare value gives a small deviation, and would outweigh every other column. So two values count as if
    # they were equally common, and a column that is mostly one value is scaled by its extent.
    if np.isin(usual, (low, high)).all():
        return (low + high) / 2, DEVIATIONS_PER_RANGE * (high - low) / 2
    return usual.mean(), max(DEVIATIONS_PER_RANGE * usual.std(), _MIN_SHARE_OF_EXTENT * (high - low))


def outlier_fences(column: np.ndarray) -> tuple[float, float]:
    """Return the bounds beyond which a value is an outlier, such as 99999 typed for "unknown".

    Like Tukey's fences, they lie three widths of a central range beyond its ends, which is about 11 standard
    deviations for a normal column. That range holds the central 90 % of the values and of the distinct
    values, so neither a rare level nor the tail of a column that is mostly zero is an outlier. NaN is
    ignored.
    """
    known = column[~np.isnan(column)]
    distinct = np.unique(known)
    if len(known) < _MIN_ROWS_FOR_FENCES or len(distinct) < 2:
        return -np.inf, np.inf
    samples = known, distinct
    ends = [np.quantile(each, _TAIL_SHARE, method="higher") for each in samples]
    ends += [np.quantile(each, 1 - _TAIL_SHARE, method="lower") for each in samples]
    margin = _FENCE_WIDTHS * max(np.ptp(ends), np.diff(distinct).min())
    return min(ends) - margin, max(ends) + margin
