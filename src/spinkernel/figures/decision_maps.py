"""Fig. 4: the decision function of every classifier, under its training points."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.ticker import MaxNLocator
from pandas import DataFrame

from spinkernel.figures.labels import set_title, side_name
from spinkernel.figures.plates import Plate
from spinkernel.figures.style import BLUE, PAGE_WIDTH, VERMILION
from spinkernel.paper.cases import our_processing
from spinkernel.paper.datasets import Points
from spinkernel.paper.slots import Slot, sides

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
