"""The titles, notes, legends and colours that the paper's figures share."""

from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullLocator

from spinkernel.figures.style import GREY
from spinkernel.kernels.identity import Source
from spinkernel.paper.slots import Slot
from spinkernel.report.typesetting import power_of_ten

_SIDES = {
    Source.SIMULATED: "simulation",
    Source.MEASURED: "experiment",
    Source.VIRTUAL: "virtual spectrometer",
}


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


def coloured(slots: Sequence[Slot]) -> list[tuple[Slot, tuple]]:
    """The usable slots, from dark to light as time grows. Each keeps its colour as others arrive."""
    colours = colormaps["viridis"](np.linspace(0, 0.85, len(slots)))
    return [(slot, tuple(colour)) for slot, colour in zip(slots, colours, strict=True) if not slot.lack]


def slot_handles(slots: Sequence[Slot]) -> list[Line2D]:
    """A legend for `coloured`, which names the kernels that are lacking too."""
    colours = {slot.time: colour for slot, colour in coloured(slots)}
    return [
        Line2D([], [], linestyle=":", color="0.75", label=f"{slot.label}, {slot.lack}")
        if slot.lack
        else Line2D([], [], color=colours[slot.time], label=slot.label)
        for slot in slots
    ]


def mark_decades(axis: Axis) -> None:
    """Label a logarithmic axis in plain text, since the shared style parses no mathematics."""
    low, high = np.log10(axis.get_view_interval())
    if high - low < 2:
        # Otherwise it might hold no tick at all.
        axis.set_view_interval(10 ** np.floor(low), 10 ** np.ceil(high))
    axis.set_major_locator(LogLocator(numticks=6))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(_power_of_ten)


def _power_of_ten(value: float, _position: float) -> str:
    return power_of_ten(round(np.log10(value)))


def side_name(slots: Sequence[Slot]) -> str:
    """With the sample, where it has a name."""
    return ", ".join(filter(None, [_SIDES[slots[0].source], slots[0].identity.sample]))


def lack_summary(slots: Sequence[Slot]) -> str:
    """For a panel of several kernels, none of them usable."""
    return " or\n".join(sorted({slot.lack.partition(":")[0] for slot in slots}))
