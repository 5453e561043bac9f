"""The drawings of Fig. 1: the molecule and the circuit."""

from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle

from spinkernel.figures.style import GREY, SKY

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
