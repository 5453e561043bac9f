"""The figures of the classification: decision functions (Fig. 4), and scores against the penalty C."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from pandas import DataFrame

from spinkernel.figures.labels import (
    coloured,
    lack_summary,
    mark_decades,
    set_title,
    show_note,
    side_name,
    slot_handles,
)
from spinkernel.figures.plates import Plate
from spinkernel.figures.style import BLUE, GREY, PAGE_WIDTH, VERMILION
from spinkernel.paper.cases import UNREPAIRED, our_processing
from spinkernel.paper.datasets import CLASSIFICATION_TASKS, Points
from spinkernel.paper.slots import Slot, sides, usable

SIZE, ROW_HEIGHT = 1.3, 1.6
# Pale ends, so that the points stand out. The margin lies at ±1.
SHADES = LinearSegmentedColormap.from_list("decision", ["#74B3D8", "white", "#F0A774"])
SCALE = Normalize(-4, 4)


def plot_maps(
    slots: Sequence[Slot], training: Mapping[str, Points], maps: Mapping[str, np.ndarray], scores: DataFrame
) -> Plate:
    """`scores` are those of the maps' own penalty and draw."""
    both = sides(slots)
    rows = max(map(len, both))
    plate = Plate(PAGE_WIDTH, 1.05 + ROW_HEIGHT * rows)
    capped = scores.set_index(["source", "task", "time", "processing"]).capped.to_dict()
    for half, (letter, side) in enumerate(zip("ab", both, strict=True)):
        left = 0.5 + 3.55 * half
        plate.figure.text(left / plate.width, 1 - 0.17 / plate.height, f"({letter}) {side_name(side)}")
        for (row, slot), (column, task) in product(enumerate(side), enumerate(training)):
            axes = plate.axes(left + 1.52 * column, 0.42 + ROW_HEIGHT * row, SIZE, SIZE)
            set_title(axes, f"{task}, {slot.label}")
            if slot.lack:
                plate.show_lack(axes, slot, task=task)
            else:
                is_capped = capped[slot.source, task, slot.time, our_processing(slot)]
                _plot_map(plate, axes, slot, task, training[task], maps, is_capped)
            _label(axes, maps["x_deg"][-1], left=column == 0, bottom=row == len(side) - 1)
    bar = plate.axes(2.5, plate.height - 0.42, 2.2, 0.08)
    plate.figure.colorbar(ScalarMappable(SCALE, SHADES), bar, orientation="horizontal", extend="both")
    bar.set_xlabel("decision function", labelpad=1)
    return plate


def _label(axes: Axes, reach_deg: float, *, left: bool, bottom: bool) -> None:
    ticks = MaxNLocator(3, steps=[1, 2, 3, 4, 5, 10], symmetric=True).tick_values(-reach_deg, reach_deg)
    axes.set(xticks=ticks, yticks=ticks)
    axes.set(xlim=(-reach_deg, reach_deg), ylim=(-reach_deg, reach_deg))
    axes.tick_params(labelleft=left, labelbottom=bottom)
    axes.set_ylabel("x₂ (degrees)" if left else "", labelpad=1)
    axes.set_xlabel("x₁ (degrees)" if bottom else "", labelpad=2)


def _plot_map(
    plate: Plate,
    axes: Axes,
    slot: Slot,
    task: str,
    points: Points,
    maps: Mapping[str, np.ndarray],
    capped: bool,
) -> None:
    x_deg, decision = maps["x_deg"], maps[f"{task}_{slot.name}"]
    edge = x_deg[-1] + (x_deg[1] - x_deg[0]) / 2
    extent = (-edge, edge, -edge, edge)
    axes.imshow(decision, SHADES, SCALE, origin="lower", extent=extent, interpolation="bilinear")
    axes.contour(x_deg, x_deg, decision, [0], colors="black", linewidths=0.6)
    points_deg = np.degrees(points.x)
    for label, colour, marker in ((-1, BLUE, "o"), (1, VERMILION, "^")):
        axes.plot(*points_deg[points.y == label].T, marker, color=colour, markersize=2, markeredgewidth=0.4)
    if capped:
        axes.text(0.03, 0.03, "capped fit", transform=axes.transAxes, fontsize=6.5)
    plate.record(
        slot,
        task=task,
        series="capped decision" if capped else "decision",
        x1_deg=x_deg.round(6),
        x2_deg=x_deg.round(6)[:, None],
        value=decision.round(6),
    )
    plate.record(
        slot, task=task, series="class", x1_deg=points_deg[:, 0], x2_deg=points_deg[:, 1], value=points.y
    )


MEASURES = {"hinge_loss": "training hinge loss", "held_out_accuracy": "held-out accuracy"}


def plot_sweep(slots: Sequence[Slot], scores: DataFrame) -> Plate:
    """Medians over the draws. Dashed lines are unrepaired kernels, and crosses mark capped fits."""
    plate = Plate(PAGE_WIDTH, 4.2 + 0.15 * max(map(len, sides(slots))))
    summary = scores.groupby(["source", "task", "time", "processing", "penalty"], as_index=False).agg(
        **{measure: (measure, "median") for measure in MEASURES}, capped_draws=("capped", "sum")
    )
    for (half, side), (column, task) in product(enumerate(sides(slots)), enumerate(CLASSIFICATION_TASKS)):
        rows = summary[(summary.source == side[0].source) & (summary.task == task)]
        for slot in side:
            if slot.lack:
                plate.record(slot, task=task, status=slot.lack)
            else:
                plate.record(slot, **rows[rows.time == slot.time].drop(columns=["source", "time"]))
        for row, measure in enumerate(MEASURES):
            axes = plate.axes(0.55 + 3.45 * half + 1.5 * column, 0.45 + 1.6 * row, 1.38, 1.45)
            _plot_panel(axes, side, rows, measure, leftmost=column == 0)
            set_title(axes, "" if row else f"{side[0].source}: {task}")
    for half, side in enumerate(sides(slots)):
        corner = ((0.5 + 3.45 * half) / plate.width, 1 - 3.9 / plate.height)
        plate.figure.legend(
            handles=slot_handles(side),
            title=side[0].identity.sample,
            alignment="left",
            loc="upper left",
            bbox_to_anchor=corner,
        )
    handles = [
        Line2D([], [], color=GREY, linestyle="--", label="before the repair"),
        Line2D([], [], color="black", linestyle="", marker="x", label="some fits capped"),
    ]
    plate.figure.legend(handles=handles, loc="upper center", ncols=2)
    return plate


def _plot_panel(axes: Axes, slots: Sequence[Slot], rows: DataFrame, measure: str, *, leftmost: bool) -> None:
    if not usable(slots):
        show_note(axes, lack_summary(slots))
        return
    for slot, colour in coloured(slots):
        for processing, line in rows[rows.time == slot.time].groupby("processing"):
            # A loss above 1 is a fit that broke down, and would flatten every other line.
            values, capped = line[measure].clip(upper=1), line.capped_draws > 0
            look = "o--" if processing == UNREPAIRED else "o-"
            axes.plot(line.penalty, values, look, color=colour, markersize=2, linewidth=0.9)
            axes.plot(line.penalty[capped], values[capped], "kx", markersize=4, markeredgewidth=0.6)
    is_loss = measure == "hinge_loss"
    axes.set(xscale="log", ylim=(-0.04, 1.04) if is_loss else (0.38, 1.025), xlabel="" if is_loss else "C")
    axes.set_ylabel(MEASURES[measure] if leftmost else "")
    axes.tick_params(labelleft=leftmost, labelbottom=not is_loss)
    mark_decades(axes.xaxis)
