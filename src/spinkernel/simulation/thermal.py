"""The kernel that NMR measures, Tr(A(x) A(x′)) with A = U Iz U† (Eq. 11), for one draw of the probes."""

from functools import partial

import numpy as np

from spinkernel.engines.propagator import Propagator
from spinkernel.engines.sectors import (
    sector_count,
    sector_numbers,
    sector_overlaps,
    sector_weights,
    split_by_sector,
    turn_about_z,
    zeros,
)
from spinkernel.progress import with_progress
from spinkernel.simulation.feature_blocks import block_pairs
from spinkernel.simulation.probes import probes_on, probes_per_draw


def thermal_series(propagator: Propagator, components: int, generator: np.random.Generator) -> np.ndarray:
    """The coefficients of a `FourierKernel`. Probes inside one sector tell the orders of A apart."""
    spins, sectors = propagator.spins, sector_count(propagator.length)
    coefficients = np.zeros((2 * sectors - 1,) * (2 * components - 1))
    numbers = [sector_numbers(propagator.length, parity) for parity in (0, 1)]
    magnetisations = [_magnetisation(propagator, parity) for parity in (0, 1)]
    for flips in with_progress(range(spins // 2 + 1), "sectors"):
        sector, parity = divmod(flips, 2)
        probes = probes_on(numbers[parity] == sector, spins, generator)
        states = zeros(*probes.shape)
        states[:] = probes
        if components == 2:
            propagator.backward(states, parity)
            states = split_by_sector(states, parity)
        propagator.backward(states, parity)
        states *= magnetisations[parity]
        propagator.forward(states, parity)
        if components == 1:
            by_sector = sector_weights(states, parity).sum(axis=0)
        else:
            states = _group_by_order(states, numbers[parity])
            propagator.forward(states, parity)
            by_sector = sector_overlaps(states.reshape(2 * sectors - 1, *probes.shape), parity)
        lowest = sectors - 1 - sector
        coefficients[..., lowest : lowest + sectors] += by_sector / (2 if 2 * flips == spins else 1)
    # Flipping every spin gives the other half of the sectors, with all orders negated.
    return (coefficients + np.flip(coefficients)) / (spins * propagator.length / 2)


def thermal_gram(
    propagator: Propagator, left: np.ndarray, right: np.ndarray, generator: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The unnormalised Gram matrix and both diagonals, from the features A(x) r, for any width of input."""
    gram, left_squares, right_squares = (
        np.zeros((len(left), len(right))),
        np.zeros(len(left)),
        np.zeros(len(right)),
    )
    size = probes_per_draw(propagator.spins)
    for parity in (0, 1):
        probes = probes_on(np.ones(propagator.length, bool), propagator.spins, generator)
        for group in np.split(probes, range(size, len(probes), size)):
            features = partial(_features, propagator, parity, group)
            for rows, columns, a, b in block_pairs(features, left, right, bytes_per_sample=2 * group.nbytes):
                block = a @ b.T
                gram[rows, columns] += block
                if right is left and rows != columns:
                    gram[columns, rows] += block.T
                if columns.start == 0:
                    left_squares[rows] += np.vecdot(a, a)
                if rows.start == 0:
                    right_squares[columns] += np.vecdot(b, b)
    return gram, left_squares, left_squares if right is left else right_squares


def _features(propagator: Propagator, parity: int, probes: np.ndarray, angles: np.ndarray) -> np.ndarray:
    states = zeros(2 * len(angles) * len(probes), propagator.length)
    states.reshape(len(angles), len(probes), 2, -1)[:, :, 0] = probes
    turns = -np.diff(angles, append=0).T
    for turn in turns[::-1]:
        turn_about_z(states, parity, -turn)
        propagator.backward(states, parity)
    states *= _magnetisation(propagator, parity)
    for turn in turns:
        propagator.forward(states, parity)
        turn_about_z(states, parity, turn)
    return states.reshape(len(angles), -1)


def _magnetisation(propagator: Propagator, parity: int) -> np.ndarray:
    return propagator.spins / 2 - parity - 2.0 * sector_numbers(propagator.length, parity)


def _group_by_order(states: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """From rows by the sector that they started in, to rows by how many sectors they have moved."""
    sectors, length = sector_count(len(numbers)), len(numbers)
    by_start = states.reshape(sectors, -1, length)
    grouped = zeros((2 * sectors - 1) * by_start.shape[1], length)
    by_order, entries = grouped.reshape(2 * sectors - 1, -1, length), np.arange(length)
    for start, rows in enumerate(by_start):
        by_order[numbers + (sectors - 1 - start), :, entries] = rows.T
    return grouped
