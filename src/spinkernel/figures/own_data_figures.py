"""How the models were tuned on the user's data, and what they predict for its test rows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spinkernel.figures.style import BLUE, GREY, PAGE_WIDTH, VERMILION, new_figure
from spinkernel.own_data.outcome import LABELS, SYMBOLS, Outcome

# More classes than this leave no room for their names and counts.
_LEGIBLE_CLASSES = 10


def tuning_figure(outcome: Outcome) -> Figure:
    tunings = {model: tuning for model, tuning in outcome.tunings.items() if model != "linear"}
    figure = new_figure(PAGE_WIDTH, 2.5)
    panels = figure.subplots(1, len(tunings), sharey=True)
    linear = outcome.score_of(outcome.tunings["linear"].losses.min())
    for axes, (model, tuning) in zip(panels, tunings.items(), strict=True):
        scores = outcome.score_of(tuning.losses.min(axis=1))
        axes.plot(tuning.settings, scores, "o-", color=BLUE, label=f"at the best {outcome.strength_symbol}")
        axes.plot(tuning.setting, scores[tuning.best[0]], "*", color=VERMILION, ms=9, label="chosen")
        axes.axhline(linear, color=GREY, linestyle="--", label=LABELS["linear"])
        axes.set(title=LABELS[model], xlabel=SYMBOLS[model])
        if SYMBOLS[model] == "N":
            axes.set_xticks(tuning.settings)
        else:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
            axes.tick_params(which="minor", labelbottom=False)
    panels[0].set_ylabel(f"cross-validated {'accuracy' if outcome.rows.classes else 'RMS error'}")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def held_out_figure(outcome: Outcome) -> Figure:
    rows, count = outcome.rows, len(outcome.predicted)
    figure = new_figure(PAGE_WIDTH, PAGE_WIDTH / count + 0.6)
    panels = figure.subplots(1, count, sharex=True, sharey=True)
    truth = rows.targets[~rows.training]
    for axes, (model, predicted) in zip(panels, outcome.predicted.items(), strict=True):
        if rows.classes:
            _confusion(axes, truth, predicted, rows.classes)
        else:
            axes.axline((truth.mean(), truth.mean()), slope=1, color=GREY, linewidth=0.6)
            axes.plot(predicted, truth, "o", color=BLUE, alpha=0.5, markeredgewidth=0)
            axes.set_box_aspect(1)
        axes.set(title=LABELS[model], xlabel="predicted")
    panels[0].set_ylabel(f"true {_short(rows.target, 30)}")
    return figure


def _confusion(axes: Axes, truth: np.ndarray, predicted: np.ndarray, classes: list[str]) -> None:
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, (truth, predicted), 1)
    shares = counts / counts.sum(axis=1, keepdims=True)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    if len(classes) <= _LEGIBLE_CLASSES:
        names = [_short(name, 14) for name in classes]
        axes.set_xticks(range(len(classes)), names, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(classes)), names)
        for (row, column), number in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.6 else "black"
            axes.text(column, row, str(number), ha="center", va="center", color=colour, fontsize=7)


def _short(name: str, length: int) -> str:
    return name if len(name) <= length else f"{name[: length - 1]}…"
