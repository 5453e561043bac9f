"""A figure together with the numbers that it plots."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spinkernel.figures.labels import show_note
from spinkernel.figures.lean_font import lean_font_family
from spinkernel.figures.style import new_figure, save_figure
from spinkernel.files.spreadsheet import write_table
from spinkernel.paper.slots import Slot


@dataclass
class Plate:
    """Panels are placed by hand, in inches: a layout engine would double the time to draw them."""

    width: float
    height: float
    figure: Figure = field(init=False)
    _blocks: list[dict[str, np.ndarray]] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        self.figure = new_figure(self.width, self.height, layout=None)
        mpl.rcParams["font.family"] = lean_font_family()

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        """`left` and `top` are measured from the figure's top left corner."""
        bottom = self.height - top - height
        return self.figure.add_axes(
            (left / self.width, bottom / self.height, width / self.width, height / self.height)
        )

    def record(self, slot: Slot, **columns: Any) -> None:
        """Keep plotted numbers. Single values are repeated beside arrays."""
        sample = {"sample": slot.identity.sample} if slot.identity.sample else {}
        values = {"source": slot.source, "kernel": slot.label, **sample, **columns}
        arrays = np.broadcast_arrays(*(np.atleast_1d(value) for value in values.values()))
        self._blocks.append({name: array.ravel() for name, array in zip(values, arrays, strict=True)})

    def show_lack(self, axes: Axes, slot: Slot, **columns: Any) -> None:
        show_note(axes, slot.lack.replace(": ", ":\n"))
        self.record(slot, **columns, status=slot.lack)

    def save(self, paths: Sequence[str]) -> None:
        """`paths` are the pictures, then the CSV file for the numbers."""
        *pictures, numbers = paths
        for axis in (axis for axes in self.figure.axes for axis in (axes.xaxis, axes.yaxis)):
            if not axis.get_label_text():
                # Or matplotlib would measure every tick label, to place a label that is not there.
                axis.set_label_coords(0, 0)
        save_figure(self.figure, pictures)
        names = dict.fromkeys(["source", "kernel", *(name for block in self._blocks for name in block)])
        write_table(numbers, {name: self._column(name) for name in names})

    def _column(self, name: str) -> np.ndarray | list[Any]:
        """A block that lacks it leaves its cells empty."""
        parts = [block.get(name, np.full(len(block["source"]), None)) for block in self._blocks]
        return parts[0] if len(parts) == 1 else [cell for part in parts for cell in part.tolist()]
