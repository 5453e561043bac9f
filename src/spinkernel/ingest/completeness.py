"""Whether a fit determines its kernel, and whether its residuals show that something is wrong."""

from dataclasses import dataclass

import numpy as np

from spinkernel.errors import InputError
from spinkernel.ingest.acquisition import Tally
from spinkernel.ingest.consistency import check_agreement
from spinkernel.ingest.orders import SeriesFit, fit_series
from spinkernel.ingest.rows import Rows, far_beyond_noise, rms
from spinkernel.ingest.values import WRONG_SCHEDULE

_MOST_FITTED_ALONE = 8
# Inside a wide gap a series swings freely, and a few rows can agree with too few orders by chance.
_ERROR_IN_A_GAP = 10


@dataclass(frozen=True)
class Limits:
    """See the section `ingest` of config.yaml."""

    error_limit: float
    top_weight_limit: float
    residual_limit: float
    disagreement_limit: float


def shortfall(fit: SeriesFit, limits: Limits) -> str:
    """Why this fit does not determine its kernel, or nothing."""
    if fit.top_weight > limits.top_weight_limit:
        return (
            f"the highest order that the rows resolve has a weight of {fit.top_weight:.2g}, above "
            f"ingest.top_weight_limit ({limits.top_weight_limit:g}), so more or finer angles are needed"
        )
    if fit.error > limits.error_limit:
        return (
            f"the predicted error is {fit.error:.2g}, above ingest.error_limit ({limits.error_limit:g}), "
            "so more rows or scans are needed"
        )
    if fit.gap_deg and _ERROR_IN_A_GAP * fit.error > limits.error_limit:
        return f"the angles leave a gap of {fit.gap_deg:.3g}°, so rows inside it are needed"
    return ""


def check_fit(fit: SeriesFit, parts: dict[str, Rows], tallies: dict[str, Tally], limits: Limits) -> None:
    """`parts` and `tallies` hold each folder's share of the pooled rows."""
    residuals = {folder: fit.residuals(rows) for folder, rows in parts.items()}
    suspects = [folder for folder in parts if far_beyond_noise(residuals[folder], parts[folder].errors, 0)]
    if len(parts) > 1 and (suspects or shortfall(fit, limits)):
        _compare_with_one_alone(parts, fit.components, limits)
    # While rows are missing, so are orders, and a residual proves nothing.
    if shortfall(fit, limits) and not fit.stalled:
        return
    for folder in sorted(suspects, key=lambda folder: -rms(residuals[folder])):
        tally, residual = tallies[folder], rms(residuals[folder])
        # A kernel too sharp for its schedule stalls a fit too, but its rows are all near zero.
        spread = float(np.std(parts[folder].values))
        if min(residual, 2 * spread) > max(limits.residual_limit, tally.gain_drift or 0):
            others = ", ".join(other for other in parts if other != folder)
            cause = f"it and {others} contradict each other" if others else "the run went wrong"
            raise InputError(
                f"{folder}: {WRONG_SCHEDULE}, or {cause}: at N = {tally.cycles} its rows miss the fitted "
                f"kernel by {residual:.2g}, where the noise is {tally.noise:.2g} (see ingest.residual_limit)"
            )


def _compare_with_one_alone(parts: dict[str, Rows], components: int, limits: Limits) -> None:
    """Acquisitions at different angles meet only in a fit: that of one which is complete by itself."""
    for folder in sorted(parts, key=lambda folder: -len(parts[folder]))[:_MOST_FITTED_ALONE]:
        fit = fit_series(parts[folder], components)
        if not shortfall(fit, limits) and not fit.stalled:
            for other in (other for other in parts if other != folder):
                errors = np.hypot(parts[other].errors, fit.error)
                check_agreement(folder, other, fit.residuals(parts[other]), errors, limits.disagreement_limit)
            return
