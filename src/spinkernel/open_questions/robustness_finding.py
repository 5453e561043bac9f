"""Do the paper's trends survive other couplings and other numbers of spins?"""

from collections.abc import Iterator
from typing import Any

from pandas import DataFrame

from spinkernel.kernels.identity import Source
from spinkernel.open_questions.conclusion import Conclusion, capped_note
from spinkernel.paper.claims.trends import (
    ERROR,
    HELD_OUT_ERROR,
    HINGE_LOSS,
    Measure,
    clear_trends,
    count_trends,
)
from spinkernel.paper.claims.verdicts import CLEAR_SHARE, LEAST_DRAWS
from spinkernel.paper.datasets import REGRESSION_TASKS
from spinkernel.report.typesetting import joined, listed

_FITTED = {
    "the error falls": (REGRESSION_TASKS, "loss", ERROR),
    "the held-out error falls": (REGRESSION_TASKS, "held_out", HELD_OUT_ERROR),
    "the circles' hinge loss has no trend": (("circles",), "loss", HINGE_LOSS),
    "the moons' hinge loss has no trend": (("moons",), "loss", HINGE_LOSS),
}


def conclude(trials: DataFrame) -> Conclusion:
    systems = DataFrame(
        {"spins": rows.spins.iloc[0]} | outcome
        for _, rows in trials.groupby(["spins", "coupling_seed"])
        for outcome in _outcomes(rows)
    )
    counts = systems.groupby(["trend", "setting", "spins"], sort=False).holds.agg(["sum", "size"])
    cells = (counts["sum"].astype(str) + " of " + counts["size"].astype(str)).unstack("spins", sort=False)
    table = cells.add_suffix("_spins").reset_index()
    draws = trials.seed.nunique()
    steady = systems.groupby("trend", sort=False).holds.all()
    finding = f"Of {len(steady)} claims about τ, {steady.sum()} hold for all couplings, sizes and settings"
    if not steady.all():
        finding += f"; it is not always true that {', or that '.join(steady.index[~steady])}"
    details = [
        f"A system is one of {trials.coupling_seed.nunique()} draws of the couplings, at "
        f"{listed(sorted(set(trials.spins)))} spins. "
        + " ".join(_sentence(str(trend), rows) for trend, rows in systems.groupby("trend", sort=False)),
        "The rules are those of the claims: the width must fall at every step in τ; an error must fall in "
        f"{CLEAR_SHARE:.0%} of the {draws} draws of the data, for both tasks; a loss has no trend if fewer "
        "than that fall and fewer rise."
        + f" Fewer than {LEAST_DRAWS} draws prove little."
        * (draws < LEAST_DRAWS),
        *capped_note(trials),
    ]
    return Conclusion(
        "Do the trends survive other couplings and other sizes?",
        f"{finding}.",
        table,
        "In how many draws of the couplings each trend with τ holds.",
        "A line for each draw of the couplings: the width of the kernel, and the median held-out error of "
        "the paper's regression at the main floor of λ.",
        details,
    )


def _outcomes(rows: DataFrame) -> Iterator[dict[str, Any]]:
    widths = rows[rows.components == 1].groupby("tau").width_deg.first()
    # A size may have been simulated in 2-D alone.
    if len(steps := widths.round(6).diff().dropna()):
        yield {"trend": "the kernel sharpens", "setting": "", "holds": (steps < 0).all()}
    for trend, (tasks, column, measure) in _FITTED.items():
        fits = rows[rows.task.isin(tasks)]
        # One τ makes no trend.
        if fits.tau.nunique() > 1:
            for value, holds in _holds(fits, column, measure).items():
                yield {"trend": trend, "setting": f"{measure.setting_name} = {value:g}", "holds": holds}


def _holds(fits: DataFrame, column: str, measure: Measure) -> dict[float, bool]:
    scores = fits.rename(columns={"tau": "time", "setting": measure.setting, column: measure.column})
    counts = DataFrame(count_trends(scores.assign(source=Source.SIMULATED, processing=""), measure))
    falls, rises = clear_trends(counts)
    holds = ~falls & ~rises if measure is HINGE_LOSS else falls
    return holds.groupby(counts.value).all().to_dict()


def _sentence(trend: str, rows: DataFrame) -> str:
    holds = rows.groupby("setting", sort=False).holds
    counts, systems = holds.sum(), holds.size().iloc[0]
    if counts.nunique() == 1:
        everywhere = ", at every setting" * (len(counts) > 1)
        return f"{trend.capitalize()} in {counts.iloc[0]} of {systems} systems{everywhere}."
    each = joined(f"{count} at {setting}" for setting, count in counts.items())
    return f"Of {systems} systems, {trend} in {each}."
