"""The keys of the section `ingest` that the fit reads, apart from those that choose its folders."""

from dataclasses import dataclass

from spinkernel.config.value_types import NotNegative, Positive


@dataclass(frozen=True)
class FitSettings:
    dead_time_us: NotNegative = 4
    """Skipped at the start of every FID, after the digital filter's delay, while the probe rings down."""
    window_us: Positive = 60
    """The most of each FID that is used after that. Later on, other terms than the magnetisation show."""
    repair: bool = True
    """Make each fitted kernel positive semidefinite. The unrepaired fit is stored either way."""
    error_limit: Positive = 0.02
    """All four limits are in units of k. A kernel is incomplete while its predicted error (root mean square),
    or the weight of the highest order that its rows resolve, is above these."""
    top_weight_limit: Positive = 0.01
    residual_limit: Positive = 0.05
    """It is an error when rows miss the fit, or two acquisitions each other, by more than these
    (root mean square) and by more than three times their noise."""
    disagreement_limit: Positive = 0.03
