"""Does the swap symmetry explain the paper's failed moon fit?

At short τ the kernel hardly distinguishes (x₁, x₂) from (x₂, x₁). The test adds one linear feature to it:
x₁ − x₂, which breaks that symmetry (the *signed* kernel), or |x₁ − x₂|, which keeps it (*unsigned*). The
fits are those of `tau_sweep.sweep_scores`. A *breakdown* is a training hinge loss above 1 at a hard margin.
"""

from typing import Any

import numpy as np
from pandas import DataFrame

from spinkernel.learning.scores import mean_interval
from spinkernel.open_questions.results import StudyResult
from spinkernel.paper.claims.losses import USELESS_LOSS
from spinkernel.report.typesetting import joined


def conclude(scores: DataFrame) -> StudyResult:
    """Compare the signed and unsigned kernels, with and without noise, from the rows of `sweep_scores`."""
    # Only the τ of the swap test has fits with noise.
    tested = scores[scores.tau == scores.tau[scores.noise > 0].iloc[0]]
    table = DataFrame(_swap_row(rows) for _, rows in tested.groupby(["task", "noise"]))
    caption = (
        "Held-out accuracy at a tuned C. The signed kernel has the added feature x₁ − x₂, and the unsigned "
        "one its absolute value. The gain is signed minus unsigned, with its 95 % interval. Noise is a "
        "fraction of the mean of 1 − k. Breakdowns are those of the hard margin."
    )
    return StudyResult(
        "Does the swap symmetry explain the moon failure?",
        f"{_cost(table)}; as for a fit that breaks down as the paper's did, {_cause(table)}.",
        table,
        caption,
        "(a) How well the kernel tells a point from its mirror image, and from any other point. "
        "(b) The accuracy that a kernel gains by telling mirror images apart, with 95 % intervals.",
        [_breakdowns(table), _symmetry(scores.groupby("tau", as_index=False).first(), table)],
    )


def _swap_row(rows: DataFrame) -> dict[str, Any]:
    """Summarise one task at one noise level: its accuracies, the gain from the sign, its breakdowns."""
    accuracy = rows.pivot(index="seed", columns="kernel", values="tuned_accuracy")
    gain, low, high = mean_interval(accuracy.signed - accuracy.unsigned)
    breakdowns = (rows.hard_margin_hinge_loss > USELESS_LOSS).groupby(rows.kernel).sum()
    return {
        **rows[["task", "tau", "noise"]].iloc[0],
        **{f"accuracy_{kernel}": accuracy[kernel].mean() for kernel in ("plain", "unsigned", "signed")},
        "gain": gain,
        "low": low,
        "high": high,
        "draws": len(accuracy),
        **{f"breakdowns_{kernel}": breakdowns[kernel] for kernel in ("plain", "signed")},
    }


def _symmetry(by_tau: DataFrame, table: DataFrame) -> str:
    """Say with which power of τ swapped pairs separate, and what accuracy the sign gains."""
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
    """Say how much accuracy the symmetry costs the moons without noise."""
    clean = table[table.task == "moons"].iloc[0]
    cost = f"{100 * clean.gain:.0f} points of accuracy" if clean.low > 0 else "no clear accuracy"
    return f"At τ = {clean.tau:g}, confusing (x₁, x₂) with (x₂, x₁) costs the moons {cost}"


def _cause(table: DataFrame) -> str:
    """Name the cause of the moons' breakdown: the symmetry, noise, both or neither.

    A cause counts if most draws break down with it, and at most half do without it.
    """
    clean, noisy = (row for _, row in table[table.task == "moons"].iterrows())
    if 2 * clean.breakdowns_plain > clean.draws:
        cured = 2 * clean.breakdowns_signed <= clean.draws
        return "the symmetry can explain it" if cured else "it happens without noise or symmetry as well"
    if 2 * noisy.breakdowns_plain <= noisy.draws:
        return "neither the symmetry nor this much noise brings it about"
    if 2 * noisy.breakdowns_signed > noisy.draws:
        return "noise can explain it, and the symmetry is not needed"
    return "it takes the symmetry and noise together"


def _breakdowns(table: DataFrame) -> str:
    """Say how many draws break down with and without noise."""
    clean, noisy = (row for _, row in table[table.task == "moons"].iterrows())
    circles = table[table.task == "circles"].iloc[-1]
    return (
        "The paper's failure was a breakdown: a hinge loss above 1 on the training points. With a hard "
        f"margin, the moon fit breaks down in {clean.breakdowns_plain} of {clean.draws} draws without noise. "
        f"With noise it does in {noisy.breakdowns_plain}, and in {noisy.breakdowns_signed} once "
        f"the kernel tells mirror images apart; the circle fit does in {circles.breakdowns_plain}."
    )
