"""How classification depends on the SVM's penalty C, which the paper does not give."""

from collections.abc import Sequence
from itertools import product

from matplotlib.axes import Axes
from pandas import DataFrame

from spinkernel.figures.plates import Plate, mark_decades, set_title, show_note, side_name, time_colours
from spinkernel.figures.style import PAGE_WIDTH
from spinkernel.learning.datasets import CLASSIFICATION_TASKS
from spinkernel.learning.grams import UNREPAIRED
from spinkernel.learning.slots import Slot, sides, usable

MEASURES = {"hinge_loss": "training hinge loss", "held_out_accuracy": "held-out accuracy"}


def plot_sweep(slots: Sequence[Slot], scores: DataFrame) -> Plate:
    """Medians over the draws. Dashed lines are unrepaired kernels, and crosses mark where fits were capped."""
    plate = Plate(PAGE_WIDTH, 3.75)
    summary = scores.groupby(["source", "task", "time", "processing", "penalty"], as_index=False).agg(
        **{measure: (measure, "median") for measure in MEASURES}, capped_draws=("capped", "sum")
    )
    for (half, side), (column, task) in product(enumerate(sides(slots)), enumerate(CLASSIFICATION_TASKS)):
        left = 0.55 + 3.45 * half + 1.5 * column
        panels = {
            measure: plate.axes(left, 0.25 + 1.6 * row, 1.38, 1.45) for row, measure in enumerate(MEASURES)
        }
        set_title(panels["hinge_loss"], f"{side_name(side).split()[0]}: {task}")
        rows = summary[(summary.source == side[0].source) & (summary.task == task)]
        for slot, colour in zip(side, time_colours(len(side)), strict=True):
            if slot.lack:
                plate.record(slot, task=task, status=slot.lack)
            for processing, line in rows[rows.time == slot.time].groupby("processing"):
                plate.record(slot, **line.drop(columns=["source", "time"]))
                look = {"linestyle": "--"} if processing == UNREPAIRED else {"label": slot.label}
                for measure, axes in panels.items():
                    _plot_line(axes, line, measure, color=colour, **look)
        for measure, axes in panels.items():
            if not usable(side):
                show_note(axes, "\n".join(f"{slot.label}: {slot.lack.partition(':')[0]}" for slot in side))
                continue
            _label(axes, measure, leftmost=column == 0)
        if usable(side) and column == 0:
            panels["held_out_accuracy"].legend(loc="lower left", handlelength=1, fontsize=6.5, borderpad=0)
    return plate


def _plot_line(axes: Axes, line: DataFrame, measure: str, **look: object) -> None:
    # A loss above 1 is a fit that broke down, and would flatten every other line.
    values = line[measure].clip(upper=1)
    axes.plot(line.penalty, values, marker="o", markersize=2, linewidth=0.9, **look)  # type: ignore[arg-type]
    capped = line.capped_draws > 0
    axes.plot(line.penalty[capped], values[capped], "x", color="black", markersize=4, markeredgewidth=0.6)


def _label(axes: Axes, measure: str, *, leftmost: bool) -> None:
    is_loss = measure == "hinge_loss"
    axes.set(xscale="log", ylim=(-0.04, 1.04) if is_loss else (0.2, 1.03), xlabel="" if is_loss else "C")
    axes.set_ylabel(MEASURES[measure] if leftmost else "")
    axes.tick_params(labelleft=leftmost, labelbottom=not is_loss)
    mark_decades(axes.xaxis)
