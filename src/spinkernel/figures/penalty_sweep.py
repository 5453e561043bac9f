"""How classification depends on the SVM's penalty C, which the paper does not give."""

from collections.abc import Sequence
from itertools import product

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from pandas import DataFrame

from spinkernel.figures.labels import coloured, lack_summary, mark_decades, set_title, show_note, slot_handles
from spinkernel.figures.plates import Plate
from spinkernel.figures.style import GREY, PAGE_WIDTH
from spinkernel.paper.cases import UNREPAIRED
from spinkernel.paper.datasets import CLASSIFICATION_TASKS
from spinkernel.paper.slots import Slot, sides, usable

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
