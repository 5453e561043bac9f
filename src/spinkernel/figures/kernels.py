"""The figures of the kernels themselves: Fig. 1, and Figs. S3 to S9."""

from collections.abc import Sequence
from itertools import combinations, groupby, zip_longest
from math import ceil
from pathlib import PurePath

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import Circle, Rectangle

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
from spinkernel.figures.style import COLUMN_WIDTH, GREY, PAGE_WIDTH, SKY
from spinkernel.paper.slots import Slot, usable

# Bond lengths in ångströms.
CARBON_CARBON, CARBON_HYDROGEN = 1.54, 1.09
TETRAHEDRON = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]) / np.sqrt(3)
# The azimuth and elevation from which no atom hides another.
VIEW_DEG = (22, 8)


def adamantane() -> tuple[np.ndarray, np.ndarray]:
    """The positions of the carbons and of the hydrogens: a cage cut from the diamond lattice."""
    carbons = list(CARBON_CARBON * TETRAHEDRON)
    hydrogens = list((CARBON_CARBON + CARBON_HYDROGEN) * TETRAHEDRON)
    for pair in combinations(range(4), 2):
        bridge = CARBON_CARBON * TETRAHEDRON[list(pair)].sum(axis=0)
        carbons.append(bridge)
        hydrogens += list(bridge - CARBON_HYDROGEN * np.delete(TETRAHEDRON, pair, axis=0))
    return np.array(carbons), np.array(hydrogens)


def _view(azimuth: float, elevation: float) -> np.ndarray:
    """The directions to the right, up and towards the viewer."""
    right = np.array([-np.sin(azimuth), np.cos(azimuth), 0])
    towards = np.array([np.cos(azimuth), np.sin(azimuth), np.tan(elevation)]) * np.cos(elevation)
    return np.array([right, np.cross(towards, right), towards])


def draw_molecule(axes: Axes) -> None:
    carbons, hydrogens = adamantane()
    atoms = np.concatenate([carbons, hydrogens]) @ _view(*np.radians(VIEW_DEG)).T
    for one, other in combinations(atoms, 2):
        if np.linalg.norm(one - other) < 1.05 * CARBON_CARBON:
            depth = min(one[2], other[2]) - 0.01
            axes.plot([one[0], other[0]], [one[1], other[1]], color="0.45", linewidth=1.6, zorder=10 + depth)
    for index, (x, y, depth) in enumerate(atoms):
        radius, colour = (0.29, "0.25") if index < len(carbons) else (0.21, SKY)
        axes.add_artist(
            Circle((x, y), radius, facecolor=colour, edgecolor="black", lw=0.4, zorder=10 + depth)
        )
    for y, name, radius, colour in ((0.4, "C", 0.29, "0.25"), (-0.5, "¹H", 0.21, SKY)):
        axes.add_artist(Circle((3.9, y), radius, facecolor=colour, edgecolor="black", lw=0.4))
        axes.text(4.4, y, name, va="center")
    axes.set(xlim=(-5.42, 5.42), ylim=(-3, 3))
    axes.set_axis_off()


def draw_circuit(axes: Axes) -> None:
    words: dict = {
        "ha": "center",
        "va": "center",
        "parse_math": True,
        "math_fontfamily": "stixsans",
        "zorder": 4,
    }
    for y in (1.0, 2.6, 3.4, 4.2):
        axes.plot([1.0, 6.15, np.nan, 6.85, 9.9], [y] * 5, color=GREY, linewidth=0.8)
        axes.text(6.5, y, "⋯", **words)
    for left, index in ((1.4, "1"), (3.8, "2"), (7.2, "D")):
        axes.add_artist(
            Rectangle((left, 0.5), 2.1, 4.2, facecolor="#E4F2FB", edgecolor="black", lw=0.6, zorder=3)
        )
        axes.text(left + 1.05, 2.6, rf"$e^{{-iH(x_{index})\tau}}$", fontsize=10, **words)
    axes.text(1.15, 1.8, "⋮", **words)
    axes.text(0.45, 2.6, r"$\rho_\mathrm{eq}$", fontsize=10, **words)
    axes.text(10.6, 2.6, r"$\rho(\mathbf{x})$", fontsize=10, **words)
    axes.set(xlim=(0, 11.2), ylim=(0, 5.2))
    axes.set_axis_off()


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
