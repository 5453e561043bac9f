"""Rules for the claims on hinge losses."""

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.paper.cases import REPAIRED, UNREPAIRED
from spinkernel.paper.claims.judged import EvidenceCell, EvidenceTable
from spinkernel.paper.claims.printed import reported_losses, reported_times
from spinkernel.paper.claims.verdicts import (
    CLEAR_SHARE,
    NOT_REPRODUCED,
    REPRODUCED,
    UNDETERMINED,
    Evidence,
    Finding,
    across_settings,
    lacking,
    on_draws,
)
from spinkernel.report.typesetting import listed, number, two_decimals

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
    losses = scores.assign(ours=_comparable(scores.hinge_loss), paper=_comparable(paper), printed=paper)
    ranges = losses.groupby(["task", "time", "penalty"]).agg(
        low=("ours", "min"), high=("ours", "max"), paper=("paper", "first")
    )
    above_low = ranges.paper >= ranges.low - ROUNDING
    met = above_low & (ranges.paper <= ranges.high + ROUNDING)
    below_high = ranges.paper <= ranges.high.clip(lower=USELESS_LOSS)
    in_reach = above_low.groupby(["task", "time"]).any() & below_high.groupby(["task", "time"]).any()
    verdict = REPRODUCED if met.all() else UNDETERMINED if in_reach.all() else NOT_REPRODUCED
    most, beyond = met.groupby("penalty").sum().max(), (~in_reach).sum()
    result = {
        REPRODUCED: f"Our draws meet all {len(in_reach)} values, at every C.",
        UNDETERMINED: f"The losses depend on C, which the paper does not give, and our best C meets "
        f"{most} of the {len(in_reach)} values.",
        NOT_REPRODUCED: f"No C can give {beyond} of the {len(in_reach)} values, and our best C meets {most}.",
    }[verdict]
    rows = [
        [
            EvidenceCell(f"{task}, {evidence.source.time_symbol} = {number(time, 6)}"),
            EvidenceCell(number(fits.printed.iloc[0]), against=not in_reach[task, time]),
            EvidenceCell(f"{two_decimals(fits.hinge_loss.min())} to {two_decimals(fits.hinge_loss.max())}"),
            EvidenceCell(listed(met[task, time].index[met[task, time]])),
        ]
        for (task, time), fits in losses.groupby(["task", "time"])
    ]
    caption = f"Ours is the range over all draws at C = {listed(sorted(set(scores.penalty)))}."
    table = EvidenceTable(caption, ["Fit", "Paper", "Ours", "Met at C"], rows)
    return on_draws(evidence, Finding(verdict, result, table))


def _comparable(losses: ArrayLike) -> np.ndarray:
    """How far a broken fit's loss has run away means nothing."""
    return np.where(np.greater(losses, USELESS_LOSS), 2 * USELESS_LOSS, losses)


def judge_breakdown(evidence: Evidence) -> Finding:
    moons = evidence.scores[(evidence.scores.task == "moons") & (evidence.scores.time == 1)]
    if moons.empty:
        return lacking(evidence.source, "a complete kernel of two components at N = 1")
    broken = (moons.hinge_loss > USELESS_LOSS).groupby([moons.processing, moons.penalty]).sum()
    counts, fits = broken[UNREPAIRED], moons[moons.processing == UNREPAIRED]
    is_clear = counts >= CLEAR_SHARE * evidence.draws
    largest = f"the largest loss is {two_decimals(fits.hinge_loss.max())}"
    result = (
        f"The fit breaks down in up to {counts.max()} of {evidence.draws} draws, and {largest}."
        if counts.any()
        else f"The fit breaks down in no draw, and {largest}."
    )
    processings = [each for each in (UNREPAIRED, REPAIRED) if each in broken]
    rows = [
        [EvidenceCell(number(penalty, 6))]
        + [
            EvidenceCell(
                f"{broken[each, penalty]} of {evidence.draws}", against=each == UNREPAIRED and not clear
            )
            for each in processings
        ]
        for penalty, clear in is_clear.items()
    ]
    caption = f"Draws with a loss above {USELESS_LOSS:g}. The paper repaired no kernel."
    table = EvidenceTable(caption, ["C", *map(str.capitalize, processings)], rows)
    note = (
        f"The unrepaired Gram matrix has the median rank {fits['rank'].median():g} and least eigenvalue "
        f"{number(fits.least_eigenvalue.median())}."
    )
    return on_draws(evidence, Finding(across_settings(is_clear.to_frame()), result, table, [note]))
