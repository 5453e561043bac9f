"""A figure for each study, from its trials and the tables of its conclusion."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame, Series

from spinkernel.figures.labels import mark_decades
from spinkernel.figures.style import BLUE, COLOURS, GREY, PAGE_WIDTH, VERMILION, new_figure


def gaussian_figure(trials: DataFrame, table: DataFrame) -> Figure:
    figure = new_figure(PAGE_WIDTH, 2.2)
    errors, accuracies = figure.subplots(1, 2)
    for axes, measure, scale, parity in ((errors, "RMS error", 1, 1), (accuracies, "accuracy", 100, 0)):
        rows = table[table.measure == measure]
        _intervals(axes, list(rows.dataset), scale * rows.contrast, scale * rows.low, scale * rows.high)
        axes.axvline(parity, color=GREY, linewidth=0.6)
    errors.set(title="(a) regression: left favours the spin kernel", xscale="log")
    errors.set_xlabel("RMS error, spin over Gaussian")
    errors.xaxis.set_major_formatter("{x:g}")
    errors.tick_params(which="minor", labelbottom=False)
    accuracies.set_title("(b) classification: right favours the spin kernel")
    accuracies.set_xlabel("accuracy, spin less Gaussian (percentage points)")
    return figure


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
    figure = new_figure(PAGE_WIDTH, 2.5)
    deviation, width, error = figure.subplots(1, 3)
    for components, rows in table.groupby("components"):
        kernels, form = rows.groupby("tau").first(), "o-" if components == 1 else "s--"
        deviation.semilogy(
            kernels.thermal_deviation, form, color=VERMILION, label=f"thermal, D = {components}"
        )
        deviation.semilogy(kernels.trotter_deviation, form, color=GREY, label=f"Trotter, D = {components}")
    lines = table[table.components == 1]
    for state, variant, colour in (("pure", "exact", BLUE), ("thermal", "thermal", VERMILION)):
        width.plot(lines.groupby("tau")[f"{state}_width_deg"].first(), "o-", color=colour, label=state)
        for task, form in (("sin", "o-"), ("sinc", "s--")):
            rows = lines[lines.task == task]
            error.semilogy(
                rows.tau, rows[f"held_out_{variant}"], form, color=colour, label=f"{state}, {task}"
            )
    deviation.set(title="(a)", xlabel="τ", ylabel="largest difference in k")
    width.set(title="(b)", xlabel="τ", ylabel="width (degrees)")
    error.set(title="(c)", xlabel="τ", ylabel="held-out mean squared error")
    deviation.legend()
    width.legend()
    error.set_ylim(top=300 * error.get_ylim()[1])
    error.legend(
        loc="upper center", ncols=2, columnspacing=0.6, handlelength=1.6, handletextpad=0.3, fontsize=6
    )
    for axes in (deviation, error):
        mark_decades(axes.yaxis)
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
