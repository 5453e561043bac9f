"""Powdered adamantane as classical spins on a face-centred cubic lattice: couplings, states and dynamics."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

import numpy as np

from spinkernel.hamiltonian import Anisotropy

CELL_EDGE_ANGSTROM = 9.45
PROTONS_PER_MOLECULE = 16
SPIN_DEVIATION = math.sqrt(PROTONS_PER_MOLECULE / 4)
"""The standard deviation of each component of a molecule's spin. Each proton adds 1/4 to the variance."""
# μ₀γ²ħ/4π for two protons, in rad/s times Å³.
_DIPOLAR_CONSTANT = 2 * np.pi * 120_120
_GOLDEN_ANGLE = np.pi * (3 - math.sqrt(5))
# Half the diagonals of the cube's faces. Two of them in a row make the third, as their indices do under XOR.
_PART_SHIFTS = np.array([[0, 0, 0], [1, 0, 1], [0, 1, 1], [1, 1, 0]])
# This many spins of a batch stay in the processor's cache through all their steps.
_SPINS_AT_ONCE = 24_000
# The Hadamard transform of the four parts makes the coupling matrix block diagonal, which saves arithmetic.
_PART_SIGNS = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]], np.float32)


def powder_couplings(cells: int, directions: int) -> Iterator[np.ndarray]:
    """Yield the couplings d of Eq. 14, in rad/s, for each of several directions of the field.

    The 4·cells³ molecules fill a periodic cube, and the directions lie on a Fibonacci spiral over half the
    sphere. The cube is four shifted copies of one part, so the coupling matrix has only four distinct blocks:
    each array has the shape (4, cells³, cells³), and its entry [p XOR q] couples part p to part q.
    """
    tensors = _coupling_tensors(cells)
    flat = tensors.reshape(-1, 9)
    for index in range(directions):
        height, azimuth = (index + 0.5) / directions, index * _GOLDEN_ANGLE
        radius = math.sqrt(1 - height**2)
        field = [radius * math.cos(azimuth), radius * math.sin(azimuth), height]
        yield (flat @ np.outer(field, field).ravel()).reshape(tensors.shape[:3])


def second_moment(cells: int) -> float:
    """Return Σⱼ d² over one proton's partners in the periodic cube, averaged over the powder, in (rad/s)²."""
    # For a symmetric, traceless tensor T, the mean of (b·T·b)² over directions b is 2 Tr(T²) / 15.
    return PROTONS_PER_MOLECULE * 2 / 15 * float(np.sum(_coupling_tensors(cells)[:, 0] ** 2))


def thermal_states(molecules: int, states: int, rng: np.random.Generator) -> np.ndarray:
    """Draw random states of the molecules' spins at infinite temperature, as (3, molecules, states)."""
    return rng.normal(0, SPIN_DEVIATION, (3, molecules, states)).astype(np.float32)


def _coupling_tensors(cells: int) -> np.ndarray:
    """Return each pair's dipolar tensor, which is proportional to (1 − 3 r̂r̂)/2r³, by the nearest image.

    The shape is (4, cells³, cells³, 3, 3). Contracted twice with the field's direction, it gives d in rad/s.
    """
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


def molecule_count(couplings: np.ndarray) -> int:
    """Return the number of spins that an array (parts, size, size) of couplings describes."""
    return couplings.shape[0] * couplings.shape[1]


def turn_to(spins: np.ndarray, phases: np.ndarray) -> None:
    """Rotate each state of (3, molecules, states) about z by minus its phase, in radians and in place."""
    _turn(spins[1], spins[0], phases.astype(np.float32))


def evolve(
    spins: np.ndarray, couplings: np.ndarray, anisotropy: Anisotropy, duration: float, steps: int
) -> None:
    """Evolve classical spins in place under H = Σ d (ξx IxIx + ξy IyIy + ξz IzIz).

    The method is Strang splitting, which is of second order in the step. Under one term alone, such as
    ξx IxIx, each spin i precesses about x at the constant rate ξx Σⱼ dᵢⱼ Ixⱼ, which is an exact rotation.

    Args:
        spins: the states, as (3, molecules, states) in single precision.
        couplings: an array of `powder_couplings`, or any symmetric matrix d with the shape (1, n, n).
        anisotropy: the weights ξ.
        duration: the time, in the inverse of the couplings' unit.
        steps: the number of time steps.
    """
    parts = len(couplings)
    signs = _PART_SIGNS[:parts, :parts]
    blocks = (signs @ couplings.reshape(parts, -1) * (duration / steps / parts)).astype(np.float32)
    blocks = blocks.reshape(couplings.shape)
    turns = [(axis, weight * signs) for axis, weight in _turns(anisotropy, steps)]
    batches = math.ceil(spins[0].size / _SPINS_AT_ONCE)
    size = math.ceil(spins.shape[2] / batches)
    for start in range(0, spins.shape[2], size):
        batch = spins[:, :, start : start + size].reshape(3, parts, -1)
        for axis, weighted_signs in turns:
            if parts == 1:
                angles = (weighted_signs * blocks) @ batch[axis].reshape(*couplings.shape[:2], -1)
            else:
                sums = (signs @ batch[axis]).reshape(*couplings.shape[:2], -1)
                angles = weighted_signs @ (blocks @ sums).reshape(parts, -1)
            _turn(batch[axis - 2], batch[axis - 1], angles.reshape(parts, -1))
        spins[:, :, start : start + size] = batch.reshape(*spins.shape[:2], -1)


@cache
def _turns(anisotropy: Anisotropy, steps: int) -> Sequence[tuple[int, float]]:
    """List the rotations of the splitting, each as its axis and its ξ times its length in steps.

    A step is half a step about each axis, and then the same in reverse. Successive rotations about one axis
    are merged.
    """
    axes = [axis for axis in range(3) if anisotropy[axis]]
    halves = groupby((axes + axes[::-1]) * steps)
    return [(axis, float(anisotropy[axis]) * len(list(alike)) / 2) for axis, alike in halves]


def _turn(first: np.ndarray, second: np.ndarray, angles: np.ndarray) -> None:
    """Rotate two components of the spins in place, from the first towards the second. Overwrites `angles`."""
    cos = np.cos(angles)
    sin = np.sin(angles, out=angles)
    from_first = first * sin
    first *= cos
    first -= second * sin
    second *= cos
    second += from_first
