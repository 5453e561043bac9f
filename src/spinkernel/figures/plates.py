"""A figure together with the numbers that it plots, and the pieces that the paper's figures share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from spinkernel.figures.style import GREY, new_figure, save_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.learning.slots import Slot

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass
class Plate:
    """Panels are placed by hand, in inches: a layout engine would double the time to draw them."""

    width: float
    height: float
    figure: Figure = field(init=False)
    _blocks: list[dict[str, np.ndarray]] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        self.figure = new_figure(self.width, self.height, layout=None)

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        """`left` and `top` are measured from the figure's top left corner."""
        bottom = self.height - top - height
        return self.figure.add_axes(
            (left / self.width, bottom / self.height, width / self.width, height / self.height)
        )

    def record(self, slot: Slot, **columns: Any) -> None:
        """Keep plotted numbers. Single values are repeated beside arrays."""
        values = {"source": slot.source, "kernel": slot.label, **columns}
        arrays = np.broadcast_arrays(*(np.atleast_1d(value) for value in values.values()))
        self._blocks.append({name: array.ravel() for name, array in zip(values, arrays, strict=True)})

    def show_lack(self, axes: Axes, slot: Slot, **columns: Any) -> None:
        show_note(axes, slot.lack.replace(": ", ":\n"))
        self.record(slot, **columns, status=slot.lack)

    def save(self, paths: Sequence[str]) -> None:
        """`paths` are the figure's `.pdf`, `.png` and `.csv`, in that order."""
        *pictures, numbers = paths
        save_figure(self.figure, pictures)
        names = dict.fromkeys(["source", "kernel", *(name for block in self._blocks for name in block)])
        write_table(numbers, {name: self._column(name) for name in names})

    def _column(self, name: str) -> list[Any]:
        return [
            cell
            for block in self._blocks
            for cell in (block[name].tolist() if name in block else [None] * len(block["source"]))
        ]


def show_note(axes: Axes, text: str) -> None:
    """Stands in for a plot."""
    axes.set(xticks=[], yticks=[], facecolor="0.96")
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", color=GREY)


def set_title(axes: Axes, text: str) -> None:
    # A fixed height spares matplotlib from measuring every tick label.
    axes.set_title(text, loc="left", y=1, pad=4)


def panel_letter(index: int) -> str:
    """a to z, then aa, bb and so on."""
    return ascii_lowercase[index % 26] * (index // 26 + 1)


def time_colours(count: int) -> np.ndarray:
    """From dark to light as the evolution time grows."""
    return colormaps["viridis"](np.linspace(0, 0.85, count))


def mark_decades(axis: Axis) -> None:
    """Label a logarithmic axis in plain text, since the shared style parses no mathematics."""
    axis.set_major_locator(LogLocator(numticks=6))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(_power_of_ten)


def _power_of_ten(value: float, _position: int) -> str:
    exponent = round(np.log10(value))
    return (
        f"10{str(exponent).translate(_SUPERSCRIPTS)}"
        if np.isclose(value / 10.0**exponent, 1)
        else f"{value:g}"
    )


def side_name(slots: Sequence[Slot]) -> str:
    return {"simulated": "simulation", "measured": "experiment", "virtual": "virtual spectrometer"}[
        slots[0].source
    ]
