"""The kernel of Eq. 11 for molecules that are each one classical spin.

The feature of an input is the total z magnetisation that a random state ends with, and the kernel is the mean
product of two features. So the features' Fourier coefficients over the input angles give its series.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from tqdm import tqdm

from spinkernel.hamiltonian import DOUBLE_QUANTUM, Anisotropy
from spinkernel.kernels.identity import Source
from spinkernel.kernels.records import KernelRecord
from spinkernel.kernels.series import FourierKernel
from spinkernel.virtual.lattice import evolve, molecule_count, powder_couplings, thermal_states, turn_to

# Measured on the lattice: orders beyond 6 · 2^(t / 115 µs) hold under 0.3% of the intensity.
_ORDER_DOUBLING_US = 115
_MOST_PHASES = 255
# By the number of components. One state on a 1-D grid of phases is too small a batch to compute quickly, and
# the field's direction matters far less than the state.
_STATES_PER_DIRECTION = {1: 4, 2: 1}


@dataclass(frozen=True)
class LatticeModel:
    """Powdered adamantane as a classical lattice, under pulse cycles that last `cycle_us`.

    `cells`, `samples`, `step_us` and `seed` are as in the config's section `virtual_spectrometer.model`.
    """

    cycle_us: float
    cells: int
    samples: int
    step_us: float
    seed: int
    anisotropy: Anisotropy = DOUBLE_QUANTUM
    """The weights ξ of the cycle's average Hamiltonian."""

    def kernels(self, components: int, cycles: Sequence[int]) -> dict[int, FourierKernel]:
        """Compute the kernel of one or two components for each number of cycles N, marked as virtual."""
        directions = math.ceil(self.samples / _STATES_PER_DIRECTION[components])
        couplings = powder_couplings(self.cells, directions)
        progress = tqdm(couplings, total=directions, unit="direction", delay=5, mininterval=5)
        series = self.series(progress, components, cycles, np.random.default_rng([self.seed, components]))
        record = KernelRecord(
            model="classical adamantane lattice",
            anisotropy=list(self.anisotropy),
            cycle_us=self.cycle_us,
            cells=self.cells,
            samples=self.samples,
            step_us=self.step_us,
            seed=self.seed,
        )
        return {
            count: FourierKernel(coefficients, Source.VIRTUAL, record | {"cycles": count})
            for count, coefficients in series.items()
        }

    def series(
        self,
        couplings: Iterable[np.ndarray],
        components: int,
        cycles: Sequence[int],
        rng: np.random.Generator,
    ) -> dict[int, np.ndarray]:
        """Compute the kernel's Fourier coefficients for each number of cycles, normalised to k(x, x) = 1.

        `couplings` yields arrays in rad/s, as `powder_couplings` does. Each gets new random states.
        """
        cycles = sorted(cycles)
        contributions = self._one_component if components == 1 else self._two_components
        totals: dict[int, np.ndarray] = {}
        # Each array of couplings is one direction of the field in the powder.
        for each in couplings:
            states = thermal_states(molecule_count(each), _STATES_PER_DIRECTION[components], rng)
            for count, contribution in zip(cycles, contributions(states, each, cycles), strict=True):
                totals[count] = totals.get(count, 0) + contribution
        return {
            count: np.fft.fftshift(total) / (total.sum() if components == 1 else np.trace(total).sum())
            for count, total in totals.items()
        }

    def play(self, spins: np.ndarray, couplings: np.ndarray, cycles: int) -> None:
        """Evolve the states, in place, through these cycles at phase 0."""
        duration_us = cycles * self.cycle_us
        steps = math.ceil(duration_us / self.step_us)
        evolve(spins, couplings, self.anisotropy, duration_us / 1e6, steps)

    def _one_component(
        self, states: np.ndarray, couplings: np.ndarray, cycles: list[int]
    ) -> Iterator[np.ndarray]:
        """Yield these states' contribution to I[m] at each number of cycles, which one trajectory passes."""
        phases = self._phases(cycles[-1])
        spins, features = _at_phases(states, phases), []
        for done, count in pairwise([0, *cycles]):
            self.play(spins, couplings, count - done)
            features.append(_magnetisation(spins).reshape(-1, phases))
        yield from (np.abs(np.fft.fft(features)) ** 2).sum(axis=1)

    def _two_components(
        self, state: np.ndarray, couplings: np.ndarray, cycles: list[int]
    ) -> Iterator[np.ndarray]:
        """Yield one state's contribution to c[m, m′, q] at each number of cycles."""
        for count in cycles:
            inner, outer = self._phases(count), self._phases(2 * count)
            # Eq. 11 evolves the operator Iz, so states run the other way: x₂ first, then x₁ − x₂ further on.
            spins = state
            for phases in (outer, inner):
                spins = _at_phases(spins, phases)
                self.play(spins, couplings, count)
            amplitudes = np.fft.fft2(_magnetisation(spins).reshape(outer, inner).T)
            yield (amplitudes[:, None] * amplitudes.conj()).real

    def _phases(self, cycles: int) -> int:
        """Choose an odd number of phases on 180° that resolves the orders which these cycles reach."""
        doublings = min(cycles * self.cycle_us / _ORDER_DOUBLING_US, 8)
        return min(math.ceil(6 * 2**doublings) | 1, _MOST_PHASES)


def _at_phases(spins: np.ndarray, points: int) -> np.ndarray:
    """Copy each state to `points` equally spaced phases on 180°. The phase is the faster index."""
    copies = np.repeat(spins, points, axis=2)
    turn_to(copies, np.tile(np.pi / points * np.arange(points), spins.shape[2]))
    return copies


def _magnetisation(spins: np.ndarray) -> np.ndarray:
    """Return the total z magnetisation of each state in (3, molecules, states)."""
    return spins[2].sum(axis=0).astype(float)
