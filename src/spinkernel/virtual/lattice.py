"""Powdered adamantane: tumbling molecules on a face-centred cubic lattice, coupled centre to centre."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

CELL_EDGE_ANGSTROM = 9.45
PROTONS_PER_MOLECULE = 16
SPIN_DEVIATION = math.sqrt(PROTONS_PER_MOLECULE / 4)
"""Of each component of a molecule's spin at high temperature. Each proton adds 1/4 to the variance."""
# μ₀γ²ħ/4π for two protons, in rad/s times Å³.
_DIPOLAR_CONSTANT = 2 * np.pi * 120_120
_GOLDEN_ANGLE = np.pi * (3 - math.sqrt(5))
# Half the diagonals of the cube's faces. Two of them in a row make the third, as their indices do under XOR.
_PART_SHIFTS = np.array([[0, 0, 0], [1, 0, 1], [0, 1, 1], [1, 1, 0]])


def powder_couplings(cells: int, directions: int) -> Iterator[np.ndarray]:
    """The d of Eq. 14 in rad/s between a periodic cube's 4·cells³ molecules, for each field direction.

    Each is an array (4, cells³, cells³), as `dynamics` takes it: the cube is four shifted copies of one part.
    The directions lie on a spiral that covers half the sphere evenly.
    """
    tensors = _coupling_tensors(cells)
    flat = tensors.reshape(-1, 9)
    for index in range(directions):
        height, azimuth = (index + 0.5) / directions, index * _GOLDEN_ANGLE
        radius = math.sqrt(1 - height**2)
        field = [radius * math.cos(azimuth), radius * math.sin(azimuth), height]
        yield (flat @ np.outer(field, field).ravel()).reshape(tensors.shape[:3])


def thermal_states(molecules: int, states: int, rng: np.random.Generator) -> np.ndarray:
    """A batch of random states at high temperature."""
    return rng.normal(0, SPIN_DEVIATION, (3, molecules, states)).astype(np.float32)


def _coupling_tensors(cells: int) -> np.ndarray:
    """(4, cells³, cells³, 3, 3): each pair's (1 − 3 r̂r̂)/2r³, by nearest image."""
    # In units of half a cell edge.
    places = itertools.product(range(cells), range(cells), range(2 * cells))
    part = np.array([site for site in places if sum(site) % 2 == 0])
    separations = part[:, None] - part + cells * _PART_SHIFTS[:, None, None]
    offsets = (separations + cells) % (2 * cells) - cells
    # Half way across the cube two images are equally near. In their mean, that axis has no cross terms.
    one_sided = np.where(offsets == -cells, 0, offsets)
    products = one_sided[..., :, None] * one_sided[..., None, :]
    products[..., range(3), range(3)] = offsets**2
    squares = (offsets**2).sum(axis=-1).astype(float)
    np.fill_diagonal(squares[0], np.inf)
    squares = squares[..., None, None]
    strengths = _DIPOLAR_CONSTANT / (np.sqrt(squares) * CELL_EDGE_ANGSTROM / 2) ** 3
    return strengths * (np.eye(3) - 3 * products / squares) / 2
