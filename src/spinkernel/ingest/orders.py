"""Choose the coherence orders to fit: as many as the rows resolve and their noise makes worth while."""

from dataclasses import dataclass

import numpy as np

from spinkernel.ingest.growth import Growth, stands_out
from spinkernel.ingest.least_squares import Shell, coefficients_of, solution
from spinkernel.ingest.rows import Rows, joined
from spinkernel.ingest.series_values import at_rows, peak

_MOST_ANCHORS = 32


@dataclass(frozen=True, eq=False)
class SeriesFit:
    coefficients: np.ndarray
    """c[m, m′, q], with m = m′ = 0 alone for one component."""
    components: int
    coefficient_error: float
    """The standard error of a typical coefficient."""
    error: float
    """The predicted error of k: its root mean square over all angles."""
    top_weight: float
    """The most that the highest order resolved, in m or in q, adds to k anywhere, less its noise."""
    gap_deg: float
    """With one component, the widest gap in the angles, if it exceeds half a period of the highest order."""
    stalled: bool
    """Four times as many terms hardly lowered the residual, so no higher order would explain it."""

    def residuals(self, rows: Rows) -> np.ndarray:
        return rows.values - at_rows(self.coefficients, rows.angles_deg)


def fit_series(rows: Rows, components: int) -> SeriesFit:
    rows = joined([rows, _anchors(rows)])
    growth = Growth(rows, components)
    growth.run()
    shells, variance = growth.fit.shells, growth.variance()
    if stalled := growth.has_stalled():
        shells = shells[: growth.last_with_rows_to_spare() + 1]
    kept = max(index + 1 for index, shell in enumerate(shells) if index == 0 or stands_out(shell, variance))
    # The faint orders that follow lower the error as long as they hold twice their noise.
    gains = [np.sum(shell.projections**2) - 2 * variance * shell.rank for shell in shells[kept:]]
    kept += int(np.argmax(np.cumsum([0, *gains])))
    # An order that was left out is known to be small only as well as the rows determine it.
    axes = growth.axes[: len(shells)]
    checked = max([kept, *(axes.index(axis, kept) + 1 for axis in set(axes[kept:]))])
    terms, amounts, variances = solution(shells[:kept])
    # Where scattered rows run out, a single last coefficient may be small by chance.
    depth = 2 if components == 1 and growth.rows_ran_out else 1
    top_weight = max(_top_weight(shells, axis, depth, variance) for axis in growth.quiet)
    squared_error = variance * solution(shells[:checked])[2].sum()
    if growth.rows_ran_out:
        # The orders beyond leak into the fit, and gaps between the rows amplify them as they do noise.
        squared_error += top_weight**2 * solution(shells)[2].mean() * np.sum(rows.errors**-2)
    return SeriesFit(
        coefficients=coefficients_of(terms, amounts),
        components=components,
        # A term is shared between its images: two with one component, four with two.
        coefficient_error=float(np.sqrt(variance * variances.mean() / 2**components)),
        error=float(np.sqrt(squared_error)),
        top_weight=top_weight,
        gap_deg=_open_gap(rows, highest_order=2 * terms[:, 2].max()) if components == 1 else 0.0,
        stalled=stalled,
    )


def _anchors(rows: Rows) -> Rows:
    """k(x, x) = 1, at values of x₁ − x₂ that the rows have too, so that a grid stays one."""
    inner = np.unique(np.round(rows.angles_deg[:, :2], 6))
    inner = inner[:: (len(inner) - 1) // _MOST_ANCHORS + 1]
    ones = np.ones(len(inner))
    return Rows(np.column_stack([inner, inner, 0 * inner]), ones, np.median(rows.errors) * ones)


def _open_gap(rows: Rows, highest_order: int) -> float:
    differences = rows.angles_deg[:, 2]
    widest = float(np.diff(np.unique([*differences % 180, *-differences % 180, 180])).max())
    return widest if widest * highest_order > 180.1 else 0.0


def _top_weight(shells: list[Shell], axis: int, depth: int, variance: float) -> float:
    """Of the highest `depth` orders on this axis."""
    terms, amounts, variances = solution(shells)
    levels = terms[:, 2] if axis else np.abs(terms[:, :2]).max(axis=1)
    top = levels > levels.max() - depth
    noise = float(np.sqrt(variance * variances[top].sum()))
    return max(0.0, peak(coefficients_of(terms[top], amounts[top])) - 4 * noise)
