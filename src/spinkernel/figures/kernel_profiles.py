"""Kernels of one component: their shapes (Figs. 1c and S3) and their multiple-quantum spectra (Fig. 1d)."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes

from spinkernel.figures.apparatus import draw_circuit, draw_molecule
from spinkernel.figures.labels import (
    coloured,
    lack_summary,
    mark_decades,
    set_title,
    show_note,
    side_name,
    slot_handles,
)
from spinkernel.figures.plates import Plate
from spinkernel.figures.style import COLUMN_WIDTH, GREY, PAGE_WIDTH
from spinkernel.paper.slots import Slot, usable

DIFFERENCES_DEG = np.linspace(-90, 90, 181)
LEGEND_ROW_HEIGHT = 0.15
LEAST_INTENSITY = 1e-4


def plot_simulated_profiles(slots: Sequence[Slot]) -> Plate:
    """Fig. S3."""
    plate = Plate(COLUMN_WIDTH, 2.65 + _legend_height(slots))
    axes = plate.axes(0.55, 0.1, 2.72, 2.0)
    _plot_shapes(plate, axes, slots, "")
    _add_legend(plate, slots)
    return plate


def plot_overview(slots: Sequence[Slot]) -> Plate:
    """Fig. 1."""
    plate = Plate(PAGE_WIDTH, 4.6 + _legend_height(slots))
    molecule, circuit = plate.axes(0.6, 0.22, 2.8, 1.55), plate.axes(4.1, 0.22, 2.8, 1.55)
    draw_molecule(molecule)
    draw_circuit(circuit)
    set_title(molecule, "(a) the paper's sample: adamantane, C₁₀H₁₆")
    set_title(circuit, "(b) the circuit that encodes x")
    shapes, spectra = plate.axes(0.6, 2.1, 2.8, 1.95), plate.axes(4.1, 2.1, 2.8, 1.95)
    set_title(shapes, f"(c) kernel: {side_name(slots)}")
    set_title(spectra, f"(d) spectra: {side_name(slots)}")
    if usable(slots):
        _plot_shapes(plate, shapes, slots, "c")
        _plot_spectra(plate, spectra, slots)
    else:
        for axes in (shapes, spectra):
            show_note(axes, lack_summary(slots))
    _add_legend(plate, slots)
    return plate


def _plot_shapes(plate: Plate, axes: Axes, slots: Sequence[Slot], panel: str) -> None:
    # The paper shows the echo's decay too, which only reference rows can give.
    decays = any(slot.echo_height is not None for slot in usable(slots))
    for slot, colour in coloured(slots):
        values = slot.kernel(np.radians(DIFFERENCES_DEG)[:, None], [[0.0]])[:, 0]
        signal = {} if slot.echo_height is None else {"signal": values * slot.echo_height}
        look = "--" if decays and not signal else "-"
        axes.plot(DIFFERENCES_DEG, signal.get("signal", values), look, color=colour)
        plate.record(slot, panel=panel, difference_deg=DIFFERENCES_DEG, k=values, **signal)
    if decays and any(slot.echo_height is None for slot in usable(slots)):
        note = "dashed: k alone,\nfor want of\nreference rows"
        axes.text(0.02, 0.98, note, transform=axes.transAxes, va="top", fontsize=6.5, color=GREY)
    axes.set(xlim=(-90, 90), xticks=range(-90, 91, 45), xlabel="x − x′ (degrees)")
    axes.set_ylabel("k × echo height (plain FID = 1)" if decays else "k(x, x′)")


def _plot_spectra(plate: Plate, axes: Axes, slots: Sequence[Slot]) -> None:
    """As fitted, before the repair, so that the noise shows."""
    highest = 10
    for slot, colour in coloured(slots):
        order, intensity, error, is_clear = map(np.array, zip(*slot.spectrum, strict=True))
        plate.record(slot, panel="d", order=order, intensity=intensity, intensity_error=error)
        clear = is_clear & (intensity > LEAST_INTENSITY)
        axes.errorbar(
            order, np.where(clear, intensity, np.nan), error, fmt="o-", color=colour, elinewidth=0.6
        )
        axes.plot(order[~clear], intensity[~clear], "o", color=colour, markerfacecolor="none", mew=0.5)
        highest = max(highest, order[clear].max(initial=0))
    axes.set(yscale="log", xlim=(-1, highest + 3), ylim=(LEAST_INTENSITY, 1.3))
    axes.set(xlabel="coherence order m", ylabel="intensity")
    axes.locator_params(axis="x", integer=True, steps=[1, 2, 4, 10])
    mark_decades(axes.yaxis)


def _legend_columns(slots: Sequence[Slot]) -> int:
    # A lacking kernel has a long label.
    return 2 if any(slot.lack for slot in slots) else 3


def _legend_height(slots: Sequence[Slot]) -> float:
    return LEGEND_ROW_HEIGHT * ceil(len(slots) / _legend_columns(slots))


def _add_legend(plate: Plate, slots: Sequence[Slot]) -> None:
    for slot in slots:
        if slot.lack:
            plate.record(slot, status=slot.lack)
    handles, columns = slot_handles(slots), _legend_columns(slots)
    plate.figure.legend(handles=handles, loc="lower center", ncols=columns, handlelength=1.2, columnspacing=1)
