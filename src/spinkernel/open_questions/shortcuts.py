"""How good are the paper's two shortcuts: Trotter steps, and a pure state in place of the thermal one?

The thermal kernel narrows more slowly with τ than the pure one. To show how much of their difference is only
time scale, the study also finds the τ at which the thermal kernel is as wide.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from pandas import DataFrame

from spinkernel.hamiltonian import PERIOD_DEG
from spinkernel.kernels.series import FourierKernel, load_kernel
from spinkernel.open_questions.results import StudyResult, capped_note, value_range
from spinkernel.paper.claims.shapes import width_deg
from spinkernel.simulation.jobs import spin_kernel
from spinkernel.simulation.spin_system import SpinSystem

MATCHED = "matched"
"""The variant whose kernels are thermal, and as wide as the pure ones of the τ in their names."""
# Points along each component of the grid on which two kernels are compared.
_GRID_POINTS = {1: 180, 2: 24}
# The relative tolerance of the search, in how far the width has fallen from the period.
_TOLERANCE = 0.005
_MAX_ITERATIONS = 6
# The most that one iteration changes τ by. A small system's width stops falling, and then no τ matches.
_LARGEST_FACTOR = 1.5
_MATCHED_WITHIN_DEG = 1
_SUBJECTS = {"trotter": "The Trotter kernel", "thermal": "The thermal kernel", MATCHED: "That matched kernel"}


def matched_kernel(pure: FourierKernel, thermal: SpinSystem) -> FourierKernel:
    """Find the thermal kernel of one component that has the width of a pure kernel.

    The width is the area under k. The secant method solves log(Δw(τ) / Δw_pure) = 0 in log τ, where Δw is the
    period less the width. If no τ matches, the nearest kernel that was tried is returned.
    """
    wanted = PERIOD_DEG - width_deg(pure)
    # At short times the pure kernel of n spins falls n/4 times as fast in τ² as the thermal one.
    tau, slope = pure.settings["tau"] * math.sqrt(thermal.spins) / 2, 2.0
    tried: list[tuple[float, float, FourierKernel]] = []
    for _ in range(_MAX_ITERATIONS):
        kernel = spin_kernel(thermal, tau).series(1)
        fallen = PERIOD_DEG - width_deg(kernel)
        if min(fallen, wanted) <= 0 or abs(residual := math.log(fallen / wanted)) < _TOLERANCE:
            return kernel
        if tried:
            slope = (residual - tried[-1][1]) / math.log(tau / tried[-1][0])
        tried.append((tau, residual, kernel))
        if slope <= 0:
            break
        limit = math.log(_LARGEST_FACTOR)
        tau *= math.exp(min(max(-residual / slope, -limit), limit))
    return min(tried, key=lambda each: abs(each[1]))[2]


def shortcut_kernels(files: Mapping[str, Sequence[str]]) -> Iterator[tuple[dict[str, Any], FourierKernel]]:
    """Load the kernels of each variant, and yield them with their labels for `variant_scores`.

    The labels include the largest `deviation` from the file of the same name in the variant "exact", which
    is the pure state without Trotter steps.
    """
    exact = {Path(path).name: load_kernel(path) for path in files["exact"]}
    for variant, paths in files.items():
        for path in paths:
            kernel, reference = load_kernel(path), exact[Path(path).name]
            labels = {"variant": variant, "tau": reference.settings["tau"], "own_tau": kernel.settings["tau"]}
            labels |= {"step": kernel.settings["step"], "deviation": largest_deviation(kernel, reference)}
            yield labels, kernel


def largest_deviation(kernel: FourierKernel, reference: FourierKernel) -> float:
    """Return the largest difference in k between two kernels, on a grid over the whole period."""
    axis = np.linspace(0, np.pi, _GRID_POINTS[kernel.components], endpoint=False)
    x = np.array(list(product(axis, repeat=kernel.components)))
    return np.abs(kernel(x) - reference(x)).max()


def conclude(scores: DataFrame) -> StudyResult:
    """Tabulate how far each shortcut moves the kernel and its fits, from the rows of `variant_scores`."""
    held_out = held_out_scores(scores)
    kernels = scores.groupby(["components", "tau", "variant"])[["deviation", "width_deg", "own_tau"]].first()
    wide = kernels.unstack("variant")
    table = DataFrame(
        {
            **{
                f"{variant}_deviation": wide.deviation[variant] for variant in ("trotter", "thermal", MATCHED)
            },
            "matched_tau": wide.own_tau[MATCHED],
            "pure_width_deg": wide.width_deg.exact,
            "thermal_width_deg": wide.width_deg.thermal,
        }
    ).reset_index()
    in_1d = table[table.components == 1]
    answer = (
        f"Trotter steps change k by at most {table.trotter_deviation.max():.1g}, and the pure state differs "
        f"from the thermal one, which NMR measures, by up to {table.thermal_deviation.max():.2f}."
    )
    caveats = [
        f"In one component the two states differ by up to {in_1d.thermal_deviation.max():.2f} at the same τ, "
        f"and by {in_1d.matched_deviation.max():.2f} once the thermal kernel is given the time to become as "
        f"narrow. {_consequences(held_out, MATCHED)}"
    ]
    if (unmatched := (wide.width_deg[MATCHED] - wide.width_deg.exact).abs().max()) > _MATCHED_WITHIN_DEG:
        caveats.append(f"No τ makes it quite as narrow: the widths differ by up to {unmatched:.0f}°.")
    details = [
        f"The shortcuts are tested on the paper's own Hamiltonian, Eq. 14, at {scores.spins.iloc[0]} spins "
        f"and with Trotter steps of {scores.step.max():g}. The width is the area under k over one period. "
        f"It is {value_range(in_1d.pure_width_deg, '.0f')}° for the pure kernel, and "
        f"{value_range(in_1d.thermal_width_deg, '.0f')}° for the thermal one at the same τ. The matched "
        f"kernel is the thermal one at τ = {value_range(in_1d.matched_tau)}, where it is as wide.",
        " ".join(_consequences(held_out, variant) for variant in ("trotter", "thermal")),
        *capped_note(_at_main_setting(scores)),
    ]
    return StudyResult(
        "How good are the paper's shortcuts?",
        answer,
        table,
        "The largest difference in k from the pure, exactly evolved kernel, and the widths. The matched "
        "kernel is the thermal one at the τ that makes it as narrow as the pure one.",
        "(a) The largest difference in k from the pure, exactly evolved kernel. (b) The width of the kernel "
        "of one component. (c) The median held-out error of the paper's regression.",
        details,
        caveats,
    )


def held_out_scores(scores: DataFrame) -> DataFrame:
    """Return the median held-out scores, with a column for each variant and a row for each task and τ."""
    fits = _at_main_setting(scores).groupby(["components", "task", "tau", "variant"])
    return fits.held_out.median().unstack("variant")


def _at_main_setting(scores: DataFrame) -> DataFrame:
    """Select the fits at the default minimum λ or the default C, which each task lists first."""
    return scores[scores.setting == scores.groupby("task").setting.transform("first")]


def _consequences(held_out: DataFrame, variant: str) -> str:
    """Say how a variant changes the held-out scores from those of the pure, exactly evolved kernel."""
    in_1d, in_2d = held_out.loc[1], held_out.loc[2]
    ratios = [float(f"{ratio:.2g}") for ratio in in_1d[variant] / in_1d.exact]
    gains = 100 * (in_2d[variant] - in_2d.exact).dropna()
    accuracy = (
        f", and changes the held-out accuracy by {value_range(gains, '+.1f')} points" if len(gains) else ""
    )
    return (
        f"{_SUBJECTS[variant]} has {value_range(ratios, ',g')} times the "
        f"held-out regression error of the pure, exact one{accuracy}."
    )
