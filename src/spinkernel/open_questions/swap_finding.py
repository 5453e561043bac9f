"""Does the swap symmetry explain the paper's failed moon fit?"""

from typing import Any

import numpy as np
from pandas import DataFrame

from spinkernel.learning.scores import mean_interval
from spinkernel.open_questions.conclusion import Conclusion
from spinkernel.paper.claims.losses import USELESS_LOSS
from spinkernel.report.typesetting import joined


def conclude(trials: DataFrame) -> Conclusion:
    tested = trials[trials.tau == trials.tau[trials.noise > 0].iloc[0]]
    table = DataFrame(_swap_row(rows) for _, rows in tested.groupby(["task", "noise"]))
    caption = (
        "Held-out accuracy at a tuned C. The sighted kernel has the added feature x₁ − x₂, and the blind one "
        "its absolute value. The gain is sighted less blind, with its 95 % interval. Noise is a share of the "
        "mean of 1 − k. Breakdowns are those of the hard margin."
    )
    return Conclusion(
        "Does the swap symmetry explain the moon failure?",
        f"{_cost(table)}; as for a fit that breaks down as the paper's did, {_cause(table)}.",
        table,
        caption,
        "(a) How well the kernel tells a point from its mirror image, and from any other point. "
        "(b) The accuracy that a kernel gains by telling mirror images apart, with 95 % intervals.",
        [_breakdowns(table), _symmetry(trials.groupby("tau", as_index=False).first(), table)],
    )


def _swap_row(rows: DataFrame) -> dict[str, Any]:
    accuracy = rows.pivot(index="seed", columns="kernel", values="tuned_accuracy")
    gain, low, high = mean_interval(accuracy.sighted - accuracy.blind)
    breakdowns = (rows.hard_margin_hinge_loss > USELESS_LOSS).groupby(rows.kernel).sum()
    return {
        **rows[["task", "tau", "noise"]].iloc[0],
        **{f"accuracy_{kernel}": accuracy[kernel].mean() for kernel in ("plain", "blind", "sighted")},
        "gain": gain,
        "low": low,
        "high": high,
        "draws": len(accuracy),
        **{f"breakdowns_{kernel}": breakdowns[kernel] for kernel in ("plain", "sighted")},
    }


def _symmetry(by_tau: DataFrame, table: DataFrame) -> str:
    first, second = by_tau[["tau", "swapped_distance", "other_distance"]].to_numpy()[:2]
    _, swapped, other = np.log(second / first) / np.log(second[0] / first[0])
    cases = [f"{row.task} {'with' if row.noise else 'without'} noise" for row in table.itertuples()]
    gains = joined(
        f"{100 * gain:+.1f} points for {case}" for gain, case in zip(table.gain, cases, strict=True)
    )
    return (
        f"Between τ = {first[0]:g} and {second[0]:g}, 1 − k grows as τ to the power {swapped:.1f} for "
        f"swapped pairs, and {other:.1f} for others. At τ = {table.tau.iloc[0]:g}, telling mirror images "
        f"apart changes the accuracy by {gains}."
    )


def _cost(table: DataFrame) -> str:
    clean = table[table.task == "moons"].iloc[0]
    cost = f"{100 * clean.gain:.0f} points of accuracy" if clean.low > 0 else "no clear accuracy"
    return f"At τ = {clean.tau:g}, confusing (x₁, x₂) with (x₂, x₁) costs the moons {cost}"


def _cause(table: DataFrame) -> str:
    clean, noisy = (row for _, row in table[table.task == "moons"].iterrows())
    if 2 * clean.breakdowns_plain > clean.draws:
        cured = 2 * clean.breakdowns_sighted <= clean.draws
        return "the symmetry can explain it" if cured else "it happens without noise or symmetry as well"
    if 2 * noisy.breakdowns_plain <= noisy.draws:
        return "neither the symmetry nor this much noise brings it about"
    if 2 * noisy.breakdowns_sighted > noisy.draws:
        return "noise can explain it, and the symmetry is not needed"
    return "it takes the symmetry and noise together"


def _breakdowns(table: DataFrame) -> str:
    clean, noisy = (row for _, row in table[table.task == "moons"].iterrows())
    circles = table[table.task == "circles"].iloc[-1]
    return (
        "The paper's failure was a breakdown: a hinge loss above 1 on the training points. With a hard "
        f"margin, the moon fit breaks down in {clean.breakdowns_plain} of {clean.draws} draws without noise. "
        f"With unrepaired noise it does in {noisy.breakdowns_plain}, and in {noisy.breakdowns_sighted} once "
        f"the kernel tells mirror images apart; the circle fit does in {circles.breakdowns_plain}."
    )
