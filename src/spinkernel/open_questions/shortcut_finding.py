"""How good are the paper's shortcuts, Trotter steps and the pure state?"""

from pandas import DataFrame

from spinkernel.open_questions.conclusion import Conclusion, capped_note, extent
from spinkernel.open_questions.variants import MATCHED

_MATCHED_WITHIN_DEG = 1
_SUBJECTS = {"trotter": "The Trotter kernel", "thermal": "The thermal kernel", MATCHED: "That matched kernel"}


def conclude(trials: DataFrame) -> Conclusion:
    scores = held_out_scores(trials)
    kernels = trials.groupby(["components", "tau", "variant"])[["deviation", "width_deg", "own_tau"]].first()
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
    lines = table[table.components == 1]
    finding = (
        f"Trotter steps change k by at most {table.trotter_deviation.max():.1g}, and the pure state differs "
        f"from the thermal one, which NMR measures, by up to {table.thermal_deviation.max():.2f}."
    )
    caveats = [
        f"In one component the two states differ by up to {lines.thermal_deviation.max():.2f} at the same τ, "
        f"and by {lines.matched_deviation.max():.2f} once the thermal kernel is given the time to become as "
        f"narrow. {_consequences(scores, MATCHED)}"
    ]
    if (unmatched := (wide.width_deg[MATCHED] - wide.width_deg.exact).abs().max()) > _MATCHED_WITHIN_DEG:
        caveats.append(f"No τ makes it quite as narrow: the widths differ by up to {unmatched:.0f}°.")
    details = [
        f"The shortcuts are tested on the paper's own Hamiltonian, Eq. 14, at {trials.spins.iloc[0]} spins "
        f"and with Trotter steps of {trials.step.max():g}. The width is the area under k over one period. "
        f"It is {extent(lines.pure_width_deg, '.0f')}° for the pure kernel, and "
        f"{extent(lines.thermal_width_deg, '.0f')}° for the thermal one at the same τ. The matched kernel "
        f"is the thermal one at τ = {extent(lines.matched_tau)}, where it has the pure one's width.",
        " ".join(_consequences(scores, variant) for variant in ("trotter", "thermal")),
        *capped_note(_at_main_setting(trials)),
    ]
    return Conclusion(
        "How good are the paper's shortcuts?",
        finding,
        table,
        "The largest difference in k from the pure, exactly evolved kernel, and the widths. The matched "
        "kernel is the thermal one at the τ that makes it as narrow as the pure one.",
        "(a) The largest difference in k from the pure, exactly evolved kernel. (b) The width of the kernel "
        "of one component. (c) The median held-out error of the paper's regression.",
        details,
        caveats,
    )


def held_out_scores(trials: DataFrame) -> DataFrame:
    """The median of the paper's fits, with a column for each variant and a row for each task and τ."""
    fits = _at_main_setting(trials).groupby(["components", "task", "tau", "variant"])
    return fits.held_out.median().unstack("variant")


def _at_main_setting(trials: DataFrame) -> DataFrame:
    return trials[trials.setting == trials.groupby("task").setting.transform("first")]


def _consequences(held_out: DataFrame, variant: str) -> str:
    lines, planes = held_out.loc[1], held_out.loc[2]
    ratios = [float(f"{ratio:.2g}") for ratio in lines[variant] / lines.exact]
    gains = 100 * (planes[variant] - planes.exact).dropna()
    accuracy = f", and changes the held-out accuracy by {extent(gains, '+.1f')} points" if len(gains) else ""
    return (
        f"{_SUBJECTS[variant]} has {extent(ratios, ',g')} times the "
        f"held-out regression error of the pure, exact one{accuracy}."
    )
