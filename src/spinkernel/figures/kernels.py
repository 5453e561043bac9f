"""The figures of the kernels themselves: Fig. 1, and Figs. S3 to S9."""

from collections.abc import Sequence
from itertools import combinations
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import Circle, Rectangle

from spinkernel.figures.panels import (
    DataFigure,
    legend_handles,
    missing_summary,
    set_title,
    show_note,
    source_title,
    with_colours,
)
from spinkernel.figures.style import COLUMN_WIDTH, GREY, PAGE_WIDTH, SKY, mark_decades
from spinkernel.paper.kernel_entries import KernelEntry, usable

# Bond lengths in ångströms.
CARBON_CARBON, CARBON_HYDROGEN = 1.54, 1.09
TETRAHEDRON = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]) / np.sqrt(3)
# The azimuth and elevation from which no atom hides another.
VIEW_DEG = (22, 8)


def adamantane() -> tuple[np.ndarray, np.ndarray]:
    """Return the positions of the 10 carbons and the 16 hydrogens in ångströms, on a diamond lattice."""
    carbons = list(CARBON_CARBON * TETRAHEDRON)
    hydrogens = list((CARBON_CARBON + CARBON_HYDROGEN) * TETRAHEDRON)
    for pair in combinations(range(4), 2):
        bridge = CARBON_CARBON * TETRAHEDRON[list(pair)].sum(axis=0)
        carbons.append(bridge)
        hydrogens += list(bridge - CARBON_HYDROGEN * np.delete(TETRAHEDRON, pair, axis=0))
    return np.array(carbons), np.array(hydrogens)


def _view(azimuth: float, elevation: float) -> np.ndarray:
    """Return the unit vectors to the right, up and towards a viewer at these angles, in radians."""
    right = np.array([-np.sin(azimuth), np.cos(azimuth), 0])
    towards = np.array([np.cos(azimuth), np.sin(azimuth), np.tan(elevation)]) * np.cos(elevation)
    return np.array([right, np.cross(towards, right), towards])


def draw_molecule(axes: Axes) -> None:
    """Draw Fig. 1a: a ball-and-stick model of adamantane."""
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
    """Draw Fig. 1b: the circuit of Eq. 13, with one period of evolution for each component of x."""
    text_style: dict = {
        "ha": "center",
        "va": "center",
        "parse_math": True,
        "math_fontfamily": "stixsans",
        "zorder": 4,
    }
    for y in (1.0, 2.6, 3.4, 4.2):
        axes.plot([1.0, 6.15, np.nan, 6.85, 9.9], [y] * 5, color=GREY, linewidth=0.8)
        axes.text(6.5, y, "⋯", **text_style)
    for left, index in ((1.4, "1"), (3.8, "2"), (7.2, "D")):
        axes.add_artist(
            Rectangle((left, 0.5), 2.1, 4.2, facecolor="#E4F2FB", edgecolor="black", lw=0.6, zorder=3)
        )
        axes.text(left + 1.05, 2.6, rf"$e^{{-iH(x_{index})\tau}}$", fontsize=10, **text_style)
    axes.text(1.15, 1.8, "⋮", **text_style)
    axes.text(0.45, 2.6, r"$\rho_\mathrm{eq}$", fontsize=10, **text_style)
    axes.text(10.6, 2.6, r"$\rho(\mathbf{x})$", fontsize=10, **text_style)
    axes.set(xlim=(0, 11.2), ylim=(0, 5.2))
    axes.set_axis_off()


DIFFERENCES_DEG = np.linspace(-90, 90, 181)
LEGEND_ROW_HEIGHT = 0.15
LOWEST_INTENSITY = 1e-4


def plot_simulated_kernels(entries: Sequence[KernelEntry]) -> DataFigure:
    """Draw Fig. S3: the simulated kernels of one component against x − x′."""
    result = DataFigure(COLUMN_WIDTH, 2.65 + _legend_height(entries))
    axes = result.add_axes(0.55, 0.1, 2.72, 2.0)
    _plot_shapes(result, axes, entries, "")
    _add_legend(result, entries)
    return result


def plot_experimental_kernels(entries: Sequence[KernelEntry]) -> DataFigure:
    """Draw Fig. 1: the sample, the circuit, and the kernels of one component with their spectra."""
    result = DataFigure(PAGE_WIDTH, 4.6 + _legend_height(entries))
    molecule, circuit = result.add_axes(0.6, 0.22, 2.8, 1.55), result.add_axes(4.1, 0.22, 2.8, 1.55)
    draw_molecule(molecule)
    draw_circuit(circuit)
    set_title(molecule, "(a) the paper's sample: adamantane, C₁₀H₁₆")
    set_title(circuit, "(b) the circuit that encodes x")
    shapes, spectra = result.add_axes(0.6, 2.1, 2.8, 1.95), result.add_axes(4.1, 2.1, 2.8, 1.95)
    set_title(shapes, f"(c) kernel: {source_title(entries)}")
    set_title(spectra, f"(d) spectra: {source_title(entries)}")
    if usable(entries):
        _plot_shapes(result, shapes, entries, "c")
        _plot_spectra(result, spectra, entries)
    else:
        for axes in (shapes, spectra):
            show_note(axes, missing_summary(entries))
    _add_legend(result, entries)
    return result


def _plot_shapes(result: DataFigure, axes: Axes, entries: Sequence[KernelEntry], panel: str) -> None:
    """Plot k against x − x′. As in the paper it is scaled by its echo, where reference rows give that."""
    shows_decay = any(entry.echo_height is not None for entry in usable(entries))
    for entry, colour in with_colours(entries):
        values = entry.kernel(np.radians(DIFFERENCES_DEG)[:, None], [[0.0]])[:, 0]
        signal = {} if entry.echo_height is None else {"signal": values * entry.echo_height}
        style = "--" if shows_decay and not signal else "-"
        axes.plot(DIFFERENCES_DEG, signal.get("signal", values), style, color=colour)
        result.record(entry, panel=panel, difference_deg=DIFFERENCES_DEG, k=values, **signal)
    if shows_decay and any(entry.echo_height is None for entry in usable(entries)):
        note = "dashed: k alone,\nwithout\nreference rows"
        axes.text(0.02, 0.98, note, transform=axes.transAxes, va="top", fontsize=6.5, color=GREY)
    axes.set(xlim=(-90, 90), xticks=range(-90, 91, 45), xlabel="x − x′ (degrees)")
    axes.set_ylabel("k × echo height (plain FID = 1)" if shows_decay else "k(x, x′)")


def _plot_spectra(result: DataFigure, axes: Axes, entries: Sequence[KernelEntry]) -> None:
    """Plot the intensities as fitted, negative ones aside, with open circles for those that are noise."""
    highest = 10
    for entry, colour in with_colours(entries):
        order, intensity, error, is_significant = map(np.array, zip(*entry.spectrum, strict=True))
        result.record(entry, panel="d", order=order, intensity=intensity, intensity_error=error)
        clear = is_significant & (intensity > LOWEST_INTENSITY)
        axes.errorbar(
            order, np.where(clear, intensity, np.nan), error, fmt="o-", color=colour, elinewidth=0.6
        )
        axes.plot(order[~clear], intensity[~clear], "o", color=colour, markerfacecolor="none", mew=0.5)
        highest = max(highest, order[clear].max(initial=0))
    axes.set(yscale="log", xlim=(-1, highest + 3), ylim=(LOWEST_INTENSITY, 1.3))
    axes.set(xlabel="coherence order m", ylabel="intensity")
    axes.locator_params(axis="x", integer=True, steps=[1, 2, 4, 10])
    mark_decades(axes.yaxis)


def _legend_columns(entries: Sequence[KernelEntry]) -> int:
    """Return the number of columns in the legend."""
    # A missing kernel has a long label.
    return 2 if any(entry.missing_reason for entry in entries) else 3


def _legend_height(entries: Sequence[KernelEntry]) -> float:
    """Return the height of the legend, in inches."""
    return LEGEND_ROW_HEIGHT * ceil(len(entries) / _legend_columns(entries))


def _add_legend(result: DataFigure, entries: Sequence[KernelEntry]) -> None:
    """Add the legend below the panels, and record the missing kernels."""
    for entry in entries:
        if entry.missing_reason:
            result.record(entry, status=entry.missing_reason)
    handles, columns = legend_handles(entries), _legend_columns(entries)
    result.figure.legend(
        handles=handles, loc="lower center", ncols=columns, handlelength=1.2, columnspacing=1
    )


SLICES_DEG = np.linspace(-90, 90, 17)
GRID_DEG = np.linspace(-90, 90, 33)
TICKS_DEG = np.array([-60, 0, 60])
COLUMNS, ROWS = 6, 3
# One pair of axes holds all 17 slices, which is much faster. These are the offsets between them, in degrees.
ACROSS, DOWN = 196, 220


def plot_slices(entry: KernelEntry | None) -> DataFigure:
    """Draw one of Figs. S4 to S9: k((P₁, P₂), (P₃, 0)) of a kernel of two components, in slices of P₃.

    `entry` is None where the config has fewer kernels than the paper has figures.
    """
    if entry is None or entry.missing_reason:
        return _placeholder(entry)
    grid = np.stack(np.meshgrid(GRID_DEG, GRID_DEG), axis=-1).reshape(-1, 2)
    others = np.column_stack([SLICES_DEG, np.zeros_like(SLICES_DEG)])
    values = entry.kernel(np.radians(others), np.radians(grid)).reshape(-1, len(GRID_DEG), len(GRID_DEG))
    result = DataFigure(PAGE_WIDTH, 4.3)
    result.record(
        entry, P3_deg=SLICES_DEG[:, None, None], P2_deg=GRID_DEG[:, None], P1_deg=GRID_DEG, k=values.round(8)
    )
    axes = result.add_axes(0.55, 0.4, 6.35, 3.4)
    shades = ScalarMappable(Normalize(min(values.min(), 0.99), 1), "viridis")
    edge = 90 + (GRID_DEG[1] - GRID_DEG[0]) / 2
    for index, (slice_deg, tile) in enumerate(zip(SLICES_DEG, values, strict=True)):
        x, y = ACROSS * (index % COLUMNS), -DOWN * (index // COLUMNS)
        extent = (x - edge, x + edge, y - edge, y + edge)
        axes.imshow(shades.to_rgba(tile, bytes=True), origin="lower", extent=extent, interpolation="none")
        axes.text(x, y + edge + 7, _with_minus_sign(f"P₃ = {slice_deg:g}°"), ha="center", fontsize=7)
    labels = [_with_minus_sign(str(tick)) for tick in TICKS_DEG]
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
    result.figure.colorbar(shades, result.add_axes(6.0, 2.8, 0.12, 0.98), label="k")
    result.figure.text(0.55 / result.width, 0.965, _heading(entry))
    return result


def _placeholder(entry: KernelEntry | None) -> DataFigure:
    """Draw a note that says why there are no slices."""
    result = DataFigure(PAGE_WIDTH, 1.0)
    axes = result.add_axes(0.55, 0.3, 6.35, 0.6)
    if entry is None:
        show_note(axes, "not configured: this run has fewer kernels of two components than the paper")
    else:
        result.show_missing(axes, entry)
        result.figure.text(0.55 / result.width, 0.8, _heading(entry))
    return result


def _heading(entry: KernelEntry) -> str:
    """Return a title such as "Measured kernel of glycine, N = 3"."""
    of_sample = f" of {entry.identity.sample}" if entry.identity.sample else ""
    return f"{entry.source.capitalize()} kernel{of_sample}, {entry.source.time_symbol} = {entry.time:g}"


def _with_minus_sign(text: str) -> str:
    return text.replace("-", "−")
