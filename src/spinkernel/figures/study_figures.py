"""The figures of the studies of the paper's own protocol, each from its trials and its conclusion's table."""

from itertools import product

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from pandas import DataFrame, Series

from spinkernel.figures.labels import mark_decades
from spinkernel.figures.style import BLUE, COLOURS, GREEN, GREY, PAGE_WIDTH, VERMILION, new_figure
from spinkernel.open_questions.shortcut_finding import held_out_scores


def sweep_figure(trials: DataFrame, table: DataFrame) -> Figure:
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


def swap_figure(trials: DataFrame, table: DataFrame) -> Figure:
    figure = new_figure(PAGE_WIDTH, 2.3)
    distance, gain = figure.subplots(1, 2)
    distances = trials.groupby("tau").first()
    distance.loglog(distances.other_distance, "o-", color=BLUE, label="any pair")
    distance.loglog(distances.swapped_distance, "s--", color=VERMILION, label="swapped pair")
    distance.set(title="(a)", xlabel="τ", ylabel="mean of 1 − k")
    for axis in (distance.xaxis, distance.yaxis):
        mark_decades(axis)
    distance.legend()
    names = [f"{row.task}, {'noisy' if row.noise else 'no noise'}" for row in table.itertuples()]
    _intervals(gain, names, 100 * table.gain, 100 * table.low, 100 * table.high)
    gain.axvline(0, color=GREY, linewidth=0.6)
    gain.set(title=f"(b) τ = {table.tau.iloc[0]:g}", xlabel="gain in accuracy (percentage points)")
    return figure


def shortcut_figure(trials: DataFrame, table: DataFrame) -> Figure:
    figure = new_figure(PAGE_WIDTH, 2.6)
    deviation, width, error = figure.subplots(1, 3)
    colours = {"exact": BLUE, "thermal": VERMILION, "matched": GREEN, "trotter": GREY}
    for components, rows in table.groupby("components"):
        kernels, form = rows.set_index("tau"), "o-" if components == 1 else "s--"
        for variant in ("thermal", "matched", "trotter"):
            deviation.semilogy(kernels[f"{variant}_deviation"], form, color=colours[variant])
    lines = table[table.components == 1]
    for state, variant in (("pure", "exact"), ("thermal", "thermal")):
        width.plot(lines.tau, lines[f"{state}_width_deg"], "o-", color=colours[variant])
    scores = held_out_scores(trials).loc[1]
    for (task, form), variant in product((("sin", "o-"), ("sinc", "s--")), ("exact", "thermal", "matched")):
        error.semilogy(scores.loc[task][variant], form, color=colours[variant])
    deviation.set(title="(a) solid: D = 1, dashed: D = 2", xlabel="τ", ylabel="largest difference in k")
    width.set(title="(b)", xlabel="τ", ylabel="width (degrees)")
    error.set(title="(c) solid: sin, dashed: sinc", xlabel="τ", ylabel="held-out mean squared error")
    for axes in (deviation, error):
        mark_decades(axes.yaxis)
    names = ["pure", "thermal at the same τ", "thermal at the same width", "pure in Trotter steps"]
    handles = [Line2D([], [], color=colour) for colour in colours.values()]
    figure.legend(handles, names, loc="outside lower center", ncols=4)
    return figure


def robustness_figure(trials: DataFrame, table: DataFrame) -> Figure:
    figure = new_figure(PAGE_WIDTH, 2.6)
    width, sin, sinc = figure.subplots(1, 3)
    lines = trials[trials.components == 1]
    main = lines[lines.setting == lines.setting.iloc[0]]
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


def _intervals(axes: Axes, names: list[str], values: Series, low: Series, high: Series) -> None:
    axes.hlines(names, low, high, color=BLUE)
    axes.plot(values, names, "o", color=BLUE, markersize=4)
    axes.set_ylim(len(names) - 0.5, -0.5)
