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
    """A kernel is incomplete while its 95% band is wider than ± this at any angle.
    Like the next two limits, it is in units of k. See docs/fit.md."""
    residual_limit: Positive = 0.05
    """An acquisition is refused if, beyond their noise, its rows miss every kernel by more than this
    (root mean square)."""
    disagreement_limit: Positive = 0.03
    """Acquisitions are not pooled if their kernels differ by more than this (root mean square),
    beyond their errors."""
