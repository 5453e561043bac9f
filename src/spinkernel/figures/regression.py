"""The figures of the regression: the fitted curves (Figs. 2 and S2) and their errors (Fig. 3)."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from pandas import DataFrame

from spinkernel.figures.labels import mark_decades, panel_letter, set_title, show_note, side_name
from spinkernel.figures.plates import Plate
from spinkernel.figures.style import BLUE, GREEN, GREY, PAGE_WIDTH, VERMILION
from spinkernel.paper.cases import PAIR_NOISE
from spinkernel.paper.datasets import REGRESSION_TASKS, Points
from spinkernel.paper.score_files import SPREAD
from spinkernel.paper.slots import Slot, sides, usable

COLUMNS = 3
ROW_HEIGHT = 1.35


def plot_fits(task: str, slots: Sequence[Slot], training: Points, curves: Mapping[str, np.ndarray]) -> Plate:
    experimental, simulated = sides(slots)
    # The simulation starts on a row of its own.
    start = COLUMNS * ceil(len(experimental) / COLUMNS)
    places = dict(enumerate(experimental)) | dict(enumerate(simulated, start))
    plate = Plate(PAGE_WIDTH, 0.55 + ROW_HEIGHT * (max(places) // COLUMNS + 1))
    x_deg, truth, training_deg = curves["x_deg"], curves[f"{task}_true"], np.degrees(training.x[:, 0])
    margin = 0.15 * np.ptp(truth)
    for index, (place, slot) in enumerate(places.items()):
        row, column = divmod(place, COLUMNS)
        axes = plate.axes(0.5 + 2.22 * column, 0.47 + ROW_HEIGHT * row, 1.93, ROW_HEIGHT - 0.38)
        letter = panel_letter(index)
        set_title(axes, f"({letter}) {', '.join(filter(None, [slot.label, slot.identity.sample]))}")
        if slot.lack:
            plate.show_lack(axes, slot, panel=letter)
            continue
        series: dict[str, tuple] = {
            "true function": (x_deg, truth, {"color": "0.8", "linewidth": 3}),
            "prediction": (x_deg, curves[f"{task}_{slot.name}"], {"color": GREEN}),
            "training data": (training_deg, training.y, {"color": BLUE, "linestyle": "", "marker": "o"}),
        }
        for name, (x, y, look) in series.items():
            axes.plot(x, y, label=name, markersize=2.2, **look)
            plate.record(slot, panel=letter, series=name, x_deg=x, y=y)
        axes.set(xlim=(x_deg[0], x_deg[-1]), ylim=(truth.min() - margin, truth.max() + margin))
        axes.locator_params(nbins=3, steps=[1, 2, 3, 5, 10])
        if column == 0:
            axes.set_ylabel("y")
        if place + COLUMNS > max(places):
            axes.set_xlabel("x (degrees)")
        if not plate.figure.legends:
            plate.figure.legend(handles=list(axes.lines), loc="upper center", ncols=3)
    return plate


LOOKS: dict[str, dict] = {
    "error": {"marker": "o"},
    "held_out_error": {
        "marker": "s",
        "linestyle": "--",
        "markerfacecolor": "none",
        "markersize": 5,
        "linewidth": 0.9,
    },
}


def plot_errors(slots: Sequence[Slot], scores: DataFrame) -> Plate:
    """`scores` are those of one floor of λ."""
    plate = Plate(PAGE_WIDTH, 4.85)
    for column, (letter, side) in enumerate(zip("ab", sides(slots), strict=True)):
        for row, task in enumerate(REGRESSION_TASKS):
            axes = plate.axes(0.6 + 3.5 * column, 0.5 + 2.25 * row, 2.8, 1.68)
            set_title(axes, f"({letter}) {side_name(side)}: {task}")
            _plot_panel(plate, axes, side, task, scores[scores.task == task])
    handles = [
        Line2D([], [], color=BLUE, label="kernel as a series"),
        Line2D([], [], color=VERMILION, label="with the paper's per-pair noise"),
        Line2D([], [], color=GREY, label="paper's protocol", **LOOKS["error"]),
        Line2D([], [], color=GREY, label="held-out points", **LOOKS["held_out_error"]),
    ]
    plate.figure.legend(handles=handles, loc="upper center", ncols=4)
    return plate


def _plot_panel(plate: Plate, axes: Axes, slots: Sequence[Slot], task: str, scores: DataFrame) -> None:
    source = slots[0].source
    lacking = [slot for slot in slots if slot.lack]
    for slot in lacking:
        plate.record(slot, task=task, status=slot.lack)
    if not usable(slots):
        show_note(axes, "\n".join(f"{slot.label}: {slot.lack}" for slot in lacking))
        return
    for processing, rows in scores[scores.source == source].groupby("processing"):
        table = rows[rows.seed == rows.seed.min()].set_index("time")[list(LOOKS)]
        table[["error_low", "error_high"]] = rows.groupby("time").error.quantile(SPREAD).unstack()
        for slot in usable(slots):
            plate.record(slot, task=task, processing=processing, time=slot.time, **table.loc[slot.time])
        colour = VERMILION if processing == PAIR_NOISE else BLUE
        axes.fill_between(
            table.index, table.error_low, table.error_high, color=colour, alpha=0.15, linewidth=0
        )
        for measure, look in LOOKS.items():
            axes.plot(table.index, table[measure], color=colour, **look)
    for slot in lacking:
        place: dict = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "center"}
        axes.text(slot.time, 0.5, slot.lack, rotation=90, color=GREY, fontsize=7, **place)
        axes.update_datalim([(slot.time, 1)], updatey=False)
    axes.set(yscale="log", xlabel=source.time_symbol, ylabel="mean squared error")
    axes.locator_params(axis="x", integer=source.is_experimental, nbins=6, steps=[1, 2, 5, 10])
    mark_decades(axes.yaxis)
