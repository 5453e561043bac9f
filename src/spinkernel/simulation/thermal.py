"""The kernel that NMR measures, Tr(A(x) A(x′)) / Tr(Iz²) with A = U Iz U† (Eq. 11)."""

from collections.abc import Container

import numpy as np
from numpy.typing import DTypeLike

from spinkernel.engines.propagator import Propagator
from spinkernel.engines.sectors import (
    rotate_about_z,
    sector_count,
    sector_numbers,
    sector_overlaps,
    sector_weights,
    split_by_sector,
    zeros,
)
from spinkernel.progress import with_progress
from spinkernel.simulation.probes import probes_of_part, probes_on, probes_per_draw

# The samples that are evolved together stay in the last cache.
_BATCH_BYTES = 2**23
_SINGLE_PRECISION: dict[type, type] = {float: np.float32, complex: np.complex64}


def thermal_series(
    propagator: Propagator,
    components: int,
    seed: list[int],
    only: Container[int] | None = None,
    *,
    single_precision: bool,
) -> np.ndarray:
    """Return the coefficients of the `FourierKernel` of one or two components, from one draw of probes.

    Each probe r lies within one sector, so the sector in which a part of A r ends up gives its coherence
    order. With one component A = V Iz V†, and the intensity of an order is the squared norm of that part.
    With two, the inner operator V Iz V† is split by order in the same way, each order is evolved once more,
    and the coefficients are the overlaps of the results within each sector.

    Args:
        propagator: V.
        components: 1 or 2.
        seed: the seed of this draw's random probes.
        only: the result is a sum over the probes' numbers of flips, from 0 to n/2. If this is given, only
            these terms are included, so that chunks can share the sum.
        single_precision: whether the probes are evolved in single precision.
    """
    generator = np.random.default_rng(seed)
    dtype: DTypeLike = _SINGLE_PRECISION[propagator.dtype] if single_precision else propagator.dtype
    spins, sectors = propagator.spins, sector_count(propagator.length)
    coefficients = np.zeros((2 * sectors - 1,) * (2 * components - 1))
    numbers = [sector_numbers(propagator.length, parity) for parity in (0, 1)]
    magnetisations = [_magnetisation(propagator, parity).astype(dtype) for parity in (0, 1)]
    for flips in with_progress(range(spins // 2 + 1), "sectors"):
        sector, parity = divmod(flips, 2)
        probes = probes_on(numbers[parity] == sector, spins, generator)
        if only is not None and flips not in only:
            continue
        states = zeros(len(probes), propagator.length, dtype)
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
            by_sector = sector_overlaps(states.reshape(2 * sectors - 1, *probes.shape), parity).real
        # The index of the order that leads from this sector to sector 0. The middle sector of an even number
        # of spins is its own mirror image, so it is halved before the mirror images are added.
        lowest = sectors - 1 - sector
        coefficients[..., lowest : lowest + sectors] += by_sector / (2 if 2 * flips == spins else 1)
    # Flipping every spin gives the other half of the sectors, with all orders negated. So sines cancel.
    return (coefficients + np.flip(coefficients)) / (spins * propagator.length / 2)


class ThermalFeatures:
    """The `FeatureMap` of the thermal kernel: a sample's features are A(x) r for each probe r.

    Args:
        propagator: V.
        parts: the number of batches of probes.
        seed: the seed of the random probes.
        dtype: the complex type in which the probes are evolved.
    """

    def __init__(self, propagator: Propagator, parts: int, seed: int, dtype: DTypeLike) -> None:
        self.parts, self._propagator, self._seed, self._dtype = parts, propagator, seed, dtype
        self.bytes_per_sample = (
            16 * propagator.length * min(probes_per_draw(propagator.spins), propagator.length)
        )

    def features(self, part: int, angles: np.ndarray) -> np.ndarray:
        """Return A(x) r for the probes of a part, as one row of real numbers for each sample."""
        self._propagator.reset_vector_count()
        probes = probes_of_part(part, self._propagator.spins, self._seed)
        features = np.empty((len(angles), probes.size), complex)
        size = max(4, _BATCH_BYTES // self.bytes_per_sample)
        for start in range(0, len(angles), size):
            features[start : start + size] = self._apply_observable(
                angles[start : start + size], probes, part % 2
            )
        return features.view(float)

    @staticmethod
    def products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Return Σ Re ⟨A(x) r|A(x′) r⟩ over the probes, for every pair of samples."""
        return left @ right.T

    @staticmethod
    def squares(features: np.ndarray) -> np.ndarray:
        """Return Σ ‖A(x) r‖² over the probes, for each sample."""
        return np.vecdot(features, features)

    def _apply_observable(self, angles: np.ndarray, probes: np.ndarray, parity: int) -> np.ndarray:
        """Apply A(x) = U Iz U† to the probes for each sample: evolve back, multiply by Iz, and evolve."""
        propagator, rotations = self._propagator, -np.diff(angles, append=0).T
        states = zeros(len(angles) * len(probes), propagator.length, self._dtype)
        states.reshape(len(angles), *probes.shape)[:] = probes
        for rotation in rotations[::-1]:
            rotate_about_z(states, parity, -rotation)
            propagator.backward(states, parity)
        states *= _magnetisation(propagator, parity).astype(states.dtype)
        for rotation in rotations:
            propagator.forward(states, parity)
            rotate_about_z(states, parity, rotation)
        return states.reshape(len(angles), -1)


def _magnetisation(propagator: Propagator, parity: int) -> np.ndarray:
    """Return the diagonal of Iz, which is n/2 less the number of flips, for each entry."""
    return propagator.spins / 2 - parity - 2.0 * sector_numbers(propagator.length, parity)


def _group_by_order(states: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Regroup rows from (starting sector, probe) to (change of sector, probe).

    `numbers` is the sector of each entry. An entry's change of sector is half its coherence order.
    """
    sectors, length = sector_count(len(numbers)), len(numbers)
    by_start = states.reshape(sectors, -1, length)
    grouped = zeros((2 * sectors - 1) * by_start.shape[1], length, states.dtype)
    by_order, entries = grouped.reshape(2 * sectors - 1, -1, length), np.arange(length)
    for start, rows in enumerate(by_start):
        by_order[numbers + (sectors - 1 - start), :, entries] = rows.T
    return grouped
