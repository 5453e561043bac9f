"""Pool the acquisitions of one D and N into a kernel."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from spinkernel.errors import InputError
from spinkernel.ingest.acquisition import Acquisition
from spinkernel.ingest.consistency import check_agreement, check_shared_points, without_copies
from spinkernel.ingest.orders import SeriesFit, fit_series
from spinkernel.ingest.repair import eigenvalues, repair_size, repaired
from spinkernel.ingest.rows import Rows, far_beyond_noise, joined, rms, rows_of
from spinkernel.ingest.values import WRONG_SCHEDULE
from spinkernel.kernels.series import FourierKernel

# A repair that changes k by this much is not about noise.
LARGEST_REPAIR = 0.5
_MOST_FITTED_ALONE = 8


@dataclass(frozen=True)
class Limits:
    """See the section `ingest` of config.yaml."""

    error_limit: float
    top_weight_limit: float
    residual_limit: float
    disagreement_limit: float

    def shortfall(self, fit: SeriesFit) -> str:
        """Why this fit does not determine its kernel, or nothing."""
        if fit.top_weight > self.top_weight_limit:
            return (
                f"the highest order that the rows resolve has a weight of {fit.top_weight:.2g}, above "
                f"ingest.top_weight_limit ({self.top_weight_limit:g}), so more or finer angles are needed"
            )
        if fit.error > self.error_limit:
            return (
                f"the predicted error is {fit.error:.2g}, above ingest.error_limit ({self.error_limit:g}), "
                "so more rows or scans are needed"
            )
        return ""


def fit_kernel(
    acquisitions: list[Acquisition], cycles: int, limits: Limits, *, repair: bool = True
) -> FourierKernel:
    """The acquisitions share their source and their number of components, and all schedule this N."""
    if len({acquisition.source for acquisition in acquisitions}) > 1:
        raise InputError(f"virtual and measured data cannot be pooled: {_names(acquisitions)}")
    distinct = without_copies(acquisitions)
    source, components = distinct[0].source, distinct[0].schedule.components
    settings = _bookkeeping(distinct, cycles)
    settings["copies"] = [acquisition.folder for acquisition in acquisitions if acquisition not in distinct]
    progress = f"{settings['rows_acquired']:,} of {settings['rows_scheduled']:,} scheduled rows are acquired"
    parts = {
        acquisition.folder: rows for acquisition in distinct if len(rows := rows_of(acquisition, cycles))
    }
    if not parts:
        nothing = np.ones((1,) if components == 1 else (1, 1, 1))
        return FourierKernel(
            nothing, source, settings, nothing, f"{progress}; an echo and other rows are needed"
        )

    check_shared_points(parts, limits.disagreement_limit)
    fit = fit_series(joined(list(parts.values())), components)
    residuals = {folder: fit.residuals(rows) for folder, rows in parts.items()}
    shortfall = limits.shortfall(fit)
    suspects = [
        folder for folder, rows in parts.items() if far_beyond_noise(residuals[folder], rows.errors, 0)
    ]
    if len(parts) > 1 and (shortfall or suspects):
        _compare_with_one_alone(parts, components, limits)
    if fit.stalled or not shortfall:
        _check_residuals([each for each in distinct if each.folder in suspects], cycles, residuals, limits)
    valid = repaired(fit.coefficients)
    settings |= _figures(fit, valid, parts, residuals)
    if not shortfall and settings["repair"] > LARGEST_REPAIR:
        raise InputError(
            f"{_names(distinct)}: {WRONG_SCHEDULE}, or the run went wrong: at N = {cycles} the values are far "
            f"from any valid kernel, which would differ from them by {settings['repair']:.2g}"
        )
    fitted, valid = (array[0, 0] if components == 1 else array for array in (fit.coefficients, valid))
    return FourierKernel(
        valid if repair else fitted, source, settings, fitted, shortfall and f"{progress}; {shortfall}"
    )


def _names(acquisitions: list[Acquisition]) -> str:
    return ", ".join(acquisition.folder for acquisition in acquisitions)


def _compare_with_one_alone(parts: dict[str, Rows], components: int, limits: Limits) -> None:
    """Acquisitions at different angles meet only in a fit: that of one which determines the kernel by itself."""
    for folder in sorted(parts, key=lambda folder: -len(parts[folder]))[:_MOST_FITTED_ALONE]:
        fit = fit_series(parts[folder], components)
        if not limits.shortfall(fit) and not fit.stalled:
            for other in (other for other in parts if other != folder):
                errors = np.hypot(parts[other].errors, fit.error)
                check_agreement(folder, other, fit.residuals(parts[other]), errors, limits.disagreement_limit)
            return


def _check_residuals(
    suspects: list[Acquisition], cycles: int, residuals: dict[str, np.ndarray], limits: Limits
) -> None:
    for acquisition in sorted(suspects, key=lambda acquisition: -rms(residuals[acquisition.folder])):
        tally, residual = acquisition.tally(cycles), rms(residuals[acquisition.folder])
        # A kernel too sharp for its schedule leaves a residual too, but its rows are all near zero.
        spread = np.std(rows_of(acquisition, cycles).values)
        if min(residual, 2 * spread) > max(limits.residual_limit, tally.gain_drift or 0):
            others = ", ".join(folder for folder in residuals if folder != acquisition.folder)
            cause = f"it and {others} contradict each other" if others else "the run went wrong"
            raise InputError(
                f"{acquisition.folder}: {WRONG_SCHEDULE}, or {cause}: at N = {cycles} its rows miss the fitted "
                f"kernel by {residual:.2g}, where the noise is {tally.noise:.2g} (see ingest.residual_limit)"
            )


def _bookkeeping(acquisitions: list[Acquisition], cycles: int) -> dict[str, Any]:
    tallies = [acquisition.tally(cycles) for acquisition in acquisitions]
    noises = np.array([(tally.noise, tally.rows_acquired) for tally in tallies if tally.noise])
    heights = np.array(
        [(tally.echo_height, tally.noise**-2) for tally in tallies if tally.noise and tally.echo_height]
    )
    return {
        "cycles": cycles,
        "acquisitions": [acquisition.folder for acquisition in acquisitions],
        "rows_acquired": sum(tally.rows_acquired for tally in tallies),
        "rows_scheduled": sum(tally.rows_scheduled for tally in tallies),
        # The noise that, in every row, would give the pool the same total weight.
        "noise": float(np.average(noises[:, 0] ** -2, weights=noises[:, 1]) ** -0.5) if len(noises) else None,
        "echo_height": float(np.average(heights[:, 0], weights=heights[:, 1])) if len(heights) else None,
        **dict.fromkeys(["repair", "intensity_error"]),
    }


def _figures(
    fit: SeriesFit, valid: np.ndarray, parts: dict[str, Rows], residuals: dict[str, np.ndarray]
) -> dict[str, Any]:
    inner, _, outer = fit.coefficients.shape
    return {
        "highest_orders": {"m": inner - 1, "q": outer - 1},
        "terms": fit.terms,
        "predicted_error": fit.error,
        "intensity_error": fit.error / float(np.sqrt(2 * fit.terms)),
        "top_weight": fit.top_weight,
        "lowest_eigenvalue": float(eigenvalues(fit.coefficients)[-1]),
        "repair": repair_size(fit.coefficients, valid),
        "residual_over_noise": {
            folder: rms(residuals[folder] / rows.errors) for folder, rows in parts.items()
        },
    }
