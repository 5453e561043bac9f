"""Which τ is best for classification?"""

from collections.abc import Iterator
from typing import Any

from pandas import DataFrame

from spinkernel.learning.scores import mean_interval
from spinkernel.open_questions.conclusion import Conclusion, extent
from spinkernel.report.typesetting import joined


def conclude(trials: DataFrame) -> Conclusion:
    plain = trials[(trials.kernel == "plain") & (trials.noise == 0)]
    table = DataFrame(row for _, rows in plain.groupby("task") for row in _sweep_rows(rows))
    tasks = [rows for _, rows in table.groupby("task")]
    return Conclusion(
        "Which τ is best for classification?",
        f"With the paper's angles, {', and '.join(map(_advice, tasks))}.",
        table,
        "Held-out accuracy with C chosen by cross-validation, its 95 % interval over the draws, and that of "
        "the paper's hard margin, with the share of those fits that the iteration cap stopped.",
        "Held-out accuracy against τ. The band is the 95 % interval over the draws.",
        ["A τ is as good as the best unless its paired interval lies below it.", *map(_optimum, tasks)],
    )


def _sweep_rows(rows: DataFrame) -> Iterator[dict[str, Any]]:
    accuracy = rows.pivot(index="seed", columns="tau", values="tuned_accuracy")
    best = accuracy[accuracy.mean().idxmax()]
    for tau, at_tau in rows.groupby("tau"):
        mean, low, high = mean_interval(accuracy[tau])
        yield {
            "task": rows.task.iloc[0],
            "tau": tau,
            "accuracy": mean,
            "low": low,
            "high": high,
            "as_good_as_best": mean_interval(accuracy[tau] - best)[2] >= 0,
            **at_tau[["hard_margin_accuracy", "hard_margin_capped"]].mean(),
        }


def _advice(rows: DataFrame) -> str:
    task, good = rows.task.iloc[0], rows.tau[rows.as_good_as_best]
    if rows.as_good_as_best.all():
        return f"τ makes no clear difference for {task}"
    best = rows.loc[rows.accuracy.idxmax()]
    gain = 100 * (best.accuracy - rows.accuracy.min())
    return f"for {task} the best τ lie at {extent(good, 'g')}, {gain:.1f} points of accuracy above the worst"


def _optimum(rows: DataFrame) -> str:
    best, worst = rows.loc[rows.accuracy.idxmax()], rows.loc[rows.accuracy.idxmin()]
    edge = ", at the edge of the sweep" if best.tau in (rows.tau.min(), rows.tau.max()) else ""
    others = rows.tau[rows.as_good_as_best & (rows.tau != best.tau)]
    return (
        f"For {best.task} the best τ is {best.tau:g}{edge}, with an accuracy of {best.accuracy:.1%}, and the "
        f"worst is {worst.tau:g}, with {worst.accuracy:.1%}; as good as the best: "
        f"{joined(f'{tau:g}' for tau in others)}."
    )
