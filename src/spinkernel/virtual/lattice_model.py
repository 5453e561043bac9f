"""The kernel of Eq. 11 for molecules that are each one classical spin.

The feature of an input is the total z magnetisation that a random state ends with, and the kernel is the mean
product of two features. So the features' Fourier coefficients over the input angles give its series.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise

import numpy as np
from tqdm import tqdm

from spinkernel.kernels.identity import Source
from spinkernel.kernels.series import FourierKernel
from spinkernel.virtual.dynamics import at_phases, evolve
from spinkernel.virtual.lattice import PROTONS_PER_MOLECULE, powder_couplings

# Measured on the lattice: orders beyond 6 · 2^(t / 115 µs) hold under 0.3% of the intensity.
_ORDER_DOUBLING_US = 115
_MOST_PHASES = 255


@dataclass(frozen=True)
class LatticeModel:
    cycle_us: float
    cells: int
    samples: int
    step_us: float
    seed: int

    def kernels(self, components: int, cycles: Sequence[int]) -> dict[int, FourierKernel]:
        """Adamantane's kernel for each number of cycles."""
        directions, states = np.random.default_rng([self.seed, components]).spawn(2)
        couplings = powder_couplings(self.cells, self.samples, directions)
        progress = tqdm(couplings, total=self.samples, unit="sample", delay=5, mininterval=5)
        series = self.series(progress, components, cycles, states)
        settings = {"model": "classical adamantane lattice", **asdict(self)}
        return {
            count: FourierKernel(coefficients, Source.VIRTUAL, {**settings, "cycles": count})
            for count, coefficients in series.items()
        }

    def series(
        self,
        couplings: Iterable[np.ndarray],
        components: int,
        cycles: Sequence[int],
        rng: np.random.Generator,
    ) -> dict[int, np.ndarray]:
        """The coefficients for any molecules, from one random state for each coupling matrix in rad/s."""
        cycles = sorted(cycles)
        totals: dict[int, np.ndarray] = {}
        for matrix in couplings:
            # Each proton adds 1/4 to the variance of its molecule's spin.
            state = rng.normal(0, math.sqrt(PROTONS_PER_MOLECULE / 4), (3, 1, len(matrix))).astype(np.float32)
            terms = (self._one_component if components == 1 else self._two_components)(state, matrix, cycles)
            for count, term in zip(cycles, terms, strict=True):
                totals[count] = totals.get(count, 0) + term
        return {
            count: total / (total.sum() if components == 1 else np.trace(total).sum())
            for count, total in totals.items()
        }

    def _one_component(
        self, state: np.ndarray, couplings: np.ndarray, cycles: list[int]
    ) -> Iterator[np.ndarray]:
        """One state's share of I[m]. A single trajectory passes through every number of cycles."""
        phases = self._phases(cycles[-1])
        spins = at_phases(state, phases)
        for done, count in pairwise([0, *cycles]):
            self._evolve(spins, couplings, count - done)
            yield np.abs(_amplitudes(spins, (phases,))) ** 2

    def _two_components(
        self, state: np.ndarray, couplings: np.ndarray, cycles: list[int]
    ) -> Iterator[np.ndarray]:
        """One state's share of c[m, m′, q]."""
        for count in cycles:
            inner, outer = self._phases(count), self._phases(2 * count)
            # Eq. 11 evolves the operator Iz, so states run the other way: x₂ first, then x₁ − x₂ further on.
            spins = state
            for phases in (outer, inner):
                spins = at_phases(spins, phases)
                self._evolve(spins, couplings, count)
            amplitudes = _amplitudes(spins, (inner, outer))
            yield (amplitudes[:, None] * amplitudes.conj()).real

    def _evolve(self, spins: np.ndarray, couplings: np.ndarray, cycles: int) -> None:
        steps = cycles * math.ceil(self.cycle_us / self.step_us)
        evolve(spins, couplings, cycles * self.cycle_us / 1e6, steps)

    def _phases(self, cycles: int) -> int:
        """An odd number of phases on 180° that resolves the orders which these cycles reach."""
        doublings = min(cycles * self.cycle_us / _ORDER_DOUBLING_US, 8)
        return min(math.ceil(6 * 2**doublings) | 1, _MOST_PHASES)


def _amplitudes(spins: np.ndarray, grid: tuple[int, ...]) -> np.ndarray:
    return np.fft.fftshift(np.fft.fftn(spins[2].sum(axis=1, dtype=float).reshape(grid)))
