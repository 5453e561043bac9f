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

from spinkernel.figures.panels import (
    DataFigure,
    legend_handles,
    missing_summary,
    set_title,
    show_note,
    source_title,
    with_colours,
)
from spinkernel.figures.style import BLUE, GREY, VERMILION, mark_decades
from spinkernel.paper.datasets import Dataset, Points
from spinkernel.paper.grams import UNREPAIRED, stored_processing
from spinkernel.paper.kernel_entries import KernelEntry, by_source, usable

# In inches: the edge of a map, and the distances from one map to the next.
SIZE, COLUMN_STEP, ROW_HEIGHT = 1.3, 1.52, 1.6
# Pale ends, so that the points stand out. The margin lies at ±1.
SHADES = LinearSegmentedColormap.from_list("decision", ["#74B3D8", "white", "#F0A774"])
SCALE = Normalize(-4, 4)


def plot_decision_maps(
    entries: Sequence[KernelEntry],
    datasets: Mapping[str, Dataset],
    maps: Mapping[str, np.ndarray],
    scores: DataFrame,
) -> DataFigure:
    """Draw Fig. 4: the decision function, with a row for each kernel and a column for each source and task.

    Args:
        entries: the experimental kernels, and then the simulated ones.
        datasets: each task's first draw.
        maps: the predictions of `fit_all_svms`, for both sources.
        scores: its scores at the main C, which say whether a fit was capped.
    """
    sides = by_source(entries).values()
    side_width = 0.51 + COLUMN_STEP * len(datasets)
    result = DataFigure(2 * side_width - 0.1, 1.05 + ROW_HEIGHT * max(map(len, sides)))
    first_draw = scores[scores.seed == scores.seed.min()]
    capped = first_draw.set_index(["source", "task", "time", "processing"]).capped.to_dict()
    for half, (letter, side) in enumerate(zip("ab", sides, strict=True)):
        left = 0.5 + side_width * half
        result.figure.text(left / result.width, 1 - 0.17 / result.height, f"({letter}) {source_title(side)}")
        for (row, entry), (column, task) in product(enumerate(side), enumerate(datasets)):
            axes = result.add_axes(left + COLUMN_STEP * column, 0.42 + ROW_HEIGHT * row, SIZE, SIZE)
            set_title(axes, f"{task}, {entry.label}")
            if entry.missing_reason:
                result.show_missing(axes, entry, task=task)
            else:
                is_capped = capped[entry.source, task, entry.time, stored_processing(entry)]
                _plot_map(result, axes, entry, task, datasets[task].training, maps, is_capped)
            _label_axes(axes, maps["x_deg"][-1], left=column == 0, bottom=row == len(side) - 1)
    bar = result.add_axes(result.width / 2 - 1, result.height - 0.42, 2.2, 0.08)
    result.figure.colorbar(ScalarMappable(SCALE, SHADES), bar, orientation="horizontal", extend="both")
    bar.set_xlabel("decision function", labelpad=1)
    return result


def _label_axes(axes: Axes, limit_deg: float, *, left: bool, bottom: bool) -> None:
    """Set a map's range to ±`limit_deg`. Only the left column and the bottom row get labels."""
    ticks = MaxNLocator(3, steps=[1, 2, 3, 4, 5, 10], symmetric=True).tick_values(-limit_deg, limit_deg)
    axes.set(xticks=ticks, yticks=ticks)
    axes.set(xlim=(-limit_deg, limit_deg), ylim=(-limit_deg, limit_deg))
    axes.tick_params(labelleft=left, labelbottom=bottom)
    axes.set_ylabel("x₂ (degrees)" if left else "", labelpad=1)
    axes.set_xlabel("x₁ (degrees)" if bottom else "", labelpad=2)


def _plot_map(
    result: DataFigure,
    axes: Axes,
    entry: KernelEntry,
    task: str,
    points: Points,
    maps: Mapping[str, np.ndarray],
    capped: bool,
) -> None:
    """Plot one decision function, its zero contour, and the training points."""
    x_deg, decision = maps["x_deg"], maps[f"{task}_{entry.identity.time_name}"]
    edge = x_deg[-1] + (x_deg[1] - x_deg[0]) / 2
    extent = (-edge, edge, -edge, edge)
    axes.imshow(decision, SHADES, SCALE, origin="lower", extent=extent, interpolation="bilinear")
    axes.contour(x_deg, x_deg, decision, [0], colors="black", linewidths=0.6)
    points_deg = np.degrees(points.x)
    for label, colour, marker in ((-1, BLUE, "o"), (1, VERMILION, "^")):
        axes.plot(*points_deg[points.y == label].T, marker, color=colour, markersize=2, markeredgewidth=0.4)
    if capped:
        axes.text(0.03, 0.03, "capped fit", transform=axes.transAxes, fontsize=6.5)
    result.record(
        entry,
        task=task,
        series="capped decision" if capped else "decision",
        x1_deg=x_deg.round(6),
        x2_deg=x_deg.round(6)[:, None],
        value=decision.round(6),
    )
    result.record(
        entry, task=task, series="class", x1_deg=points_deg[:, 0], x2_deg=points_deg[:, 1], value=points.y
    )


MEASURES = {"hinge_loss": "training hinge loss", "held_out_accuracy": "held-out accuracy"}


def plot_penalty_sweep(entries: Sequence[KernelEntry], scores: DataFrame) -> DataFigure:
    """Draw the median hinge loss and held-out accuracy against C, with a column for each source and task.

    Args:
        entries: the experimental kernels, and then the simulated ones.
        scores: the scores of `fit_all_svms`, for both sources.
    """
    sides, tasks = by_source(entries).values(), scores.task.unique()
    side_width = 0.45 + 1.5 * len(tasks)
    result = DataFigure(2 * side_width + 0.1, 4.2 + 0.15 * max(map(len, sides)))
    summary = scores.groupby(["source", "task", "time", "processing", "penalty"], as_index=False).agg(
        **{measure: (measure, "median") for measure in MEASURES}, capped_draws=("capped", "sum")
    )
    for (half, side), (column, task) in product(enumerate(sides), enumerate(tasks)):
        rows = summary[(summary.source == side[0].source) & (summary.task == task)]
        for entry in side:
            if entry.missing_reason:
                result.record(entry, task=task, status=entry.missing_reason)
            else:
                result.record(entry, **rows[rows.time == entry.time].drop(columns=["source", "time"]))
        for row, measure in enumerate(MEASURES):
            axes = result.add_axes(0.55 + side_width * half + 1.5 * column, 0.45 + 1.6 * row, 1.38, 1.45)
            _plot_sweep_panel(axes, side, rows, measure, leftmost=column == 0)
            set_title(axes, "" if row else f"{side[0].source}: {task}")
    for half, side in enumerate(sides):
        corner = ((0.5 + side_width * half) / result.width, 1 - 3.9 / result.height)
        result.figure.legend(
            handles=legend_handles(side),
            title=side[0].identity.sample,
            alignment="left",
            loc="upper left",
            bbox_to_anchor=corner,
        )
    handles = [
        Line2D([], [], color=GREY, linestyle="--", label="series as fitted (unrepaired)"),
        Line2D([], [], color="black", linestyle="", marker="x", label="some fits capped"),
    ]
    result.figure.legend(handles=handles, loc="upper center", ncols=2)
    return result


def _plot_sweep_panel(
    axes: Axes, entries: Sequence[KernelEntry], rows: DataFrame, measure: str, *, leftmost: bool
) -> None:
    """Plot one score against C for each kernel: dashed if unrepaired, with crosses on capped fits."""
    if not usable(entries):
        show_note(axes, missing_summary(entries))
        return
    for entry, colour in with_colours(entries):
        for processing, line in rows[rows.time == entry.time].groupby("processing"):
            # A loss above 1 is a fit that broke down, and would flatten every other line.
            values, capped = line[measure].clip(upper=1), line.capped_draws > 0
            style = "o--" if processing == UNREPAIRED else "o-"
            axes.plot(line.penalty, values, style, color=colour, markersize=2, linewidth=0.9)
            axes.plot(line.penalty[capped], values[capped], "kx", markersize=4, markeredgewidth=0.6)
    is_loss = measure == "hinge_loss"
    axes.set(xscale="log", ylim=(-0.04, 1.04) if is_loss else (0.38, 1.025), xlabel="" if is_loss else "C")
    axes.set_ylabel(MEASURES[measure] if leftmost else "")
    axes.tick_params(labelleft=leftmost, labelbottom=not is_loss)
    mark_decades(axes.xaxis)
