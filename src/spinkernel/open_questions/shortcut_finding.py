"""Study 3: how good are the paper's shortcuts, Trotter steps and the pure state?"""

from pandas import DataFrame

from spinkernel.open_questions.conclusion import Conclusion, capped_note, extent

# What two kernels may differ by and still count as one: the accuracy of the thermal estimate.
TOLERANCE = 0.005


def conclude(trials: DataFrame) -> Conclusion:
    main = trials[trials.setting == trials.groupby("task").setting.transform("first")]
    medians = main.groupby(["components", "task", "tau", "variant"])[
        ["deviation", "width_deg", "held_out"]
    ].median()
    wide = medians.unstack("variant")
    table = DataFrame(
        {
            "trotter_deviation": wide.deviation.trotter,
            "thermal_deviation": wide.deviation.thermal,
            "pure_width_deg": wide.width_deg.exact,
            "thermal_width_deg": wide.width_deg.thermal,
            **{f"held_out_{variant}": wide.held_out[variant] for variant in ("trotter", "exact", "thermal")},
        }
    ).reset_index()
    lines, planes = (table[table.components == components] for components in (1, 2))
    spins, step = trials.spins.iloc[0], trials.step.max()
    paragraphs = [
        f"At {spins} spins, Trotter steps of {step:g} {_verdict(table.trotter_deviation.max())} exact "
        f"evolution. {_consequences(lines, planes, 'trotter', 'The Trotter kernel')}",
        f"The pure state and Eq. 11 {_verdict(table.thermal_deviation.max())} each other. The pure kernel's "
        f"width is {extent(lines.pure_width_deg, '.0f')}°, and the thermal kernel's "
        f"{extent(lines.thermal_width_deg, '.0f')}°. "
        + _consequences(lines, planes, "thermal", "The thermal kernel"),
        *capped_note(main),
    ]
    caption = (
        "The largest difference in k from the pure, exactly evolved kernel; the area under k over one "
        "period; and the median held-out score of the paper's fits: the mean squared error for sin and sinc, "
        "else the accuracy."
    )
    return Conclusion(
        "How good are the paper's shortcuts?",
        paragraphs,
        table,
        caption,
        "(a) The largest difference in k from the pure, exactly evolved kernel. (b) The width of the kernel "
        "of one component. (c) The median held-out error of the paper's regression.",
    )


def _verdict(deviation: float) -> str:
    if deviation <= TOLERANCE:
        return f"agree within {deviation:.1g} in k with"
    return f"differ by up to {deviation:.2g} in k from"


def _consequences(lines: DataFrame, planes: DataFrame, variant: str, subject: str) -> str:
    ratios = [float(f"{ratio:.2g}") for ratio in lines[f"held_out_{variant}"] / lines.held_out_exact]
    gains = 100 * (planes[f"held_out_{variant}"] - planes.held_out_exact)
    return (
        f"{subject} has {extent(ratios, ',g')} times the held-out regression error of the pure, exact one, "
        f"and changes the held-out accuracy by {extent(gains, '+.1f')} points."
    )
