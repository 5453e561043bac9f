"""Do the paper's trends survive other couplings and other numbers of spins?"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pandas import DataFrame

from spinkernel.kernels.identity import Source
from spinkernel.kernels.series import FourierKernel, load_kernel
from spinkernel.open_questions.results import StudyResult, capped_note
from spinkernel.paper.claims.printed import TASKS
from spinkernel.paper.claims.trends import (
    ERROR,
    HELD_OUT_ERROR,
    HINGE_LOSS,
    Measure,
    clear_trends,
    count_trends,
)
from spinkernel.paper.claims.verdicts import CLEAR_SHARE, LEAST_DRAWS
from spinkernel.report.typesetting import joined, listed

# For each claim: the tasks that it concerns, the column of the scores, and the report's measure.
_FITTED = {
    "the error falls": (TASKS["regression"], "loss", ERROR),
    "the held-out error falls": (TASKS["regression"], "held_out", HELD_OUT_ERROR),
    "the circles' hinge loss has no trend": (("circles",), "loss", HINGE_LOSS),
    "the moons' hinge loss has no trend": (("moons",), "loss", HINGE_LOSS),
}


def system_kernels(paths: Iterable[str]) -> Iterator[tuple[dict[str, Any], FourierKernel]]:
    """Load kernels from folders such as `spins20_seed1`, and yield them with labels for `variant_scores`."""
    for path in paths:
        kernel, seed = load_kernel(path), Path(path).parent.name.rpartition("_seed")[2]
        yield {"coupling_seed": int(seed), "tau": kernel.settings["tau"]}, kernel


def conclude(scores: DataFrame) -> StudyResult:
    """Count the spin systems in which each of the paper's trends holds, from the rows of `variant_scores`."""
    systems = DataFrame(
        {"spins": rows.spins.iloc[0]} | outcome
        for _, rows in scores.groupby(["spins", "coupling_seed"])
        for outcome in _outcomes(rows)
    )
    counts = systems.groupby(["trend", "setting", "spins"], sort=False).holds.agg(["sum", "size"])
    cells = (counts["sum"].astype(str) + " of " + counts["size"].astype(str)).unstack("spins", sort=False)
    table = cells.add_suffix("_spins").reset_index()
    draws = scores.seed.nunique()
    steady = systems.groupby("trend", sort=False).holds.all()
    answer = f"Of {len(steady)} claims about τ, {steady.sum()} hold for all couplings, sizes and settings"
    if not steady.all():
        answer += f"; it is not always true that {', or that '.join(steady.index[~steady])}"
    details = [
        f"A system is one of {scores.coupling_seed.nunique()} draws of the couplings, at "
        f"{listed(sorted(set(scores.spins)))} spins. "
        + " ".join(_sentence(str(trend), rows) for trend, rows in systems.groupby("trend", sort=False)),
        "The rules are those of the claims: the width must fall at every step in τ; an error must fall in "
        f"{CLEAR_SHARE:.0%} of the {draws} draws of the data, for both tasks; a loss has no trend if fewer "
        "than that fall and fewer rise."
        + f" Fewer than {LEAST_DRAWS} draws prove little."
        * (draws < LEAST_DRAWS),
        *capped_note(scores),
    ]
    return StudyResult(
        "Do the trends survive other couplings and other sizes?",
        f"{answer}.",
        table,
        "In how many draws of the couplings each trend with τ holds.",
        "A line for each draw of the couplings: the width of the kernel, and the median held-out error of "
        "the paper's regression at the default minimum λ.",
        details,
    )


def _outcomes(rows: DataFrame) -> Iterator[dict[str, Any]]:
    """Yield whether each trend holds for one spin system, at each minimum λ or each C."""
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
    """Judge one trend by the rule of the report's claims, for each minimum λ or each C.

    An error must fall with τ, and a hinge loss must neither fall nor rise, in every task of `fits`.
    """
    renamed = fits.rename(columns={"tau": "time", "setting": measure.setting, column: measure.column})
    counts = DataFrame(count_trends(renamed.assign(source=Source.SIMULATED, processing=""), measure))
    falls, rises = clear_trends(counts)
    holds = ~falls & ~rises if measure is HINGE_LOSS else falls
    return holds.groupby(counts.value).all().to_dict()


def _sentence(trend: str, rows: DataFrame) -> str:
    """Say in how many systems a trend holds, for each setting if the counts differ."""
    holds = rows.groupby("setting", sort=False).holds
    counts, systems = holds.sum(), holds.size().iloc[0]
    if counts.nunique() == 1:
        everywhere = ", at every setting" * (len(counts) > 1)
        return f"{trend.capitalize()} in {counts.iloc[0]} of {systems} systems{everywhere}."
    each = joined(f"{count} at {setting}" for setting, count in counts.items())
    return f"Of {systems} systems, {trend} in {each}."
