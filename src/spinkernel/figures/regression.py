"""The figures of the regression: the fitted curves (Figs. 2 and S2) and their errors (Fig. 3)."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from pandas import DataFrame

from spinkernel.figures.panels import DataFigure, panel_letter, set_title, show_note, source_title
from spinkernel.figures.style import BLUE, GREEN, GREY, PAGE_WIDTH, VERMILION, mark_decades
from spinkernel.paper.datasets import Points
from spinkernel.paper.grams import PAIR_NOISE
from spinkernel.paper.kernel_entries import KernelEntry, by_source, usable
from spinkernel.paper.score_files import SPREAD_QUANTILES

COLUMNS = 3
ROW_HEIGHT = 1.35


def plot_curves(
    task: str, entries: Sequence[KernelEntry], training: Points, curves: Mapping[str, np.ndarray]
) -> DataFigure:
    """Draw Fig. 2 or S2: a panel for each kernel, with the function that it learnt.

    Args:
        task: the name of the function, such as "sin".
        entries: the experimental kernels, and then the simulated ones.
        training: the first draw's training points.
        curves: the predictions of `fit_all_ridges`, for both sources.
    """
    experimental, simulated = by_source(entries).values()
    # The simulation starts on a row of its own.
    start = COLUMNS * ceil(len(experimental) / COLUMNS)
    positions = dict(enumerate(experimental)) | dict(enumerate(simulated, start))
    result = DataFigure(PAGE_WIDTH, 0.55 + ROW_HEIGHT * (max(positions) // COLUMNS + 1))
    x_deg, truth, training_deg = curves["x_deg"], curves[f"{task}_true"], np.degrees(training.x[:, 0])
    margin = 0.15 * np.ptp(truth)
    for index, (position, entry) in enumerate(positions.items()):
        row, column = divmod(position, COLUMNS)
        axes = result.add_axes(0.5 + 2.22 * column, 0.47 + ROW_HEIGHT * row, 1.93, ROW_HEIGHT - 0.38)
        letter = panel_letter(index)
        set_title(axes, f"({letter}) {', '.join(filter(None, [entry.label, entry.identity.sample]))}")
        if entry.missing_reason:
            result.show_missing(axes, entry, panel=letter)
            continue
        series: dict[str, tuple] = {
            "true function": (x_deg, truth, {"color": "0.8", "linewidth": 3}),
            "prediction": (
                x_deg,
                curves[f"{task}_{entry.identity.time_name}"],
                {"color": GREEN, "linewidth": 0.9},
            ),
            "training data": (training_deg, training.y, {"color": BLUE, "linestyle": "", "marker": "o"}),
        }
        for name, (x, y, style) in series.items():
            axes.plot(x, y, label=name, markersize=2.2, **style)
            result.record(entry, panel=letter, series=name, x_deg=x, y=y)
        axes.set(xlim=(x_deg[0], x_deg[-1]), ylim=(truth.min() - margin, truth.max() + margin))
        axes.locator_params(nbins=3, steps=[1, 2, 3, 5, 10])
        if column == 0:
            axes.set_ylabel("y")
        if position + COLUMNS > max(positions):
            axes.set_xlabel("x (degrees)")
        if not result.figure.legends:
            result.figure.legend(
                axes.lines, [f"true function: {task}", *list(series)[1:]], loc="upper center", ncols=3
            )
    return result


ERROR_STYLES: dict[str, dict] = {
    "error": {"marker": "o"},
    "held_out_error": {
        "marker": "s",
        "linestyle": "--",
        "markerfacecolor": "none",
        "markersize": 5,
        "linewidth": 0.9,
    },
}


def plot_errors(entries: Sequence[KernelEntry], scores: DataFrame) -> DataFigure:
    """Draw Fig. 3: the regression error against the evolution time, with a row of panels for each task.

    Args:
        entries: the experimental kernels, and then the simulated ones.
        scores: the scores of `fit_all_ridges` for both sources, at one minimum λ.
    """
    tasks = scores.task.unique()
    result = DataFigure(PAGE_WIDTH, 0.35 + 2.25 * len(tasks))
    for column, (letter, side) in enumerate(zip("ab", by_source(entries).values(), strict=True)):
        for row, task in enumerate(tasks):
            axes = result.add_axes(0.6 + 3.5 * column, 0.5 + 2.25 * row, 2.8, 1.68)
            set_title(axes, f"({letter}) {source_title(side)}: {task}")
            _plot_errors_panel(result, axes, side, task, scores[scores.task == task])
    handles = [
        Line2D([], [], color=BLUE, label="kernel without noise"),
        Line2D([], [], color=VERMILION, label="with noise on each pair"),
        Line2D([], [], color=GREY, label="paper's protocol", **ERROR_STYLES["error"]),
        Line2D([], [], color=GREY, label="held-out points", **ERROR_STYLES["held_out_error"]),
    ]
    result.figure.legend(handles=handles, loc="upper center", ncols=4)
    return result


def _plot_errors_panel(
    result: DataFigure, axes: Axes, entries: Sequence[KernelEntry], task: str, scores: DataFrame
) -> None:
    """Plot one source's errors on one task: lines for the first draw, and a band for the spread of all."""
    source = entries[0].source
    missing = [entry for entry in entries if entry.missing_reason]
    for entry in missing:
        result.record(entry, task=task, status=entry.missing_reason)
    if not usable(entries):
        show_note(axes, "\n".join(f"{entry.label}: {entry.missing_reason}" for entry in missing))
        return
    for processing, rows in scores[scores.source == source].groupby("processing"):
        table = rows[rows.seed == rows.seed.min()].set_index("time")[list(ERROR_STYLES)]
        table[["error_low", "error_high"]] = rows.groupby("time").error.quantile(SPREAD_QUANTILES).unstack()
        for entry in usable(entries):
            result.record(entry, task=task, processing=processing, time=entry.time, **table.loc[entry.time])
        colour = VERMILION if processing == PAIR_NOISE else BLUE
        axes.fill_between(
            table.index, table.error_low, table.error_high, color=colour, alpha=0.15, linewidth=0
        )
        for measure, style in ERROR_STYLES.items():
            axes.plot(table.index, table[measure], color=colour, **style)
    for entry in missing:
        placement: dict = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "center"}
        axes.text(entry.time, 0.5, entry.missing_reason, rotation=90, color=GREY, fontsize=7, **placement)
        axes.update_datalim([(entry.time, 1)], updatey=False)
    axes.set(yscale="log", xlabel=source.time_symbol, ylabel="mean squared error")
    axes.locator_params(axis="x", integer=source.is_experimental, nbins=6, steps=[1, 2, 5, 10])
    mark_decades(axes.yaxis)
