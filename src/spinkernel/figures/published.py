"""The figure of the published adamantane sweeps, with the lattice's prediction beside them."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from pandas import DataFrame

from spinkernel.figures.panels import DataFigure, panel_letter, set_title, with_colours
from spinkernel.figures.style import GREY, PAGE_WIDTH, VERMILION, mark_decades
from spinkernel.hamiltonian import PERIOD_DEG, orders
from spinkernel.kernels.identity import Source
from spinkernel.paper.grams import PAIR_NOISE
from spinkernel.paper.kernel_entries import KernelEntry
from spinkernel.paper.published import CREDIT, PHASES
from spinkernel.paper.score_files import SPREAD_QUANTILES

ROW_HEIGHT = 2.4
DIFFERENCES_DEG = np.linspace(-90, 90, 181)
HIGHEST_ORDER, LOWEST_INTENSITY = 24, 5e-4
LATTICE_STYLE: dict = {"linestyle": "--", "linewidth": 0.8}


def plot_published_sweeps(
    published: Sequence[KernelEntry],
    lattice: Sequence[KernelEntry],
    sweeps: Mapping[int, DataFrame],
    scores: DataFrame,
) -> DataFigure:
    """Draw the kernels, their spectra, and a panel of regression errors for each task.

    Args:
        published: the kernels that were fitted to the sweeps.
        lattice: the lattice's kernels at the same N.
        sweeps: the measured values for each N, with the columns `phase_deg` and `value`.
        scores: the regression scores of both, at one minimum λ.
    """
    tasks = scores.task.unique()
    panels = 2 + len(tasks)
    result = DataFigure(PAGE_WIDTH, 0.5 + ROW_HEIGHT * ceil(panels / 2))
    axes = [
        result.add_axes(0.6 + 3.5 * (index % 2), 0.68 + ROW_HEIGHT * (index // 2), 2.8, 1.8)
        for index in range(panels)
    ]
    for index, title in enumerate(
        ["kernels", "multiple-quantum spectra", *(f"regression: {t}" for t in tasks)]
    ):
        set_title(axes[index], f"({panel_letter(index)}) {title}")
    _plot_kernels(result, axes[0], published, lattice, sweeps)
    _plot_spectra(result, axes[1], published, lattice)
    for panel, task in zip(axes[2:], tasks, strict=True):
        of_task = scores[(scores.task == task) & (scores.processing == PAIR_NOISE)]
        _plot_errors(result, panel, published, lattice, of_task)
    axes[2].legend(loc="upper right")
    sources = [
        Line2D([], [], color=GREY, marker="o", label=f"measured ({CREDIT}), and our fit"),
        Line2D([], [], color=GREY, label="lattice model (virtual), nothing fitted", **LATTICE_STYLE),
    ]
    cycles = [
        Line2D([], [], color=colour, label=f"N = {each.time}") for each, colour in with_colours(published)
    ]
    result.figure.legend(handles=sources, loc="upper center", ncols=2)
    below = (0.5, 1 - 0.2 / result.height)
    result.figure.legend(handles=cycles, loc="upper center", bbox_to_anchor=below, ncols=len(cycles))
    return result


def _plot_kernels(
    result: DataFigure,
    axes: Axes,
    published: Sequence[KernelEntry],
    lattice: Sequence[KernelEntry],
    sweeps: Mapping[int, DataFrame],
) -> None:
    """Plot both kernels of each N against x − x′, and the measured values, folded into one period."""
    for (entry, colour), model in zip(with_colours(published), lattice, strict=True):
        for each, style in ((entry, {"linewidth": 0.9}), (model, LATTICE_STYLE)):
            values = each.kernel(np.radians(DIFFERENCES_DEG)[:, None], [[0.0]])[:, 0]
            axes.plot(DIFFERENCES_DEG, values, color=colour, **style)
            result.record(each, panel="a", series="kernel", difference_deg=DIFFERENCES_DEG, k=values)
        sweep = sweeps[int(entry.time)]
        folded_deg = (sweep.phase_deg + PERIOD_DEG / 2) % PERIOD_DEG - PERIOD_DEG / 2
        axes.plot(folded_deg, sweep.value, "o", color=colour, markersize=2.2, clip_on=False)
        result.record(entry, panel="a", series="measured value", difference_deg=folded_deg, k=sweep.value)
    axes.set(xlim=(-90, 90), xticks=range(-90, 91, 45), xlabel="x − x′ (degrees)", ylabel="k(x, x′)")


def _plot_spectra(
    result: DataFigure, axes: Axes, published: Sequence[KernelEntry], lattice: Sequence[KernelEntry]
) -> None:
    """Plot the fitted intensities up to the last significant order that is resolved, and the lattice's.

    A sweep of `PHASES` phases in a period resolves the orders up to that number. Higher ones are shaded.
    """
    for (entry, colour), model in zip(with_colours(published), lattice, strict=True):
        order, intensity, error, is_significant = map(np.array, zip(*entry.spectrum, strict=True))
        shown = order <= order[is_significant & (order <= PHASES)].max()
        axes.errorbar(order[shown], intensity[shown], error[shown], fmt="o-", color=colour, linewidth=0.9)
        insignificant = shown & ~is_significant
        axes.plot(
            order[insignificant],
            intensity[insignificant],
            "o",
            color=colour,
            markerfacecolor="white",
            zorder=3,
        )
        result.record(
            entry, panel="b", order=order[shown], intensity=intensity[shown], intensity_error=error[shown]
        )
        coefficients = model.kernel.coefficients
        model_order = orders(len(coefficients))
        shown = (model_order >= 0) & (model_order <= HIGHEST_ORDER)
        axes.plot(model_order[shown], coefficients[shown], color=colour, **LATTICE_STYLE)
        result.record(model, panel="b", order=model_order[shown], intensity=coefficients[shown])
    axes.axvspan(PHASES + 1, HIGHEST_ORDER, color="0.93", linewidth=0, zorder=0)
    middle = (PHASES + 1 + HIGHEST_ORDER) / 2
    axes.text(middle, 0.7, f"not resolved\nby {PHASES} phases", ha="center", va="top", fontsize=7, color=GREY)
    axes.set(yscale="log", xlim=(-1, HIGHEST_ORDER), ylim=(LOWEST_INTENSITY, 1))
    axes.set(xticks=range(0, HIGHEST_ORDER + 1, 4), xlabel="coherence order m", ylabel="intensity")
    mark_decades(axes.yaxis)


def _plot_errors(
    result: DataFigure,
    axes: Axes,
    published: Sequence[KernelEntry],
    lattice: Sequence[KernelEntry],
    scores: DataFrame,
) -> None:
    """Plot one task's median errors against N, with the spread over the draws for the measured kernels."""
    summaries = {}
    for entries in (published, lattice):
        source, task = entries[0].source, scores.task.iloc[0]
        by_time = scores[scores.source == source].groupby("time")
        summary = by_time[["error", "held_out_error"]].median()
        summary[["error_low", "error_high"]] = by_time.error.quantile(SPREAD_QUANTILES).unstack()
        for entry in entries:
            result.record(entry, series="median over draws", task=task, **summary.loc[entry.time])
        summaries[source] = summary
    measured, predicted = summaries[Source.PUBLISHED], summaries[Source.VIRTUAL]
    axes.fill_between(
        measured.index, measured.error_low, measured.error_high, color=VERMILION, alpha=0.15, lw=0
    )
    axes.plot(measured.error, "o-", color=VERMILION, label="paper's protocol")
    held_out: dict = {"markerfacecolor": "none", "markersize": 5, "label": "held-out points"}
    axes.plot(measured.held_out_error, "s", color=VERMILION, **held_out)
    axes.plot(predicted.error, color=GREY, label="lattice (virtual)", **LATTICE_STYLE)
    axes.set(yscale="log", xticks=measured.index, xlabel="N", ylabel="mean squared error")
    mark_decades(axes.yaxis)
