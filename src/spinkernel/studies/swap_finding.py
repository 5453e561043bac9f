"""Study 2, continued: does the swap symmetry explain the paper's failed moon fit?"""

from typing import Any

import numpy as np
from pandas import DataFrame

from spinkernel.own_data.scores import mean_interval
from spinkernel.studies.conclusion import Conclusion, joined


def conclude(trials: DataFrame) -> Conclusion:
    tested = trials[trials.tau == trials.tau[trials.noise > 0].iloc[0]]
    table = DataFrame(_swap_row(rows) for _, rows in tested.groupby(["task", "noise"]))
    caption = (
        "Held-out accuracy at a tuned C, with the points as in the paper, or at half size across or beside the "
        "mirror line. The gain is beside less across, with its 95 % interval. Noise is a share of the mean of "
        "1 − k. Breakdowns are those of the hard margin."
    )
    return Conclusion(
        "Does the swap symmetry explain the moon failure?",
        [_breakdown(table), _symmetry(trials.groupby("tau", as_index=False).first(), table)],
        table,
        caption,
        "(a) How well the kernel tells a point from its mirror image, and from any other point. "
        "(b) The accuracy gained by moving the points off the mirror line, with 95 % intervals.",
    )


def _swap_row(rows: DataFrame) -> dict[str, Any]:
    accuracy = rows.pivot(index="seed", columns="placement", values="tuned_accuracy")
    gain, low, high = mean_interval(accuracy.beside - accuracy.across)
    losses = rows.groupby("placement").hard_margin_hinge_loss
    return {
        **rows[["task", "tau", "noise"]].iloc[0],
        **{
            f"accuracy_{placement}": accuracy[placement].mean() for placement in ("paper", "across", "beside")
        },
        "gain": gain,
        "low": low,
        "high": high,
        "draws": len(accuracy),
        # A model that always answers 0 has the loss 1.
        **{f"breakdowns_{name}": (losses.get_group(name) > 1).sum() for name in ("paper", "beside")},
    }


def _symmetry(sweep: DataFrame, swap: DataFrame) -> str:
    first, second = sweep[["tau", "swapped_distance", "other_distance"]].to_numpy()[:2]
    _, swapped, other = np.log(second / first) / np.log(second[0] / first[0])
    gains = joined(
        f"{100 * row.gain:+.1f} points for {row.task} {'with' if row.noise else 'without'} noise"
        for row in swap.itertuples()
    )
    helped = swap[swap.low > 0]
    moons = helped[helped.task == "moons"]
    when = joined("with noise" if noise else "without noise" for noise in moons.noise)
    return (
        f"Between τ = {first[0]:g} and {second[0]:g}, 1 − k grows as τ to the power {swapped:.1f} for swapped "
        f"pairs, and {other:.1f} for others. At τ = {swap.tau.iloc[0]:g}, moving the points off the mirror line "
        f"changes the accuracy by {gains}. "
        + (
            f"So the symmetry does harm the moons, {when}."
            if len(moons)
            else "So no harm to the moons is shown."
        )
    )


def _breakdown(swap: DataFrame) -> str:
    clean, noisy = (row for _, row in swap[swap.task == "moons"].iterrows())
    circles = swap[swap.task == "circles"].iloc[-1]
    if 2 * clean.breakdowns_paper > clean.draws:
        alone = 2 * clean.breakdowns_beside <= clean.draws
        verdict = (
            "The symmetry can explain it" if alone else "The fit fails without noise or symmetry as well"
        )
    elif 2 * noisy.breakdowns_paper <= noisy.draws:
        verdict = "Neither the symmetry nor this much noise brings it about"
    elif 2 * noisy.breakdowns_beside > noisy.draws:
        verdict = "Noise explains it, and the symmetry is not needed"
    else:
        verdict = "It takes the symmetry and noise together"
    return (
        "The paper's failure was a breakdown: a hinge loss above 1 on the training points. With a hard margin, the "
        f"moon fit breaks down in {clean.breakdowns_paper} of {clean.draws} draws without noise. With unrepaired "
        f"noise it does in {noisy.breakdowns_paper}, and in {noisy.breakdowns_beside} off the mirror line; the "
        f"circle fit does in {circles.breakdowns_paper}. {verdict}."
    )
