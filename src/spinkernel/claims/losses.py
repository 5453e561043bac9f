"""Tables 1 and 2, and the rules for the claims on hinge losses."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from pandas import DataFrame

from spinkernel.claims.paper import reported_losses, reported_times
from spinkernel.claims.verdicts import (
    CLEAR_SHARE,
    NOT_REPRODUCED,
    REPRODUCED,
    UNDETERMINED,
    Evidence,
    Finding,
    across_settings,
    capped_fits,
    lacking,
    listed,
    on_draws,
)
from spinkernel.learning.datasets import CLASSIFICATION_TASKS
from spinkernel.learning.grams import REPAIRED, processings
from spinkernel.learning.slots import time_symbol

# The loss of a model that answers 0 everywhere.
USELESS_LOSS = 1.0
# The paper prints two digits.
ROUNDING = 0.005

VALUES_RULE = (
    f"A value of the paper is met if it lies within the range of our draws, give or take {ROUNDING}; losses above "
    f"{USELESS_LOSS:g} count as {USELESS_LOSS:g}. Reproduced if all are met at every C; not reproduced if one lies "
    "outside all that the sweep of C gives; otherwise not determined by the paper."
)
BREAKDOWN_RULE = (
    f"A fit breaks down if its training loss is above {USELESS_LOSS:g}, the loss of a model that always answers 0. "
    f"Reproduced if {CLEAR_SHARE:.0%} of the draws do so with the unrepaired kernel at every C, not reproduced if "
    "at none; otherwise not determined by the paper. Rank alone cannot decide it, as any short series is singular."
)


def loss_table(evidence: Evidence, penalty: float) -> DataFrame:
    """The first draw's loss beside the paper's, with the range over all draws."""
    names = [
        "source",
        "dataset",
        "time",
        "processing",
        "paper",
        "hinge_loss",
        "least_of_draws",
        "most_of_draws",
    ]
    table = DataFrame(_loss_rows(evidence, penalty), columns=[*names, "held_out_accuracy", "status"])
    return table.rename(columns={"time": "tau" if evidence.source == "simulated" else "N"})


def _loss_rows(evidence: Evidence, penalty: float) -> Iterator[dict[str, Any]]:
    source, scores = evidence.source, evidence.scores[evidence.scores.penalty == penalty]
    for task, slot in product(CLASSIFICATION_TASKS, evidence.slots):
        for processing in processings(source, task):
            row = {"source": source, "dataset": task, "time": slot.time, "processing": processing}
            row |= {"paper": reported_losses(source)[task].get(slot.time), "status": slot.lack}
            if not slot.lack:
                fits = scores[
                    (scores.task == task) & (scores.time == slot.time) & (scores.processing == processing)
                ]
                first = fits.loc[fits.seed.idxmin()]
                row |= {"hinge_loss": first.hinge_loss, "held_out_accuracy": first.held_out_accuracy}
                row |= {"least_of_draws": fits.hinge_loss.min(), "most_of_draws": fits.hinge_loss.max()}
                row |= {"status": "capped" if first.capped else "converged"}
            yield row


def judge_values(evidence: Evidence) -> Finding:
    times, reported = reported_times(evidence.source, "classification"), reported_losses(evidence.source)
    scores = evidence.papers_scores[evidence.papers_scores.time.isin(times)]
    if scores.empty:
        where = f"{time_symbol(evidence.source)} = {listed(times)}"
        return lacking(evidence.source, f"complete kernels of two components at {where}")
    paper = [reported[task][time] for task, time in zip(scores.task, scores.time, strict=True)]
    excess = scores.hinge_loss.clip(upper=USELESS_LOSS) - [min(value, USELESS_LOSS) for value in paper]

    def met(*settings: str) -> DataFrame:
        groups = excess.groupby([scores[key] for key in (*settings, "task", "time")])
        return (groups.min() <= ROUNDING) & (groups.max() >= -ROUNDING)

    at_each, in_reach = met("penalty"), met()
    verdict = REPRODUCED if at_each.all() else UNDETERMINED if in_reach.all() else NOT_REPRODUCED
    counts = at_each.groupby("penalty").sum()
    result = (
        f"With C = {listed(counts.index)}, our draws meet {listed(counts)} of {len(in_reach)} values. "
        f"The sweep as a whole spans {in_reach.sum()} of them."
    )
    return on_draws(evidence, verdict, result + capped_fits(evidence))


def judge_breakdown(evidence: Evidence) -> Finding:
    def moons(scores: DataFrame) -> DataFrame:
        return scores[(scores.task == "moons") & (scores.time == 1)]

    fits, repaired = (
        moons(evidence.papers_scores),
        moons(evidence.scores[evidence.scores.processing == REPAIRED]),
    )
    if fits.empty:
        return lacking(evidence.source, "a complete kernel of two components at N = 1")
    broken, broken_repaired = (
        (each.hinge_loss > USELESS_LOSS).groupby(each.penalty).sum() for each in (fits, repaired)
    )
    result = (
        f"With C = {listed(broken.index)}, the fit breaks down in {listed(broken)} of {evidence.draws} draws; "
        f"with the kernel repaired, in {listed(broken_repaired)}. The largest loss is {fits.hinge_loss.max():.2g}. "
        f"The unrepaired Gram matrix has the median rank {fits['rank'].median():g} "
        f"and least eigenvalue {fits.least_eigenvalue.median():.2g}."
    )
    return on_draws(evidence, across_settings((broken >= CLEAR_SHARE * evidence.draws).to_frame()), result)
