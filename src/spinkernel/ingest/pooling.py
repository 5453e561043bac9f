"""Pool the acquisitions of one D and N into a kernel."""

from typing import Any

import numpy as np

from spinkernel.errors import InputError
from spinkernel.ingest.acquisition import Acquisition, Tally
from spinkernel.ingest.completeness import Limits, check_fit, shortfall
from spinkernel.ingest.consistency import check_shared_points, without_copies
from spinkernel.ingest.orders import SeriesFit, fit_series
from spinkernel.ingest.repair import eigenvalues, repair_size, repaired
from spinkernel.ingest.rows import Rows, joined, rms, rows_of
from spinkernel.ingest.values import WRONG_SCHEDULE
from spinkernel.kernels.series import FourierKernel

# A repair that changes k by this much is not about noise.
LARGEST_REPAIR = 0.5


def fit_kernel(
    acquisitions: list[Acquisition], cycles: int, limits: Limits, *, repair: bool = True
) -> FourierKernel:
    """The acquisitions have the same number of components, and all schedule this N."""
    source, components = acquisitions[0].source, acquisitions[0].schedule.components
    folders = [acquisition.folder for acquisition in acquisitions]
    if any(acquisition.source != source for acquisition in acquisitions):
        raise InputError(f"virtual and measured data cannot be pooled: {', '.join(folders)}")
    distinct = without_copies(acquisitions)
    tallies = {acquisition.folder: acquisition.tally(cycles) for acquisition in distinct}
    parts = {each.folder: rows for each in distinct if len(rows := rows_of(each, cycles))}
    copies = [folder for folder in folders if folder not in tallies]
    settings = {"cycles": cycles, "acquisitions": list(tallies), "copies": copies}
    settings |= _totals(list(tallies.values()))

    if parts:
        check_shared_points(parts, limits.disagreement_limit)
        fit = fit_series(joined(list(parts.values())), components)
        check_fit(fit, parts, tallies, limits)
        fitted, valid, missing = fit.coefficients, repaired(fit.coefficients), shortfall(fit, limits)
        settings |= _figures(fit, parts) | {"repair": (change := repair_size(fitted, valid))}
        if change > LARGEST_REPAIR and not missing:
            raise InputError(
                f"{', '.join(parts)}: {WRONG_SCHEDULE}, or the run went wrong: at N = {cycles} the values "
                f"are far from any valid kernel, which would differ from them by {change:.2g}"
            )
    else:
        fitted = valid = np.ones((1, 1, 1))
        missing = "an echo and rows at other angles are needed"
        settings |= dict.fromkeys(["repair", "intensity_error"])

    if components == 1:
        fitted, valid = fitted[0, 0], valid[0, 0]
    progress = f"{settings['rows_acquired']:,} of {settings['rows_scheduled']:,} scheduled rows are acquired"
    incomplete = f"{progress}; {missing}" if missing else ""
    return FourierKernel(valid if repair else fitted, source, settings, fitted, incomplete)


def _totals(tallies: list[Tally]) -> dict[str, Any]:
    weights = [(tally.noise**-2, tally.rows_acquired) for tally in tallies if tally.noise]
    heights = [(tally.echo_height, tally.noise**-2) for tally in tallies if tally.noise and tally.echo_height]
    return {
        "rows_acquired": sum(tally.rows_acquired for tally in tallies),
        "rows_scheduled": sum(tally.rows_scheduled for tally in tallies),
        # The noise that, in every row, would give the pool the same total weight.
        "noise": _weighted_mean(weights) ** -0.5 if weights else None,
        "echo_height": _weighted_mean(heights) if heights else None,
    }


def _weighted_mean(pairs: list[Any]) -> float:
    values, weights = zip(*pairs, strict=True)
    return float(np.average(values, weights=weights))


def _figures(fit: SeriesFit, parts: dict[str, Rows]) -> dict[str, Any]:
    inner, _, outer = fit.coefficients.shape
    return {
        "highest_orders": {"m": inner - 1, "q": outer - 1},
        "predicted_error": fit.error,
        "intensity_error": fit.coefficient_error,
        "top_weight": fit.top_weight,
        "lowest_eigenvalue": float(eigenvalues(fit.coefficients)[-1]),
        "residual_over_noise": {
            folder: rms(fit.residuals(rows) / rows.errors) for folder, rows in parts.items()
        },
    }
