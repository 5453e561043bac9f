"""Powdered adamantane: tumbling molecules on a face-centred cubic lattice, coupled centre to centre."""

import itertools
from collections.abc import Iterator

import numpy as np

CELL_EDGE_ANGSTROM = 9.45
PROTONS_PER_MOLECULE = 16
# μ₀γ²ħ/4π for two protons, in rad/s times Å³.
_DIPOLAR_CONSTANT = 2 * np.pi * 120_120


def powder_couplings(cells: int, samples: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """The d of Eq. 14 in rad/s between a periodic cube's 4·cells³ molecules, for random field directions."""
    tensors = _coupling_tensors(cells)
    for field in rng.normal(size=(samples, 3)):
        yield tensors @ np.outer(field, field).ravel() / (field @ field)


def _coupling_tensors(cells: int) -> np.ndarray:
    """(molecules, molecules, 9): each pair's (1 − 3 r̂r̂)/2r³, by nearest image."""
    # In units of half a cell edge.
    sites = np.array([site for site in itertools.product(range(2 * cells), repeat=3) if sum(site) % 2 == 0])
    offsets = (sites[:, None] - sites + cells) % (2 * cells) - cells
    # Half way across the cube two images are equally near. In their mean, that axis has no cross terms.
    one_sided = np.where(offsets == -cells, 0, offsets)
    products = one_sided[..., :, None] * one_sided[..., None, :]
    products[..., range(3), range(3)] = offsets**2
    squares = (offsets**2).sum(axis=2).astype(float)
    np.fill_diagonal(squares, np.inf)
    squares = squares[..., None, None]
    strengths = _DIPOLAR_CONSTANT / (np.sqrt(squares) * CELL_EDGE_ANGSTROM / 2) ** 3
    return (strengths * (np.eye(3) - 3 * products / squares) / 2).reshape(len(sites), len(sites), 9)
