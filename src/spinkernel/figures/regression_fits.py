"""Figs. 2 and S2: the regression of one function with every kernel."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np

from spinkernel.figures.labels import panel_letter, set_title
from spinkernel.figures.plates import Plate
from spinkernel.figures.style import BLUE, GREEN, PAGE_WIDTH
from spinkernel.paper.datasets import Points
from spinkernel.paper.slots import Slot, sides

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
