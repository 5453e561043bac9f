"""Rules for the claims on hinge losses."""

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
from spinkernel.learning.grams import REPAIRED, UNREPAIRED
from spinkernel.learning.slots import time_symbol

# The loss of a model that answers 0 everywhere.
USELESS_LOSS = 1.0
# The paper prints two digits.
ROUNDING = 0.005

VALUES_RULE = (
    f"A value of the paper is met if it lies within the range of our draws, give or take {ROUNDING}; "
    f"losses above {USELESS_LOSS:g} count as {USELESS_LOSS:g}. Reproduced if all are met at every C; not "
    "reproduced if one lies outside all that the sweep of C gives; otherwise not determined by the paper."
)
BREAKDOWN_RULE = (
    f"A fit breaks down if its training loss is above {USELESS_LOSS:g}, the loss of a model that always "
    f"answers 0. Reproduced if {CLEAR_SHARE:.0%} of the draws do so with the unrepaired kernel at every C, "
    "not reproduced if at none; otherwise not determined by the paper. The rank cannot decide it: any short "
    "series gives a singular matrix, and most of those classify well."
)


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
    moons = evidence.scores[(evidence.scores.task == "moons") & (evidence.scores.time == 1)]
    if moons.empty:
        return lacking(evidence.source, "a complete kernel of two components at N = 1")
    broken = (moons.hinge_loss > USELESS_LOSS).groupby([moons.processing, moons.penalty]).sum()
    counts, fits = broken[UNREPAIRED], moons[moons.processing == UNREPAIRED]
    repaired = f"; with the kernel repaired, in {listed(broken[REPAIRED])}" if REPAIRED in broken else ""
    result = (
        f"With C = {listed(counts.index)}, the fit breaks down in {listed(counts)} of {evidence.draws} "
        f"draws{repaired}. The largest loss is {fits.hinge_loss.max():.2g}. The unrepaired Gram matrix has "
        f"the median rank {fits['rank'].median():g} and least eigenvalue "
        f"{fits.least_eigenvalue.median():.2g}."
    )
    return on_draws(evidence, across_settings((counts >= CLEAR_SHARE * evidence.draws).to_frame()), result)
