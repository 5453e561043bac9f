"""What the paper's figures share: a figure that keeps its plotted numbers, and titles, notes and legends."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath
from string import ascii_lowercase
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from spinkernel.figures.style import GREY, new_figure, save_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.paper.kernel_entries import KernelEntry


class DataFigure:
    """A matplotlib figure of `width` by `height` inches, together with the numbers that it plots."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.figure = new_figure(width, height, layout=None)
        self._records: list[dict[str, np.ndarray]] = []

    def add_axes(self, left: float, top: float, width: float, height: float) -> Axes:
        """Add a panel. All four are in inches, and `left` and `top` count from the top left corner."""
        bottom = self.height - top - height
        return self.figure.add_axes(
            (left / self.width, bottom / self.height, width / self.width, height / self.height)
        )

    def record(self, entry: KernelEntry, **columns: Any) -> None:
        """Add rows on this kernel to the figure's CSV file. The columns are broadcast against each other."""
        sample = {"sample": entry.identity.sample} if entry.identity.sample else {}
        values = {"source": entry.source, "kernel": entry.label, **sample, **columns}
        arrays = np.broadcast_arrays(*(np.atleast_1d(value) for value in values.values()))
        self._records.append({name: array.ravel() for name, array in zip(values, arrays, strict=True)})

    def show_missing(self, axes: Axes, entry: KernelEntry, **columns: Any) -> None:
        """Fill a panel with the reason why its kernel is missing, and record that with these columns."""
        show_note(axes, entry.missing_reason.replace(": ", ":\n"))
        self.record(entry, **columns, status=entry.missing_reason)

    def save(self, paths: Iterable[str]) -> None:
        """Write the picture to each `.png` and `.pdf` path, and the recorded numbers to each `.csv` path."""
        names = dict.fromkeys(["source", "kernel", *(name for record in self._records for name in record)])
        for path in paths:
            if PurePath(path).suffix == ".csv":
                write_table(path, {name: self._column(name) for name in names})
            else:
                save_figure(self.figure, [path])

    def _column(self, name: str) -> np.ndarray | list[Any]:
        """Join one column of all records, with empty cells for the records that do not have it."""
        parts = [record.get(name, np.full(len(record["source"]), None)) for record in self._records]
        return parts[0] if len(parts) == 1 else [cell for part in parts for cell in part.tolist()]


def show_note(axes: Axes, text: str) -> None:
    """Fill a panel with a note in place of a plot."""
    axes.set(xticks=[], yticks=[], facecolor="0.96")
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", color=GREY)


def set_title(axes: Axes, text: str) -> None:
    """Put a title above the panel's left edge."""
    # A fixed height spares matplotlib from measuring every tick label.
    axes.set_title(text, loc="left", y=1, pad=4)


def panel_letter(index: int) -> str:
    """Return a to z for 0 to 25, then aa, bb and so on."""
    return ascii_lowercase[index % 26] * (index // 26 + 1)


def with_colours(entries: Sequence[KernelEntry]) -> list[tuple[KernelEntry, tuple]]:
    """Pair each complete kernel with a colour, from dark to light as time grows.

    Missing kernels use up a colour too, so that each kernel keeps its own as others are acquired.
    """
    colours = colormaps["viridis"](np.linspace(0, 0.85, len(entries)))
    pairs = zip(entries, colours, strict=True)
    return [(entry, tuple(colour)) for entry, colour in pairs if not entry.missing_reason]


def legend_handles(entries: Sequence[KernelEntry]) -> list[Line2D]:
    """Return the legend for `with_colours`, which also names the missing kernels."""
    colours = {entry.time: colour for entry, colour in with_colours(entries)}
    return [
        Line2D([], [], linestyle=":", color="0.75", label=f"{entry.label}, {entry.missing_reason}")
        if entry.missing_reason
        else Line2D([], [], color=colours[entry.time], label=entry.label)
        for entry in entries
    ]


def source_title(entries: Sequence[KernelEntry]) -> str:
    """Name the source of these kernels, and their sample if it has a name."""
    return ", ".join(filter(None, [entries[0].source.description, entries[0].identity.sample]))


def missing_summary(entries: Sequence[KernelEntry]) -> str:
    """Say why a panel for several kernels has none, such as "incomplete or not acquired"."""
    return " or\n".join(sorted({entry.missing_reason.partition(":")[0] for entry in entries}))
