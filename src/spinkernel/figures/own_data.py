"""How the models were tuned on the user's data, and what they predict for its test rows."""

import math
import textwrap
from itertools import cycle, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from sklearn.metrics import confusion_matrix

from spinkernel.figures.style import BLUE, COLOURS, GREY, PAGE_WIDTH, VERMILION, new_figure
from spinkernel.own_data.comparison import Comparison
from spinkernel.own_data.families import CONSTANT, LABELS, LINEAR, Search

_AXIS_LABELS = {"span_deg": "span × √repeats (°)", "tau": "τ", "N": "N", "gamma": "γ"}
# In inches: the room that a class needs for its name and its counts, and that of the names beside a panel.
_CLASS_WIDTH = 0.17
_NAMES_WIDTH = 1.2
_LETTER_HEIGHT = 0.04
"""What each letter of a slanted name adds below a panel."""
_LONGEST_NAME = 22
_NARROW_TITLE = 15
"""The letters that fit above one of four panels."""


def tuning_figure(comparison: Comparison) -> Figure:
    """Plot each kernel's cross-validated score against its width, at the best regularisation."""
    searches = {model: search for model, search in comparison.searches.items() if model != LINEAR}
    figure = new_figure(PAGE_WIDTH, 2.5)
    panels = figure.subplots(1, len(searches), sharey=True)
    linear = comparison.tuning_scores(LINEAR).min()
    for axes, (model, search) in zip(panels, searches.items(), strict=True):
        chosen = _search_curves(axes, search, comparison.tuning_scores(model).min(axis=1))
        reference = axes.axhline(linear, color=GREY, linestyle="--")
        axes.set_title(LABELS[model])
    panels[0].set_ylabel(f"cross-validated {'log loss' if comparison.rows.classes else 'RMS error'}")
    labels = [f"chosen (each point is at its best {comparison.regularisation_symbol})", LABELS[LINEAR]]
    figure.legend([chosen, reference], labels, loc="outside lower center", ncols=2)
    return figure


def _search_curves(axes: Axes, search: Search, scores: np.ndarray) -> Line2D:
    """Draw a curve of `scores` for each kernel of a search, and return the marker of the best."""
    # Repeating the features narrows the kernel as a span √repeats times as wide would.
    positions = np.array([(each.value or 0) * math.sqrt(each.repeats or 1) for each in search.choices])
    kernels = np.array([each.kernel for each in search.choices])
    styles = cycle(product(["o-", "s--", "^:"], [colour for colour in COLOURS if colour != VERMILION]))
    for kernel, (line, colour) in zip(dict.fromkeys(kernels), styles, strict=False):
        axes.plot(positions[kernels == kernel], scores[kernels == kernel], line, color=colour, label=kernel)
    if search.choice.kernel:
        axes.legend()
    axes.set_xlabel(_AXIS_LABELS[search.choice.parameter])
    if search.choice.parameter == "N":
        axes.set_xticks(positions)
    else:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.tick_params(which="minor", labelbottom=False)
    best = search.tuning.best[0]
    return axes.plot(positions[best], scores[best], "*", color=VERMILION, ms=9)[0]


def held_out_figure(comparison: Comparison) -> Figure:
    """Plot each model's test predictions against the truth: a scatter plot, or a confusion matrix.

    Many classes need wider panels, which are then stacked.
    """
    rows, truth = comparison.rows, comparison.held_out.truth
    models = [model for model in comparison.predicted if model != CONSTANT]
    least_side = _CLASS_WIDTH * len(rows.classes)
    across = max(1, min(len(models), int((PAGE_WIDTH - _NAMES_WIDTH) / max(least_side, 1))))
    down = math.ceil(len(models) / across)
    across = math.ceil(len(models) / down)
    margin = _NAMES_WIDTH if rows.classes else 0.5
    side = max(least_side, min((PAGE_WIDTH - margin) / across, 3))
    longest = max((len(_short(str(name))) for name in rows.classes), default=2)
    figure = new_figure(across * side + margin, down * (side + min(margin, 0.4 + _LETTER_HEIGHT * longest)))
    panels: list[Axes] = []
    for index, model in enumerate(models):
        axes = figure.add_subplot(
            down,
            across,
            index + 1,
            sharex=panels[0] if panels else None,
            sharey=panels[0] if panels else None,
        )
        panels.append(axes)
        if rows.classes:
            _confusion(axes, truth, comparison.predicted[model], rows.classes)
        else:
            axes.axline((truth.mean(), truth.mean()), slope=1, color=GREY, linewidth=0.6)
            axes.plot(comparison.predicted[model], truth, "o", color=BLUE, alpha=0.5, markeredgewidth=0)
            # Both axes get one range, so that a perfect prediction lies on the diagonal.
            axes.update_datalim(np.c_[truth, comparison.predicted[model]])
        title = textwrap.fill(LABELS[model], _NARROW_TITLE) if across > 3 else LABELS[model]
        axes.set(title=title, xlabel="predicted")
        if index % across:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel(f"true {_short(rows.target)}")
    return figure


def _confusion(axes: Axes, truth: np.ndarray, predicted: np.ndarray, classes: list[Any]) -> None:
    """Draw a confusion matrix of counts, shaded by each true class's shares."""
    counts = confusion_matrix(truth, predicted, labels=classes)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    # With a fixed aspect, the layout can push titles and labels off the figure.
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    names = [_short(str(name)) for name in classes]
    axes.set_xticks(range(len(classes)), names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(classes)), names)
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour, fontsize=6)


def _short(name: str) -> str:
    """Shorten a long name in the middle, since long names often differ only at their ends."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"
