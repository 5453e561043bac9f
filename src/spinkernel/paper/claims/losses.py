"""Rules for the claims on hinge losses."""

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.paper.cases import REPAIRED, UNREPAIRED
from spinkernel.paper.claims.printed import reported_losses, reported_times
from spinkernel.paper.claims.verdicts import (
    CLEAR_SHARE,
    NOT_REPRODUCED,
    REPRODUCED,
    UNDETERMINED,
    Evidence,
    Finding,
    across_settings,
    capped_fits,
    lacking,
    on_draws,
)
from spinkernel.report.typesetting import listed

# The loss of a model that answers 0 everywhere.
USELESS_LOSS = 1.0
# The paper prints two digits.
ROUNDING = 0.005

VALUES_RULE = (
    f"A value of the paper is met if it lies within the range of our draws, give or take {ROUNDING}; all "
    f"losses above {USELESS_LOSS:g} count as one value. Reproduced if all are met at every C. A small enough "
    f"C raises any loss to {USELESS_LOSS:g}, so a value is out of reach only if it is below all our losses, "
    f"or above {USELESS_LOSS:g} while none of ours is. Not reproduced if a value is out of reach; otherwise "
    "not determined by the paper."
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
        where = f"{evidence.source.time_symbol} = {listed(times)}"
        return lacking(evidence.source, f"complete kernels of two components at {where}")
    paper = [reported[task][time] for task, time in zip(scores.task, scores.time, strict=True)]
    losses = scores.assign(ours=_comparable(scores.hinge_loss), paper=_comparable(paper))
    ranges = losses.groupby(["task", "time", "penalty"]).agg(
        low=("ours", "min"), high=("ours", "max"), paper=("paper", "first")
    )
    above_low = ranges.paper >= ranges.low - ROUNDING
    met = above_low & (ranges.paper <= ranges.high + ROUNDING)
    below_high = ranges.paper <= ranges.high.clip(lower=USELESS_LOSS)
    in_reach = above_low.groupby(["task", "time"]).any() & below_high.groupby(["task", "time"]).any()
    verdict = REPRODUCED if met.all() else UNDETERMINED if in_reach.all() else NOT_REPRODUCED
    counts = met.groupby("penalty").sum()
    result = (
        f"With C = {listed(counts.index)}, our draws meet {listed(counts)} of the {len(in_reach)} values. "
        f"Our losses run from {scores.hinge_loss.min():.2f} to {scores.hinge_loss.max():.2g}. "
        f"Values out of reach of any C: {(~in_reach).sum()}."
    )
    return on_draws(evidence, verdict, result + capped_fits(evidence))


def _comparable(losses: ArrayLike) -> np.ndarray:
    """How far a broken fit's loss has run away means nothing."""
    return np.where(np.greater(losses, USELESS_LOSS), 2 * USELESS_LOSS, losses)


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
