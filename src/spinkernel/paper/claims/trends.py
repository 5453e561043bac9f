"""Trends with the evolution time, counted draw by draw at each value of the setting that the paper omits."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pandas import DataFrame, Series

from spinkernel.paper.claims.verdicts import (
    CLEAR_SHARE,
    LEAST_DRAWS,
    Evidence,
    Finding,
    across_settings,
    capped_fits,
    lacking,
    on_draws,
)
from spinkernel.paper.score_files import SPREAD
from spinkernel.paper.slots import usable
from spinkernel.report.typesetting import listed


@dataclass(frozen=True)
class Measure:
    column: str
    setting: str
    """The column of the setting that the paper omits."""
    setting_name: str
    decimals: int
    """Values that agree to this many are tied, so that a solver's tolerance makes no trend."""


ERROR = Measure("error", "floor", "λ floor", 20)
HELD_OUT_ERROR = Measure("held_out_error", "floor", "λ floor", 20)
HINGE_LOSS = Measure("hinge_loss", "penalty", "C", 2)
ACCURACY = Measure("held_out_accuracy", "penalty", "C", 6)
MEASURES = {"regression": (ERROR, HELD_OUT_ERROR), "classification": (HINGE_LOSS, ACCURACY)}

_COUNTING = (
    "A draw falls if its values have a negative rank correlation with time and end below where they began, "
    f"and rises in the opposite case. There must be {LEAST_DRAWS} draws or more. "
)
_COMBINING = (
    "Reproduced if that holds for both tasks at every {0}, and not determined by the paper if at only some. "
    "Otherwise partly reproduced if it holds for one task at each, and else not reproduced."
)
FALL_RULE = f"{_COUNTING}The error falls if {CLEAR_SHARE:.0%} of them do. {_COMBINING.format('floor of λ')}"
NO_TREND_RULE = (
    f"{_COUNTING}There is no trend if under {CLEAR_SHARE:.0%} of them fall and under {CLEAR_SHARE:.0%} rise. "
    f"Hinge losses are rounded to {HINGE_LOSS.decimals} decimals first. {_COMBINING.format('value of C')}"
)


def count_trends(scores: DataFrame, measure: Measure) -> list[dict[str, Any]]:
    """A row for each task, processing and setting, in the order of the scores: the main setting first."""
    rows = []
    groups = scores.groupby(["source", "task", "processing", measure.setting], sort=False)
    for (source, task, processing, setting), group in groups:
        table = group.pivot(index="seed", columns="time", values=measure.column)
        values = table.round(measure.decimals)
        places = np.arange(values.shape[1]) - (values.shape[1] - 1) / 2
        correlation = values.rank(axis=1).to_numpy() @ places
        change = (values.iloc[:, -1] - values.iloc[:, 0]).to_numpy()
        row = {"source": source, "task": task, "processing": processing, "measure": measure.column}
        row |= {"setting": measure.setting_name, "value": setting, "draws": len(table)}
        row |= {"falling": np.sum((correlation < 0) & (change < 0))}
        row |= {"rising": np.sum((correlation > 0) & (change > 0))}
        for end, time in (("first", table.columns[0]), ("last", table.columns[-1])):
            median, low, high = np.quantile(table[time], [0.5, *SPREAD])
            row |= {f"{end}_time": time, f"{end}_median": median, f"{end}_low": low, f"{end}_high": high}
        rows.append(row)
    return rows


def clear_trends(counts: DataFrame) -> tuple[Series, Series]:
    """Which rows of `count_trends` fall in enough draws, and which rise."""
    enough = CLEAR_SHARE * counts.draws
    return counts.falling >= enough, counts.rising >= enough


def judge_trend(evidence: Evidence, measure: Measure, *, expect_fall: bool) -> Finding:
    """The paper expects either a fall or no trend at all."""
    symbol = evidence.source.time_symbol
    if len(usable(evidence.slots)) < 2:
        return lacking(evidence.source, f"complete kernels at two values of {symbol}")
    counts = DataFrame(count_trends(evidence.papers_scores, measure))
    falls, rises = clear_trends(counts)
    counts["outcome"] = np.select([falls, rises], ["falls", "rises"], "has no trend")
    counts["holds"] = falls if expect_fall else ~falls & ~rises
    verdict = across_settings(counts.pivot(index="value", columns="task", values="holds"))
    result = " ".join(_describe(rows, symbol) for _, rows in counts.groupby("task", sort=False))
    return on_draws(evidence, verdict, result + capped_fits(evidence))


def _describe(rows: DataFrame, symbol: str) -> str:
    """One task's outcomes, and its spread at the main setting."""
    main, outcomes = rows.iloc[0], []
    for outcome, alike in rows.sort_values("value").groupby("outcome", sort=False):
        tally = {
            "falls": f"{_span(alike.falling)} of {main.draws} draws",
            "rises": f"{_span(alike.rising)} of {main.draws} draws",
            "has no trend": f"{_span(alike.falling)} fall, {_span(alike.rising)} rise",
        }[outcome]
        outcomes.append(f"{outcome} at {main.setting} = {listed(alike.value)} ({tally})")
    first, last = (
        f"{main[f'{end}_median']:.2g} [{main[f'{end}_low']:.2g}, {main[f'{end}_high']:.2g}] "
        f"at {symbol} = {main[f'{end}_time']:g}"
        for end in ("first", "last")
    )
    return f"For {main.task} it {', and '.join(outcomes)}; at {main.value:g} it goes from {first} to {last}."


def _span(counts: Series) -> str:
    return " to ".join(map(str, sorted({counts.min(), counts.max()})))
