"""Exact evolution under Eq. 14 on the native engine, by a Chebyshev series.

H includes the step's length here. The generator G = −iH is real, and moves amplitudes between two *classes*
of entries: those in even sectors and those in odd ones. From either class to the other it equals, but for
signs, K = Σ angle σxσx, which `ising` applies. With b ≥ ‖G‖,

    exp G = J₀(b) + 2 Σ Jₖ(b) Qₖ,   where Q₀ = 1, Q₁ = G / b and Qₖ₊₁ = 2 (G / b) Qₖ + Qₖ₋₁.

For a state within one class, neighbouring terms lie in different classes, so one array holds both.
"""

from typing import Any

import numpy as np

from spinkernel.compilation import compiled
from spinkernel.engines.native.ising import (
    bessel_weights,
    ising_energies,
    multiply_panel,
    row_length,
    transform_all_bits,
)
from spinkernel.engines.native.lanes import LANES, Address, Vector, factors_for, unrolled
from spinkernel.engines.native.threads import Worker, claim_tile, finish_tile, share_work
from spinkernel.engines.sectors import bit_count, sector_weights, zeros

# (class, flips outside the lanes mod 8, lane): the sign that turns G into ±K, and 0 outside the class.
_SECTORS = (np.arange(8)[:, None] + np.bitwise_count(np.arange(LANES))) // 2
_SIGNS = np.array([(odd == _SECTORS % 2) * (-1.0) ** (_SECTORS // 2) for odd in (0, 1)])


class NativeExact:
    """Exact steps under Eq. 14. `angles[i, j]` is half a coupling, times the step's length."""

    def __init__(self, angles: np.ndarray) -> None:
        """Compute the Ising energies and the bound b ≥ ‖G‖, and scale the energies to those of K / b."""
        self._energies = ising_energies(angles)
        # H is the difference of two operators that each have the spectrum of K / 2.
        self._bound = np.ptp(self._energies) / 2
        # The two transforms each leave a factor of √length.
        self._energies /= (self._bound or 1) * len(self._energies)
        self._row_length = row_length(len(angles))

    def advance(self, states: np.ndarray, parity: int, steps: int) -> None:
        """Evolve the rows in place by `steps` steps, with one series for each class that a row occupies."""
        weights, signs = bessel_weights(self._bound, states), factors_for(states, _SIGNS)

        def prepare(rows: np.ndarray) -> Worker:
            """Return the worker that `share_work` runs on each thread of the team for these rows."""
            by_sector = sector_weights(rows, parity)
            occupied = np.stack([by_sector[:, odd::2].any(axis=1) for odd in (0, 1)], axis=1)
            tasks = np.ascontiguousarray(np.argwhere(occupied))
            scratch = zeros(3, rows.shape[1], rows.dtype)

            def work(counters: np.ndarray) -> None:
                """Allocate this thread's own buffer, and run the compiled loop until no tile is left."""
                panel = zeros(1, self._row_length, rows.dtype)[0]
                _sum_series(rows, parity, tasks, weights, self._energies, signs, scratch, panel, counters)

            return work

        for _ in range(steps):
            share_work(prepare, states, sweeps=4 * len(weights), tiles=states.shape[1] // self._row_length)


@compiled
def _sum_series(
    states: np.ndarray,
    parity: int,
    tasks: np.ndarray,
    weights: np.ndarray,
    energies: np.ndarray,
    signs: np.ndarray,
    scratch: np.ndarray,
    panel: np.ndarray,
    counters: np.ndarray,
) -> None:
    """Sum the series for each task, as one thread of a team.

    A task is a row of `states` and a class that it occupies. Passes of two kinds alternate. An even pass
    finishes the product K Qₖ₋₁ by transforming the rows of `work`, forms the term Qₖ, adds it to the state,
    and starts the next product. An odd pass does the middle of that product, on panels.

    Args:
        states: the rows to evolve in place.
        parity: that of their numbers of flips.
        tasks: (task, 2), a row and a class each, sorted by row.
        weights: the coefficients from `bessel_weights`.
        energies: the diagonal of K / b after the transform, divided by the length.
        signs: `_SIGNS`, in the states' type.
        scratch: three rows that the team shares: the state as it was, the last two terms, and the product.
        panel: this thread's buffer, one tile long.
        counters: the team's counters.
    """
    length, passes = len(panel), 2 * len(weights) - 1
    tiles = states.shape[1] // length
    original, terms, work = scratch[0], scratch[1], scratch[2]
    while True:
        number, tile = claim_tile(counters, tiles)
        task, stage = divmod(number, passes)
        if task >= len(tasks):
            finish_tile(counters)
            return
        if stage % 2:
            multiply_panel(work, energies, panel, tile, tiles)
            finish_tile(counters)
            continue
        state, order, start = states[tasks[task, 0]], stage // 2, tile * length
        odd = (tasks[task, 1] + order) % 2
        if order > 0:
            transform_all_bits(work[start : start + length])
        elif task == 0 or tasks[task - 1, 0] != tasks[task, 0]:
            for entry in range(start, start + length):
                original[entry], state[entry] = state[entry], 0.0
        factor = (1.0 if odd else -1.0) * min(order, 2)
        for entry in range(start, start + length, LANES):
            sign = signs[odd, (bit_count(entry) + 1 - parity) & 7]
            if order == 0:
                _first_term((state, original, terms, work, entry, sign, weights[0]))
            else:
                _next_term((state, terms, work, entry, sign, factor, weights[order]))
        if stage < passes - 1:
            transform_all_bits(work[start : start + length])
        finish_tile(counters)


@unrolled
def _first_term(
    state: Address,
    original: Address,
    terms: Address,
    work: Address,
    entry: Any,
    signs: Address,
    weight: Vector,
) -> None:
    """Start the series on eight entries: Q₀ ψ is the part of the original state in the class."""
    sign = signs.load()
    _add_term(
        state + entry, terms + entry, work + entry, sign * sign * (original + entry).load(), sign, weight
    )


@unrolled
def _next_term(
    state: Address, terms: Address, work: Address, entry: Any, signs: Address, factor: Vector, weight: Vector
) -> None:
    """Apply the recurrence on eight entries: the new term is the last but one, plus ±2 K times the last."""
    sign = signs.load()
    term = (terms + entry).load().plus_product(factor * sign, (work + entry).load())
    _add_term(state + entry, terms + entry, work + entry, term, sign, weight)


def _add_term(
    state: Address, terms: Address, work: Address, term: Vector, sign: Vector, weight: Vector
) -> None:
    """Store a term, make it the input of the next product, and add it to the state with its weight.

    `sign` is ±1 within the term's class and 0 outside, so it also masks the other class.
    """
    terms.store(term)
    work.store(sign * term)
    state.store(state.load().plus_product(weight * sign, sign * term))
