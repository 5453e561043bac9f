"""Trends with the evolution time, counted draw by draw at each value of the setting that the paper omits."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pandas import DataFrame, Series

from spinkernel.kernels.identity import Source
from spinkernel.paper.claims.printed import loss_table_name, reported_losses
from spinkernel.paper.claims.verdicts import (
    CLEAR_SHARE,
    LEAST_DRAWS,
    Evidence,
    EvidenceCell,
    EvidenceTable,
    Judgement,
    verdict_across_settings,
    with_caveats,
    without_evidence,
)
from spinkernel.paper.kernel_entries import usable
from spinkernel.paper.score_files import SPREAD_QUANTILES
from spinkernel.report.typesetting import joined, listed, number, two_decimals


@dataclass(frozen=True)
class Measure:
    """A score whose trend is judged."""

    name: str
    column: str
    """Its column in the table of scores."""
    setting: str
    """The column of the setting that the paper omits."""
    setting_name: str
    decimals: int
    """Values that agree to this many are tied, so that a solver's tolerance makes no trend."""


ERROR = Measure("error", "error", "floor", "minimum λ", 20)
HELD_OUT_ERROR = Measure("held-out error", "held_out_error", "floor", "minimum λ", 20)
HINGE_LOSS = Measure("hinge loss", "hinge_loss", "penalty", "C", 2)
ACCURACY = Measure("held-out accuracy", "held_out_accuracy", "penalty", "C", 6)
MEASURES = {"regression": (ERROR, HELD_OUT_ERROR), "classification": (HINGE_LOSS, ACCURACY)}

NO_TREND = "shows no trend"

_COUNTING = (
    "A draw falls if its values have a negative rank correlation with time and end below where they began, "
    f"and rises in the opposite case. There must be {LEAST_DRAWS} draws or more. "
)
_COMBINING = (
    "Reproduced if that holds for both tasks at every {0}, and not determined by the paper if at only some. "
    "Otherwise partly reproduced if it holds for one task at each, and else not reproduced."
)
FALL_RULE = f"{_COUNTING}The error falls if {CLEAR_SHARE:.0%} of them do. {_COMBINING.format('minimum λ')}"
NO_TREND_RULE = (
    f"{_COUNTING}There is no trend if under {CLEAR_SHARE:.0%} of them fall and under {CLEAR_SHARE:.0%} rise. "
    f"Hinge losses are rounded to {HINGE_LOSS.decimals} decimals first. {_COMBINING.format('value of C')}"
)


def count_trends(scores: DataFrame, measure: Measure) -> list[dict[str, Any]]:
    """Count the draws in which a score falls, and those in which it rises, with the evolution time.

    A draw falls if Spearman's rank correlation of its score with time is negative, and its last score is
    below its first.

    Args:
        scores: a row for each fit, as in the files of `results/fits/`.
        measure: the score to look at.

    Returns:
        A row for each source, task, processing and value of the measure's setting, in the order of `scores`.
        It also has the median and the spread over the draws at the first and the last time.
    """
    rows = []
    groups = scores.groupby(["source", "task", "processing", measure.setting], sort=False)
    for (source, task, processing, setting), group in groups:
        table = group.pivot(index="seed", columns="time", values=measure.column)
        rounded = table.round(measure.decimals)
        correlation = rounded.T.reset_index().corr("spearman")["time"].drop("time").to_numpy()
        change = (rounded.iloc[:, -1] - rounded.iloc[:, 0]).to_numpy()
        row = {"source": source, "task": task, "processing": processing, "measure": measure.column}
        row |= {"setting": measure.setting_name, "value": setting, "draws": len(table)}
        row |= {"falling": np.sum((correlation < 0) & (change < 0))}
        row |= {"rising": np.sum((correlation > 0) & (change > 0))}
        for end, time in (("first", table.columns[0]), ("last", table.columns[-1])):
            median, low, high = np.quantile(table[time], [0.5, *SPREAD_QUANTILES])
            row |= {f"{end}_time": time, f"{end}_median": median, f"{end}_low": low, f"{end}_high": high}
        rows.append(row)
    return rows


def clear_trends(counts: DataFrame) -> tuple[Series, Series]:
    """Return which rows of `count_trends` fall in at least `CLEAR_SHARE` of the draws, and which rise."""
    enough = CLEAR_SHARE * counts.draws
    return counts.falling >= enough, counts.rising >= enough


def judge_trend(evidence: Evidence, measure: Measure, *, expect_fall: bool) -> Judgement:
    """Judge that a score falls with time (`FALL_RULE`), or else that it has no trend (`NO_TREND_RULE`)."""
    symbol = evidence.source.time_symbol
    if len(usable(evidence.entries)) < 2:
        return without_evidence(evidence.source, f"complete kernels at two values of {symbol}")
    counts = DataFrame(count_trends(evidence.judged_scores, measure))
    falls, rises = clear_trends(counts)
    counts["outcome"] = np.select([falls, rises], ["falls", "rises"], NO_TREND)
    counts["holds"] = falls if expect_fall else ~falls & ~rises
    verdict = verdict_across_settings(counts.pivot(index="value", columns="task", values="holds"))
    counts = counts.sort_values("value", kind="stable")
    remark = papers_own_trends(evidence.source) if measure is HINGE_LOSS else ""
    judgement = Judgement(verdict, _sentence(counts, measure), _table(counts, measure, symbol), remark=remark)
    return with_caveats(evidence, judgement)


def papers_own_trends(source: Source) -> str:
    """Apply our rule to the hinge losses that the paper prints, as one draw, and word the outcome."""
    printed = DataFrame(
        {"task": task, "time": time, "hinge_loss": loss}
        for task, losses in reported_losses(source).items()
        for time, loss in losses.items()
    ).assign(source=source, processing="", penalty=0, seed=0)
    rows = count_trends(printed, HINGE_LOSS)
    outcomes = [
        f"{'falls' if row['falling'] else 'rises' if row['rising'] else NO_TREND} for {row['task']} "
        f"({number(row['first_median'])} to {number(row['last_median'])})"
        for row in rows
    ]
    return (
        f"By our rule, the loss in the paper's own {loss_table_name(source)} {joined(outcomes)}. "
        "That is one draw, too few to show a trend or to rule one out."
    )


def _sentence(counts: DataFrame, measure: Measure) -> str:
    """Word the outcomes of all tasks as one sentence. Tasks with the same outcomes share a clause."""
    tasks: dict[str, list[str]] = {}
    for task, rows in counts.groupby("task", sort=False):
        tasks.setdefault(_clause(rows, measure.setting_name), []).append(str(task))
    clauses = [clause.format(joined(names)) for clause, names in tasks.items()]
    return f"The {measure.name} {', and '.join(clauses)}."


def _clause(rows: DataFrame, setting: str) -> str:
    """Word one task's outcomes at all values of the setting, with `{}` in place of the task's name."""
    clear = rows[rows.outcome != NO_TREND]
    if clear.empty:
        return f"{NO_TREND} for {{}} at any {setting}"
    outcomes = dict(list(clear.groupby("outcome").value))
    if len(outcomes) > 1:
        falls, rises = listed(outcomes["falls"]), listed(outcomes["rises"])
        return f"falls for {{}} at {setting} = {falls} but rises at {rises}"
    where = f"at every {setting}" if len(clear) == len(rows) else f"only at {setting} = {listed(clear.value)}"
    return f"{clear.outcome.iloc[0]} for {{}} {where}"


def _table(counts: DataFrame, measure: Measure, symbol: str) -> EvidenceTable:
    """Tabulate the counts, with a row for each value of the setting and a column for each task."""
    first = counts.iloc[0]
    rows = [
        [EvidenceCell(number(tasks.value.iloc[0], 6)), *(_cell(row, measure) for row in tasks.itertuples())]
        for _, tasks in counts.groupby("value")
    ]
    caption = (
        f"Counts of draws, and the median {measure.name} at {symbol} = "
        f"{number(first.first_time, 6)} and at {number(first.last_time, 6)}."
    )
    return EvidenceTable(caption, [measure.setting_name, *counts.task.unique()], rows)


def _cell(row: Any, measure: Measure) -> EvidenceCell:
    """Show one row of the counts, with the median score at the first and the last time beneath it."""
    tally = {
        "falls": f"falls in {row.falling} of {row.draws}",
        "rises": f"rises in {row.rising} of {row.draws}",
    }
    ends = row.first_median, row.last_median
    medians = map(number if measure.setting == "floor" else two_decimals, ends)
    text = tally.get(row.outcome, f"{row.falling} fall, {row.rising} rise")
    return EvidenceCell(text, " → ".join(medians), against=not row.holds)
