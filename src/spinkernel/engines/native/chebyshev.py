"""Exact evolution on the native engine, by a Chebyshev series.

The generator G = −iH moves a vector between the even and the odd sectors. From either class it equals, but
for signs, K = ½ Σ d σxσx restricted to the other, and K is diagonal after a Walsh–Hadamard transform.
With b ≥ ‖G‖, exp G = J₀(b) + 2 Σ Jₖ(b) Qₖ, where Q₀ = 1, Q₁ = G / b and Qₖ₊₁ = 2 (G / b) Qₖ + Qₖ₋₁.
Neighbouring terms lie in different classes, so one array holds both.
"""

from typing import Any

import numpy as np
from scipy.special import jv

from spinkernel.compilation import compiled
from spinkernel.engines.native.hadamard import transform_all_bits, transform_high_bits
from spinkernel.engines.native.lanes import LANES, Address, Vector, unrolled
from spinkernel.engines.native.threads import Worker, draw_tile, finish_tile, share_work
from spinkernel.engines.sectors import bit_count, sector_weights, zeros

# A vector is transformed as a matrix: row by row, then in panels of columns as large as a row.
_SHORTEST_ROW_BITS = 14
_NEGLIGIBLE = 1e-16

# (class, flips outside the lanes mod 8, lane): the sign that turns G into ±K, and 0 outside the class.
_SECTORS = (np.arange(8)[:, None] + np.bitwise_count(np.arange(LANES))) // 2
_SIGNS = np.array([(odd == _SECTORS % 2) * (-1.0) ** (_SECTORS // 2) for odd in (0, 1)])


class NativeExact:
    """Applies the exponential of the sum of the pairs' generators, each times `angles[i, j]`."""

    def __init__(self, angles: np.ndarray) -> None:
        self._energies = _ising_energies(angles)
        # H is the difference of two operators that each have the spectrum of K / 2.
        bound = np.ptp(self._energies) / 2
        # The two transforms each leave a factor of √length.
        self._energies /= (bound or 1) * len(self._energies)
        bessel = jv(np.arange(int(bound + 12 * np.cbrt(bound)) + 20), bound)
        self._weights = 2 * bessel[: np.flatnonzero(np.abs(bessel) > _NEGLIGIBLE)[-1] + 1]
        self._weights[0] /= 2
        bits = len(angles) - 1
        self._row_length = 1 << min(bits, max(_SHORTEST_ROW_BITS, bits // 2 + 3))

    def advance(self, states: np.ndarray, parity: int, steps: int) -> None:
        def prepare(rows: np.ndarray) -> Worker:
            weights = sector_weights(rows, parity)
            occupied = np.stack([weights[:, odd::2].any(axis=1) for odd in (0, 1)], axis=1)
            tasks = np.ascontiguousarray(np.argwhere(occupied))
            scratch = zeros(3, rows.shape[1])

            def work(counters: np.ndarray) -> None:
                panel = zeros(1, self._row_length)[0]
                _sum_series(
                    rows, parity, tasks, self._weights, self._energies, _SIGNS, scratch, panel, counters
                )

            return work

        for _ in range(steps):
            share_work(
                prepare, states, sweeps=4 * len(self._weights), tiles=states.shape[1] // self._row_length
            )


def _ising_energies(angles: np.ndarray) -> np.ndarray:
    """The diagonal of K after the transform: Σ angle zᵢ zⱼ with z₀ = 1, built up one spin at a time."""
    energies = zeros(1, 1 << len(angles) - 1)[0]
    for spin in range(1, len(angles)):
        half = 1 << spin - 1
        field = np.array([angles[0, spin]])
        for angle in angles[1:spin, spin]:
            field = np.concatenate([field + angle, field - angle])
        np.subtract(energies[:half], field, out=energies[half : 2 * half])
        energies[:half] += field
    return energies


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
    """Each task is a row and a class that it occupies. Passes over rows and over panels alternate."""
    length, passes = len(panel), 2 * len(weights) - 1
    tiles = states.shape[1] // length
    original, terms, work = scratch[0], scratch[1], scratch[2]
    while True:
        number, tile = draw_tile(counters, tiles)
        task, stage = divmod(number, passes)
        if task >= len(tasks):
            finish_tile(counters)
            return
        if stage % 2:
            _multiply_panel(work, energies, panel, tile, tiles)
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


@compiled
def _multiply_panel(work: np.ndarray, energies: np.ndarray, panel: np.ndarray, tile: int, rows: int) -> None:
    """Finish the transform for some columns, multiply by the energies and start the way back."""
    length, width = len(panel), len(panel) // rows
    if rows == 1:
        for entry in range(0, length, LANES):
            _multiply((work, entry, energies, entry))
        return
    for row in range(rows):
        for column in range(0, width, LANES):
            _copy((work, row * length + tile * width + column, panel, row * width + column))
    transform_high_bits(panel, width)
    for row in range(rows):
        for column in range(0, width, LANES):
            _multiply((panel, row * width + column, energies, row * length + tile * width + column))
    transform_high_bits(panel, width)
    for row in range(rows):
        for column in range(0, width, LANES):
            _copy((panel, row * width + column, work, row * length + tile * width + column))


@unrolled
def _copy(source: Address, read: Any, target: Address, write: Any) -> None:
    (target + write).store((source + read).load())


@unrolled
def _multiply(values: Address, entry: Any, factors: Address, place: Any) -> None:
    (values + entry).store((values + entry).load() * (factors + place).load())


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
    sign = signs.load()
    _add_term(
        state + entry, terms + entry, work + entry, sign * sign * (original + entry).load(), sign, weight
    )


@unrolled
def _next_term(
    state: Address, terms: Address, work: Address, entry: Any, signs: Address, factor: Vector, weight: Vector
) -> None:
    sign = signs.load()
    term = (terms + entry).load().plus_product(factor * sign, (work + entry).load())
    _add_term(state + entry, terms + entry, work + entry, term, sign, weight)


def _add_term(
    state: Address, terms: Address, work: Address, term: Vector, sign: Vector, weight: Vector
) -> None:
    terms.store(term)
    work.store(sign * term)
    state.store(state.load().plus_product(weight * sign, sign * term))
