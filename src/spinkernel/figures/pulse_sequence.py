"""Fig. S1: a scan, and one cycle of it to scale."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spinkernel.figures.style import BLUE, GREY, PAGE_WIDTH, VERMILION, new_figure
from spinkernel.pulses.sequence import Sequence, blocks

GAP_LABELS = {"half": "Δ/2", "short": "Δ", "long": "Δ′"}


def cycle_table(sequence: Sequence) -> dict[str, list]:
    """Each gap and pulse of a cycle. A gap has no phase."""
    events: list[tuple[str, float, int | None]] = []
    for step in sequence.steps:
        events.append((f"{step.gap} gap", sequence.gaps_us[step.gap], None))
        events.append(("pulse", sequence.pulse_us, 180 * step.inverted))
    events.append(("half gap", sequence.gaps_us["half"], None))
    names, lengths, phases = map(list, zip(*events, strict=True))
    starts = [round(sum(lengths[:index]), 6) for index in range(len(events))]
    return {"event": names, "start_us": starts, "length_us": lengths, "phase_deg": phases}


def draw_sequence(sequence: Sequence) -> Figure:
    figure = new_figure(PAGE_WIDTH, 2.7, layout=None)
    scan, cycle = figure.add_axes((0.03, 0.62, 0.94, 0.28)), figure.add_axes((0.03, 0.16, 0.94, 0.33))
    _draw_scan(scan, sequence)
    _draw_cycle(cycle, sequence)
    return figure


def _draw_scan(axes: Axes, sequence: Sequence) -> None:
    stages = [(f"recovery\n{sequence.recovery_s:g} s", 1.0, "white")]
    for block in blocks(2):
        angle = "x" + "₁₂"[block.component - 1]
        phase, colour = (
            (f"{angle}′ + {block.shift_deg}°", "#F5E4ED") if block.shift_deg else (angle, "#CCECE3")
        )
        stages.append((f"N cycles\nat {phase}", 1.4, colour))
    stages += [
        (f"z-filter\n{sequence.z_filter_us:g} µs", 1.0, "white"),
        ("90°\nread", 0.6, "#E0E0E0"),
        ("FID", 0.9, "white"),
    ]
    left = 0.0
    for label, width, colour in stages:
        axes.bar(left, 1, width, align="edge", color=colour, edgecolor=GREY, linewidth=0.6, clip_on=False)
        axes.text(left + width / 2, 0.5, label, ha="center", va="center")
        left += width
    axes.set(xlim=(0, left), ylim=(0, 1.05))
    axes.set_axis_off()
    axes.set_title("(a) One scan for a two-component input, not to scale", loc="left", pad=3)


def _draw_cycle(axes: Axes, sequence: Sequence) -> None:
    for event, start, length, phase in zip(*cycle_table(sequence).values(), strict=True):
        middle = start + length / 2
        if phase is None:
            axes.text(
                middle, 0.35, GAP_LABELS[event.split()[0]], ha="center", va="center", color=GREY, fontsize=7
            )
        else:
            axes.bar(middle, 0.75, length, color=VERMILION if phase else BLUE)
            axes.text(middle, 0.8, "X̄" if phase else "X", ha="center", va="bottom")
    axes.set(xlim=(0, sequence.cycle_us), ylim=(0, 1.1), yticks=[], xlabel="Time (µs)")
    axes.spines[["left", "top", "right"]].set_visible(False)
    gaps = f"Δ = {sequence.gaps_us['short']:g} µs, Δ′ = {sequence.gaps_us['long']:g} µs"
    axes.set_title(f"(b) One cycle: 90° pulses of {sequence.pulse_us:g} µs, {gaps}", loc="left", pad=3)
