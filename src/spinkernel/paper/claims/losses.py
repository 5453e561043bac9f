"""The hinge losses: our Tables 1 and 2, and the rules for the claims on the paper's values."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame

from spinkernel.paper.claims.printed import reported_losses, reported_times
from spinkernel.paper.claims.verdicts import (
    CLEAR_SHARE,
    NOT_REPRODUCED,
    REPRODUCED,
    UNDETERMINED,
    Evidence,
    EvidenceCell,
    EvidenceTable,
    Judgement,
    verdict_across_settings,
    with_caveats,
    without_evidence,
)
from spinkernel.paper.datasets import CLASSIFICATION_TASKS
from spinkernel.paper.grams import REPAIRED, UNREPAIRED, processings
from spinkernel.report.typesetting import listed, number, two_decimals

USELESS_LOSS = 1.0
"""The hinge loss of a model that answers 0 everywhere."""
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


def loss_table(evidence: Evidence, penalty: float) -> DataFrame:
    """Return our Table 1 or 2 at C = `penalty`, with a row for each task, kernel and processing.

    A row has the paper's loss, the first draw's loss and accuracy, and the range of the loss over all draws.
    """
    source = evidence.source
    groups = evidence.scores[evidence.scores.penalty == penalty].groupby(["task", "time", "processing"])
    numbers = ("hinge_loss", "held_out_accuracy", "least_of_draws", "most_of_draws", "capped_draws")
    rows = []
    for task, entry in product(CLASSIFICATION_TASKS, evidence.entries):
        for processing in processings(entry):
            row = {
                "source": source,
                "dataset": task,
                source.time_key: entry.time,
                "processing": processing,
                "paper": reported_losses(source).get(task, {}).get(entry.time),
                **dict.fromkeys(numbers),
                "status": entry.missing_reason,
            }
            if not entry.missing_reason:
                fits = groups.get_group((task, entry.time, processing))
                first = fits.loc[fits.seed.idxmin()]
                row |= {
                    "hinge_loss": first.hinge_loss,
                    "held_out_accuracy": first.held_out_accuracy,
                    "least_of_draws": fits.hinge_loss.min(),
                    "most_of_draws": fits.hinge_loss.max(),
                    "capped_draws": fits.capped.sum(),
                    "status": "capped" if first.capped else "converged",
                }
            rows.append(row)
    return DataFrame(rows)


def judge_values(evidence: Evidence) -> Judgement:
    """Judge whether our hinge losses are those that the paper prints, by `VALUES_RULE`."""
    times, reported = reported_times(evidence.source, "classification"), reported_losses(evidence.source)
    scores = evidence.judged_scores[evidence.judged_scores.time.isin(times)]
    if scores.empty:
        where = f"{evidence.source.time_symbol} = {listed(times)}"
        return without_evidence(evidence.source, f"complete kernels of two components at {where}")
    paper = [reported[task][time] for task, time in zip(scores.task, scores.time, strict=True)]
    losses = scores.assign(ours=_comparable(scores.hinge_loss), paper=_comparable(paper), printed=paper)
    ranges = losses.groupby(["task", "time", "penalty"]).agg(
        low=("ours", "min"), high=("ours", "max"), paper=("paper", "first")
    )
    # `met` holds for each task, time and C. `in_reach` holds for each task and time, at some C.
    above_low = ranges.paper >= ranges.low - ROUNDING
    met = above_low & (ranges.paper <= ranges.high + ROUNDING)
    below_high = ranges.paper <= ranges.high.clip(lower=USELESS_LOSS)
    in_reach = above_low.groupby(["task", "time"]).any() & below_high.groupby(["task", "time"]).any()
    verdict = REPRODUCED if met.all() else UNDETERMINED if in_reach.all() else NOT_REPRODUCED
    most_met, out_of_reach = met.groupby("penalty").sum().max(), (~in_reach).sum()
    result = {
        REPRODUCED: f"Our draws meet all {len(in_reach)} values, at every C.",
        UNDETERMINED: f"The losses depend on C, which the paper does not give, and our best C meets "
        f"{most_met} of the {len(in_reach)} values.",
        NOT_REPRODUCED: f"No C can give {out_of_reach} of the {len(in_reach)} values, and our best C "
        f"meets {most_met}.",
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
    return with_caveats(evidence, Judgement(verdict, result, table))


def _comparable(losses: ArrayLike) -> np.ndarray:
    """Give all losses above `USELESS_LOSS` one value, since the size of a broken fit's loss is arbitrary."""
    return np.where(np.greater(losses, USELESS_LOSS), 2 * USELESS_LOSS, losses)


def judge_breakdown(evidence: Evidence) -> Judgement:
    """Judge whether the fit of the moons breaks down at N = 1, by `BREAKDOWN_RULE`."""
    moons = evidence.scores[(evidence.scores.task == "moons") & (evidence.scores.time == 1)]
    if moons.empty:
        return without_evidence(evidence.source, "a complete kernel of two components at N = 1")
    broken = (moons.hinge_loss > USELESS_LOSS).groupby([moons.processing, moons.penalty]).sum()
    counts, fits = broken[UNREPAIRED], moons[moons.processing == UNREPAIRED]
    is_clear = counts >= CLEAR_SHARE * evidence.draws
    largest = f"the largest loss is {two_decimals(fits.hinge_loss.max())}"
    result = (
        f"The fit breaks down in up to {counts.max()} of {evidence.draws} draws, and {largest}."
        if counts.any()
        else f"The fit breaks down in no draw, and {largest}."
    )
    shown = [each for each in (UNREPAIRED, REPAIRED) if each in broken]
    rows = [
        [EvidenceCell(number(penalty, 6))]
        + [
            EvidenceCell(
                f"{broken[each, penalty]} of {evidence.draws}", against=each == UNREPAIRED and not clear
            )
            for each in shown
        ]
        for penalty, clear in is_clear.items()
    ]
    caption = f"Draws with a loss above {USELESS_LOSS:g}. The paper repaired no kernel."
    table = EvidenceTable(caption, ["C", *map(str.capitalize, shown)], rows)
    note = (
        f"The unrepaired Gram matrix has the median rank {fits['rank'].median():g} and least eigenvalue "
        f"{number(fits.least_eigenvalue.median())}."
    )
    return with_caveats(
        evidence, Judgement(verdict_across_settings(is_clear.to_frame()), result, table, [note])
    )
