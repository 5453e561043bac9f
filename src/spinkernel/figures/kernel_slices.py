"""Figs. S4 to S9: a kernel of two components, as k((P₁, P₂), (P₃, 0)) at each of 17 values of P₃."""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from pathlib import PurePath

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from spinkernel.figures.labels import show_note
from spinkernel.figures.plates import Plate
from spinkernel.figures.style import PAGE_WIDTH
from spinkernel.paper.slots import Slot

SLICES_DEG = np.linspace(-90, 90, 17)
GRID_DEG = np.linspace(-90, 90, 33)
TICKS_DEG = np.array([-60, 0, 60])
COLUMNS, ROWS = 6, 3
# From one tile to the next, in the degrees of the one pair of axes that holds them all: 17 would be slow.
ACROSS, DOWN = 196, 220


def save_slices(slots: Sequence[Slot], paths: Sequence[str]) -> None:
    """`paths` has the files of one figure after another: a figure for each slot, and maybe more."""
    figures = [list(files) for _, files in groupby(paths, lambda path: PurePath(path).stem)]
    for files, slot in zip_longest(figures, slots):
        plot_slices(slot).save(files)


def plot_slices(slot: Slot | None) -> Plate:
    """`slot` is None where the config has fewer kernels than the paper has figures."""
    if slot is None or slot.lack:
        return _placeholder(slot)
    grid = np.stack(np.meshgrid(GRID_DEG, GRID_DEG), axis=-1).reshape(-1, 2)
    others = np.column_stack([SLICES_DEG, np.zeros_like(SLICES_DEG)])
    values = slot.kernel(np.radians(others), np.radians(grid)).reshape(-1, len(GRID_DEG), len(GRID_DEG))
    plate = Plate(PAGE_WIDTH, 4.3)
    plate.record(
        slot, P3_deg=SLICES_DEG[:, None, None], P2_deg=GRID_DEG[:, None], P1_deg=GRID_DEG, k=values.round(8)
    )
    axes = plate.axes(0.55, 0.4, 6.35, 3.4)
    shades = ScalarMappable(Normalize(min(values.min(), 0.99), 1), "viridis")
    edge = 90 + (GRID_DEG[1] - GRID_DEG[0]) / 2
    for index, (slice_deg, tile) in enumerate(zip(SLICES_DEG, values, strict=True)):
        x, y = ACROSS * (index % COLUMNS), -DOWN * (index // COLUMNS)
        extent = (x - edge, x + edge, y - edge, y + edge)
        axes.imshow(shades.to_rgba(tile, bytes=True), origin="lower", extent=extent, interpolation="none")
        axes.text(x, y + edge + 7, _minus(f"P₃ = {slice_deg:g}°"), ha="center", fontsize=7)
    labels = [_minus(str(tick)) for tick in TICKS_DEG]
    # The colour bar takes the last tile's place.
    axes.set_xticks(np.add.outer(ACROSS * np.arange(COLUMNS - 1), TICKS_DEG).ravel(), labels * (COLUMNS - 1))
    axes.set_yticks(np.add.outer(-DOWN * np.arange(ROWS), TICKS_DEG).ravel(), labels * ROWS)
    axes.set(
        xlim=(-edge, ACROSS * (COLUMNS - 1) + edge),
        ylim=(-DOWN * (ROWS - 1) - edge, edge),
        xlabel="P₁ (degrees)",
        ylabel="P₂ (degrees)",
        frame_on=False,
    )
    plate.figure.colorbar(shades, plate.axes(6.0, 2.8, 0.12, 0.98), label="k")
    plate.figure.text(0.55 / plate.width, 0.965, _heading(slot))
    return plate


def _placeholder(slot: Slot | None) -> Plate:
    plate = Plate(PAGE_WIDTH, 1.0)
    axes = plate.axes(0.55, 0.3, 6.35, 0.6)
    if slot is None:
        show_note(axes, "not configured: this run has fewer kernels of two components than the paper")
    else:
        plate.show_lack(axes, slot)
        plate.figure.text(0.55 / plate.width, 0.8, _heading(slot))
    return plate


def _heading(slot: Slot) -> str:
    of_sample = f" of {slot.identity.sample}" if slot.identity.sample else ""
    return f"{slot.source.capitalize()} kernel{of_sample}, {slot.source.time_symbol} = {slot.time:g}"


def _minus(text: str) -> str:
    return text.replace("-", "−")
