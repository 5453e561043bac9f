"""From features to the angles of Eq. 13.

The spins do not feel an angle, but the turn between one stage of evolution and the next. So feature aⱼ
becomes that turn: xⱼ = aⱼ + aⱼ₊₁ + … + a_D. With a long τ each stage scrambles the spins, and the kernel of
n spins is then close to the Gaussian exp(−n/4 · Σ (aⱼ − aⱼ′)²). The span of the turns sets its width.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from spinkernel.hamiltonian import PERIOD_DEG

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
_MOST_STAGES = 60
# Larger systems and the thermal state are affordable only as the series of one or two stages.
_MOST_SPINS_THAT_REPEAT = 12
# From the narrowest span to the widest. A Gaussian's γ would change by twice as many.
_DECADES_OF_SPAN = 2
# The share of a column's values, at either end, that has no say in its scale.
_OUTLYING_SHARE = 0.01
# The range of evenly spread values, in standard deviations.
DEVIATIONS_PER_RANGE = math.sqrt(12)
# The share of a normal column's central 98 % that lies within its typical range.
_LEAST_SHARE_OF_EXTENT = 0.75


@dataclass(frozen=True, eq=False)
class FeatureScale:
    """Standardises columns: each one's typical range becomes −½ to ½, and a constant one becomes 0."""

    centres: np.ndarray
    widths: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, ranges: Mapping[int, tuple[float, float]] | None = None) -> Self:
        """From the (rows, columns) training values. `ranges` fixes the (low, high) of some columns."""
        centres, widths = np.array([_typical_range(column) for column in values.T]).T
        for column, (low, high) in (ranges or {}).items():
            centres[column], widths[column] = (low + high) / 2, high - low
        return cls(centres, np.where(widths > 0, widths, np.inf))

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return (values - self.centres) / self.widths


@dataclass(frozen=True)
class Encoding:
    """How scaled features become turns."""

    span_deg: float
    """The turn from one end of a feature's typical range to the other."""
    repeats: int = 1
    """How often the spins meet the whole row of features. That narrows the kernel as a wider span would."""

    @property
    def total_span_deg(self) -> float:
        """The span that would give the same width without repeats, if angles had no period."""
        return self.span_deg * math.sqrt(self.repeats)

    def angles(self, scaled: np.ndarray) -> np.ndarray:
        """(rows, columns × repeats), in radians. No turn goes past `turn_limit_deg`."""
        limit = turn_limit_deg(self.span_deg)
        turns = np.radians(np.clip(self.span_deg * scaled, -limit, limit))
        return angles_of_turns(np.tile(turns, self.repeats))


def encodings(
    columns: int, count: int = SPAN_COUNT, *, widest_deg: float = WIDEST_SPAN_DEG, repeat: bool = True
) -> list[Encoding]:
    """The encodings that tuning chooses among, evenly spaced in the logarithm of their rising total span."""
    most_repeats = max(1, _MOST_STAGES // columns) if repeat else 1
    ladder = []
    for exponent in np.linspace(-_DECADES_OF_SPAN, 0, count) if count > 1 else [-_DECADES_OF_SPAN / 2]:
        total = widest_deg * math.sqrt(most_repeats) * 10 ** float(exponent)
        # Repeating starts at half the widest span, so that the tail of a skewed column is not held.
        repeats = min(most_repeats, math.ceil((2 * total / widest_deg) ** 2))
        ladder.append(Encoding(min(widest_deg, float(f"{total / math.sqrt(repeats):.3g}")), repeats))
    return ladder


def repeats_are_affordable(spins: int, state: str) -> bool:
    return state == "pure" and spins <= _MOST_SPINS_THAT_REPEAT


def turn_limit_deg(span_deg: float) -> float:
    """Halfway from the end of the span to the turn at which both ends of the scale would meet."""
    return (span_deg + PERIOD_DEG) / 4


def angles_of_turns(turns: np.ndarray) -> np.ndarray:
    """Each column plus all that follow it."""
    return np.cumsum(turns[:, ::-1], axis=1)[:, ::-1]


def _typical_range(column: np.ndarray) -> tuple[float, float]:
    """Its centre and width: those of evenly spread values with the column's mean and standard deviation."""
    low, high = np.quantile(column, [_OUTLYING_SHARE, 1 - _OUTLYING_SHARE], method="inverted_cdf")
    if low == high:
        low, high = column.min(), column.max()
    usual = column.clip(low, high)
    # A rare value gives a small deviation, and would outweigh every other column. So two values count as if
    # they were equally common, and a column that is mostly one value is scaled by its extent.
    if np.isin(usual, (low, high)).all():
        return (low + high) / 2, DEVIATIONS_PER_RANGE * (high - low) / 2
    return usual.mean(), max(DEVIATIONS_PER_RANGE * usual.std(), _LEAST_SHARE_OF_EXTENT * (high - low))
