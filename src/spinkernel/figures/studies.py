"""The figure of each study, drawn from its scores and the table of its result."""

import math
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullLocator
from pandas import DataFrame, Series

from spinkernel.figures.style import (
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    PAGE_WIDTH,
    VERMILION,
    mark_decades,
    new_figure,
)
from spinkernel.open_questions.comparison import GAUSSIAN, SPIN, hamiltonian_label
from spinkernel.open_questions.lattice import ANISOTROPY
from spinkernel.open_questions.pulse_response import TOPS
from spinkernel.open_questions.results import MEASURES, mean_score
from spinkernel.open_questions.shortcuts import held_out_scores

_MARKERS = "osD^v<>"


def gaussian_figure(scores: DataFrame, table: DataFrame) -> Figure:
    """Draw the spin kernel's score against the Gaussian's on each dataset, with intervals."""
    names = table.encoding.map({"estimators": "the estimators' encoding", "paper": "the paper's encoding"})
    return _contrast_figure(table.assign(model=names), "the spin kernel", "the Gaussian's")


def hamiltonian_figure(scores: DataFrame, table: DataFrame) -> Figure:
    """Draw each Hamiltonian's score against that of Eq. 14, with intervals."""
    return _contrast_figure(table.assign(model=table.hamiltonian), "the other", "Eq. 14's")


def response_figure(scores: DataFrame, table: DataFrame) -> Figure:
    """Draw the learning curves of all kernels, with a panel for each system and pulse train."""
    responses = scores.groupby(["system", "cycles", "blocks"])
    figure, panels = _panels(len(responses), columns=3, row_height=1.8)
    styles: dict[str, dict[str, Any]] = {
        SPIN: {"color": BLUE, "marker": "o", "label": "spin kernel", "zorder": 4},
        TOPS: {"color": VERMILION, "marker": "D", "label": "the same spins as classical tops", "zorder": 3},
        GAUSSIAN: {"color": GREY, "marker": "s", "label": "Gaussian on the phases"},
    }
    symmetric: dict[str, Any] = {"color": GREEN, "linewidth": 0.6, "label": "Gaussians on symmetric features"}
    for axes, ((system, cycles, blocks), response) in zip(panels, responses, strict=True):
        for model, curve in response.groupby("model"):
            errors = {rows: mean_score(each) for rows, each in curve.groupby("rows")}
            axes.loglog(list(errors), list(errors.values()), **styles.get(model, symmetric))
        axes.axhline(response.spread.iloc[0], color=GREY, linestyle=":", linewidth=0.8)
        axes.set_title(f"{response.source.iloc[0]} {system}\nN = {cycles}, D = {blocks}")
        axes.set_xticks(sorted(set(response.rows)))
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:g}")
            axis.set_minor_locator(NullLocator())
    _label(panels, 3, "training rows", "held-out RMS error")
    lines = {line.get_label(): line for line in panels[0].lines[:-1]}
    figure.legend(handles=list(lines.values()), loc="outside lower center", ncols=4)
    return figure


def lattice_sweeps_figure(scores: DataFrame, table: DataFrame) -> Figure:
    """Draw the measured sweeps with the lattice's, their differences, and the cluster sizes."""
    figure = new_figure(PAGE_WIDTH, 2.6)
    kernel, difference, size = figure.subplots(1, 3, width_ratios=[3, 3, 2])
    for (cycles, sweep), colour in zip(scores.groupby("cycles"), COLOURS, strict=False):
        kernel.plot(sweep.phase_deg, sweep.measured, "o", color=colour, markersize=1.8)
        kernel.plot(sweep.phase_deg, sweep.virtual, color=colour, linewidth=0.7, label=f"N = {cycles}")
        difference.plot(sweep.phase_deg, sweep.virtual - sweep.measured, color=colour, linewidth=0.7)
    kernel.set(title="(a) points: measured, lines: virtual lattice", ylabel="k")
    difference.set(title="(b)", ylabel="virtual lattice minus measured")
    for axes in (kernel, difference):
        axes.set(xlabel="x − x′ (degrees)", xticks=range(0, 361, 90))
    size.plot(table.cycles, table.measured_cluster_size, "o", color="black", label="measured")
    size.plot(table.cycles, table.virtual_cluster_size, color=GREY, label="virtual lattice")
    size.set(title="(c)", xlabel="N", ylabel="cluster size K", xticks=table.cycles)
    size.legend()
    figure.legend(*kernel.get_legend_handles_labels(), loc="outside lower center", ncols=6)
    return figure


def lattice_figure(scores: DataFrame, table: DataFrame) -> Figure:
    """Draw the measured decay curves with the lattice's, with a panel for each Hamiltonian."""
    hamiltonians = scores.groupby(ANISOTROPY)
    figure, panels = _panels(len(hamiltonians), columns=4, row_height=1.8)
    for axes, (anisotropy, curves) in zip(panels, hamiltonians, strict=True):
        for (axis, curve), colour, marker in zip(curves.groupby("axis"), COLOURS, _MARKERS, strict=False):
            times_ms = curve.time_us / 1000
            axes.plot(
                times_ms,
                curve.measured,
                marker,
                color=colour,
                markersize=2,
                markerfacecolor="none",
                markeredgewidth=0.5,
                label=f"{axis}, measured",
            )
            axes.plot(times_ms, curve.virtual, color=colour, linewidth=0.8, label=f"{axis}, virtual lattice")
        axes.set_title(hamiltonian_label(anisotropy))
    _label(panels, 4, "time (ms)", "magnetisation left")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="center", bbox_to_anchor=(0.89, 0.29))
    return figure


def _contrast_figure(table: DataFrame, ours: str, rival: str) -> Figure:
    """Draw a row for each dataset, and in it each model's contrast with its interval."""
    measures = [measure for measure in MEASURES.values() if measure in set(table.measure)]
    figure = new_figure(PAGE_WIDTH, 2.8)
    for axes, measure in zip(figure.subplots(1, len(measures), squeeze=False)[0], measures, strict=True):
        rows, is_error = table[table.measure == measure], measure == MEASURES["regression"]
        _intervals(axes, rows, 1 if is_error else 100)
        axes.axvline(1 if is_error else 0, color=GREY, linewidth=0.6)
        if is_error:
            axes.set(title=f"regression: left favours {ours}", xlabel=f"RMS error over {rival}")
            _ratio_scale(axes)
        else:
            axes.set_title(f"classification: right favours {ours}")
            axes.set_xlabel(f"accuracy minus {rival} (percentage points)")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def _intervals(axes: Axes, table: DataFrame, scale: float) -> None:
    """Draw the columns `contrast`, `low` and `high`, multiplied by `scale`, for each dataset and model."""
    datasets, models = list(table.dataset.unique()), table.groupby("model", sort=False)
    for index, (model, rows) in enumerate(models):
        places = rows.dataset.map(datasets.index) + 0.7 * ((index + 0.5) / len(models) - 0.5)
        colour, marker = COLOURS[index % len(COLOURS)], _MARKERS[index % len(_MARKERS)]
        axes.hlines(places, scale * rows.low, scale * rows.high, color=colour)
        axes.plot(scale * rows.contrast, places, marker, color=colour, markersize=3.5, label=model)
    axes.set_yticks(range(len(datasets)), datasets)
    axes.set_ylim(len(datasets) - 0.5, -0.5)


def _ratio_scale(axes: Axes) -> None:
    """Make the horizontal axis logarithmic if the ratios span more than a factor of four."""
    if axes.dataLim.x1 > 4 * axes.dataLim.x0:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter("{x:g}")


def _panels(count: int, columns: int, row_height: float) -> tuple[Figure, list[Axes]]:
    """Return a figure with `count` panels that share their vertical axis, in rows of `columns`."""
    rows = math.ceil(count / columns)
    figure = new_figure(PAGE_WIDTH, 0.3 + rows * row_height)
    panels = list(np.ravel(figure.subplots(rows, min(count, columns), sharey=True)))
    for spare in panels[count:]:
        spare.remove()
    return figure, panels[:count]


def _label(panels: list[Axes], columns: int, horizontal: str, vertical: str) -> None:
    """Label the horizontal axes of the lowest panels, and the vertical axes of the first column."""
    for axes in panels[-columns:]:
        axes.set_xlabel(horizontal)
    for axes in panels[::columns]:
        axes.set_ylabel(vertical)


def sweep_figure(scores: DataFrame, table: DataFrame) -> Figure:
    """Draw the held-out accuracy against τ, for the circles and the moons."""
    figure = new_figure(PAGE_WIDTH, 2.3)
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (task, rows) in zip(panels, table.groupby("task"), strict=True):
        axes.fill_between(rows.tau, 100 * rows.low, 100 * rows.high, color=BLUE, alpha=0.2, linewidth=0)
        axes.plot(rows.tau, 100 * rows.accuracy, "o-", color=BLUE, label="C by cross-validation")
        axes.plot(rows.tau, 100 * rows.hard_margin_accuracy, "s--", color=VERMILION, label="hard margin")
        axes.set(title=task, xscale="log", xlabel="τ")
        mark_decades(axes.xaxis)
    panels[0].set_ylabel("held-out accuracy (%)")
    panels[0].legend()
    return figure


def swap_figure(scores: DataFrame, table: DataFrame) -> Figure:
    """Draw how far apart the kernel puts swapped pairs, and the accuracy gained by breaking the symmetry."""
    figure = new_figure(PAGE_WIDTH, 2.3)
    distance, gain = figure.subplots(1, 2)
    distances = scores.groupby("tau").first()
    distance.loglog(distances.other_distance, "o-", color=BLUE, label="any pair")
    distance.loglog(distances.swapped_distance, "s--", color=VERMILION, label="swapped pair")
    distance.set(title="(a)", xlabel="τ", ylabel="mean of 1 − k")
    for axis in (distance.xaxis, distance.yaxis):
        mark_decades(axis)
    distance.legend()
    names = [f"{row.task}, {'noisy' if row.noise else 'no noise'}" for row in table.itertuples()]
    _named_intervals(gain, names, 100 * table.gain, 100 * table.low, 100 * table.high)
    gain.axvline(0, color=GREY, linewidth=0.6)
    gain.set(title=f"(b) τ = {table.tau.iloc[0]:g}", xlabel="gain in accuracy (percentage points)")
    return figure


def shortcut_figure(scores: DataFrame, table: DataFrame) -> Figure:
    """Draw each shortcut's deviation in k, the widths, and the regression errors, against τ."""
    figure = new_figure(PAGE_WIDTH, 2.6)
    deviation, width, error = figure.subplots(1, 3)
    colours = {"exact": BLUE, "thermal": VERMILION, "matched": GREEN, "trotter": GREY}
    for components, rows in table.groupby("components"):
        kernels, form = rows.set_index("tau"), "o-" if components == 1 else "s--"
        for variant in ("thermal", "matched", "trotter"):
            deviation.semilogy(kernels[f"{variant}_deviation"], form, color=colours[variant])
    one_component = table[table.components == 1]
    for state, variant in (("pure", "exact"), ("thermal", "thermal")):
        width.plot(one_component.tau, one_component[f"{state}_width_deg"], "o-", color=colours[variant])
    held_out = held_out_scores(scores).loc[1]
    for (task, form), variant in product((("sin", "o-"), ("sinc", "s--")), ("exact", "thermal", "matched")):
        error.semilogy(held_out.loc[task][variant], form, color=colours[variant])
    deviation.set(title="(a) solid: D = 1, dashed: D = 2", xlabel="τ", ylabel="largest difference in k")
    width.set(title="(b)", xlabel="τ", ylabel="width (degrees)")
    error.set(title="(c) solid: sin, dashed: sinc", xlabel="τ", ylabel="held-out mean squared error")
    for axes in (deviation, error):
        mark_decades(axes.yaxis)
    names = ["pure", "thermal at the same τ", "thermal at the same width", "pure in Trotter steps"]
    handles = [Line2D([], [], color=colour) for colour in colours.values()]
    figure.legend(handles, names, loc="outside lower center", ncols=4)
    return figure


def robustness_figure(scores: DataFrame, table: DataFrame) -> Figure:
    """Draw the width and the regression errors against τ, with a line for each spin system."""
    figure = new_figure(PAGE_WIDTH, 2.6)
    width, sin, sinc = figure.subplots(1, 3)
    regressions = scores[scores.components == 1]
    main = regressions[regressions.setting == regressions.setting.iloc[0]]
    for index, (spins, of_size) in enumerate(main.groupby("spins")):
        style = {"color": COLOURS[index % len(COLOURS)], "linewidth": 0.7}
        medians = of_size.groupby(["task", "tau", "coupling_seed"]).median(numeric_only=True).unstack()
        width.plot(medians.width_deg.loc["sin"], **style)[0].set_label(f"{spins} spins")
        for axes, task in ((sin, "sin"), (sinc, "sinc")):
            axes.semilogy(medians.held_out.loc[task], **style)
    width.set(title="(a)", xlabel="τ", ylabel="width (degrees)")
    for axes, title in ((sin, "(b) sin"), (sinc, "(c) sinc")):
        axes.set(title=title, xlabel="τ", ylabel="held-out mean squared error")
        mark_decades(axes.yaxis)
    figure.legend(loc="outside lower center", ncols=6)
    return figure


def _named_intervals(axes: Axes, names: list[str], values: Series, low: Series, high: Series) -> None:
    """Draw a row for each name, from the top down, with its value and its interval from low to high."""
    axes.hlines(names, low, high, color=BLUE)
    axes.plot(values, names, "o", color=BLUE, markersize=4)
    axes.set_ylim(len(names) - 0.5, -0.5)
