"""Fig. S1: a scan, and one cycle of it to scale."""

from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spinkernel.figures.style import BLUE, GREY, PAGE_WIDTH, VERMILION, new_figure
from spinkernel.files.spreadsheet import columns_of
from spinkernel.pulses.sequence import DIRECTIONS, Direction, Sequence, blocks

GAP_LABELS = {"half": "Δ/2", "short": "Δ", "long": "Δ′"}


class CycleEvent(NamedTuple):
    """A gap or a pulse of a cycle, as a row of the figure's table."""

    event: str
    start_us: float
    length_us: float
    phase_deg: int | None


def cycle_table(sequence: Sequence) -> dict[str, list]:
    """Return the columns of the figure's table: each gap and pulse of the cycles that it shows."""
    return columns_of(
        event._asdict() | {"direction": direction}
        for direction in _shown_directions(sequence)
        for event in _events(sequence, direction)
    )


def draw_sequence(sequence: Sequence) -> Figure:
    """Draw Fig. S1: the stages of a scan, and below them each kind of cycle to scale."""
    directions = _shown_directions(sequence)
    height = 1.25 + 1.45 * len(directions)
    figure = new_figure(PAGE_WIDTH, height, layout=None)
    # The lower edge of each panel below the top, and its height, in inches.
    panels = [(1.0, 0.75), (2.25, 0.9), (3.7, 0.9)][: 1 + len(directions)]
    scan, *cycles = (figure.add_axes((0.03, 1 - edge / height, 0.94, size / height)) for edge, size in panels)
    _draw_scan(scan, sequence)
    for axes, letter, direction in zip(cycles, "bc", directions, strict=False):
        name = f"One {direction} cycle" if sequence.dipolar_share else "One cycle"
        _draw_cycle(axes, sequence, direction, f"({letter}) {name}")
    return figure


def _shown_directions(sequence: Sequence) -> tuple[Direction, ...]:
    """Return the cycles to show. The backward one differs only if there is a dipolar share."""
    return DIRECTIONS if sequence.dipolar_share else DIRECTIONS[:1]


def _events(sequence: Sequence, direction: Direction) -> list[CycleEvent]:
    """List the gaps and pulses of one cycle, with their start times."""
    gaps, events, now = sequence.gaps_us(direction), [], 0.0
    for step in sequence.steps:
        events.append(CycleEvent(f"{step.gap} gap", round(now, 6), gaps[step.gap], None))
        now += gaps[step.gap]
        events.append(CycleEvent("pulse", round(now, 6), sequence.pulse_us, 180 * step.inverted))
        now += sequence.pulse_us
    return [*events, CycleEvent("half gap", round(now, 6), gaps["half"], None)]


def _draw_scan(axes: Axes, sequence: Sequence) -> None:
    """Draw the stages of a two-component scan as a row of labelled boxes."""
    z_filter = (f"z-filter\n{sequence.z_filter_us:g} µs", 1.0, "white")
    stages = [
        (f"recovery\n{sequence.recovery_s:g} s", 1.0, "white"),
        ("X X̄ or\nX X", 0.9, "#E0E0E0"),
        z_filter,
    ]
    for block in blocks(2):
        angle = "x" + "₁₂"[block.component - 1]
        phase, colour = (
            (f"{angle}′ + {block.shift_deg}°", "#F5E4ED") if block.shift_deg else (angle, "#CCECE3")
        )
        stages.append((f"N cycles\nat {phase}", 1.4, colour))
    stages += [z_filter, ("90°\nread", 0.7, "#E0E0E0"), ("±FID", 0.8, "white")]
    left = 0.0
    for label, width, colour in stages:
        axes.bar(left, 1, width, align="edge", color=colour, edgecolor=GREY, linewidth=0.6, clip_on=False)
        axes.text(left + width / 2, 0.5, label, ha="center", va="center")
        left += width
    axes.set(xlim=(0, left), ylim=(0, 1.05))
    axes.set_axis_off()
    axes.set_title("(a) One scan for a two-component input, not to scale", loc="left", pad=3)


def _draw_cycle(axes: Axes, sequence: Sequence, direction: Direction, name: str) -> None:
    """Draw one cycle's pulses on a time axis, under a title that starts with `name`."""
    for event, start, length, phase in _events(sequence, direction):
        middle = start + length / 2
        # The label of a gap needs this much of the axis.
        if phase is None and length > 0.025 * sequence.cycle_us:
            axes.text(
                middle, 0.35, GAP_LABELS[event.split()[0]], ha="center", va="center", color=GREY, fontsize=7
            )
        elif phase is not None:
            axes.bar(middle, 0.75, length, color=VERMILION if phase else BLUE)
            axes.text(middle, 0.8, "X̄" if phase else "X", ha="center", va="bottom")
    axes.set(xlim=(0, sequence.cycle_us), ylim=(0, 1.1), yticks=[], xlabel="Time (µs)")
    axes.spines[["left", "top", "right"]].set_visible(False)
    gaps = sequence.gaps_us(direction)
    title = (
        f"{name}: 90° pulses of {sequence.pulse_us:g} µs, Δ = {gaps['short']:g} µs, Δ′ = {gaps['long']:g} µs"
    )
    if sequence.dipolar_share:
        title += f", for a dipolar share of {sequence.dipolar_share:g}"
    axes.set_title(title, loc="left", pad=3)
