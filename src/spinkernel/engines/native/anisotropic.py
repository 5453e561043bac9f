"""Exact evolution under any anisotropy on the native engine, by a Chebyshev series.

H includes the step's length here, and 2H = ξx K + ξy S K S + ξz Z. K = Σ angle σxσx is applied by `ising`, S
negates the odd sectors, and Z = Σ angle σzσz is diagonal. With b ≥ ‖H‖ and the Chebyshev polynomials Tₖ,

    exp(−iH) = J₀(b) + 2 Σ (−i)ᵏ Jₖ(b) Tₖ(H / b).

As H is real, the series is summed on real vectors: its even terms give cos H, and its odd ones sin H.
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
from spinkernel.engines.sectors import bit_count, zeros
from spinkernel.hamiltonian import Anisotropy

# (flips outside the lanes mod 4, lane): S.
_SIGNS = (-1.0) ** ((np.arange(4)[:, None] + np.bitwise_count(np.arange(LANES))) // 2)
# (parity of the vector and of the flips outside the lanes, lane): 1 or 0.
_SPIN_0_FLIPPED = (np.arange(2)[:, None] + np.bitwise_count(np.arange(LANES))) % 2.0


class NativeAnisotropic:
    """Exact steps under any anisotropy. `angles[i, j]` is half a coupling, times the step's length."""

    def __init__(self, angles: np.ndarray, anisotropy: Anisotropy) -> None:
        """Compute the Ising energies and the bound b ≥ ‖H‖, and scale the anisotropy to that of H / b."""
        self._energies = ising_energies(angles)
        # K, S K S and Z have one spectrum, and the extremes of a sum lie within the sums of the extremes.
        extremes = np.outer(anisotropy, [self._energies.min(), self._energies.max()]) / 2
        self._bound = max(-extremes.min(axis=1).sum(), extremes.max(axis=1).sum())
        x, y, z = np.array(anisotropy) / (2 * self._bound or 1)
        # The two transforms each leave a factor of √length.
        self._anisotropy = x / len(self._energies), y / len(self._energies), z
        self._row_length = row_length(len(angles))

    def advance(self, states: np.ndarray, parity: int, steps: int) -> None:
        """Evolve complex rows in place by `steps` steps of exp(−iH) = cos H − i sin H.

        In double precision the real and the imaginary part each take a series, unless the latter is zero. In
        single precision one series serves both.
        """
        for _ in range(steps):
            if states.dtype == np.complex64:
                cos_sin = self._cosine_and_sine(states, parity)
                np.subtract(cos_sin[:, 0], 1j * cos_sin[:, 1], out=states)
            elif not states.imag.any():
                states.real, states.imag = self._cosine_and_sine(states.real, parity).swapaxes(0, 1)
                np.conjugate(states, out=states)
            else:
                real, imaginary = (self._cosine_and_sine(part, parity) for part in (states.real, states.imag))
                np.add(real[:, 0], imaginary[:, 1], out=states.real)
                np.subtract(imaginary[:, 0], real[:, 1], out=states.imag)

    def _cosine_and_sine(self, vectors: np.ndarray, parity: int) -> np.ndarray:
        """Return (cos H) ψ and (sin H) ψ for each row ψ, as (row, 2, entry)."""
        count, length = vectors.shape
        cos_sin = zeros(2 * count, length, vectors.dtype).reshape(count, 2, length)
        cos_sin[:, 0] = vectors
        weights = bessel_weights(self._bound, vectors)
        weights *= (-1.0) ** (np.arange(len(weights)) // 2)
        operator = self._energies, self._anisotropy, factors_for(vectors, _SIGNS), _SPIN_0_FLIPPED

        def prepare(rows: np.ndarray) -> Worker:
            """Return the worker that `share_work` runs on each thread of the team for these rows."""
            scratch = zeros(4, length, rows.dtype)

            def work(counters: np.ndarray) -> None:
                """Allocate this thread's own buffer, and run the compiled loop until no tile is left."""
                panel = zeros(1, self._row_length, rows.dtype)[0]
                _sum_series(rows, parity, weights, operator, scratch, panel, counters)

            return work

        share_work(prepare, cos_sin, sweeps=4 * len(weights), tiles=length // self._row_length)
        return cos_sin


@compiled
def _sum_series(
    cos_sin: np.ndarray,
    parity: int,
    weights: np.ndarray,
    operator: tuple[Any, ...],
    scratch: np.ndarray,
    panel: np.ndarray,
    counters: np.ndarray,
) -> None:
    """Sum the series for each row, as one thread of a team.

    Passes of two kinds alternate. An even pass finishes the products K Tₖ₋₁ψ in `plain` and K S Tₖ₋₁ψ in
    `signed` by transforming their rows, forms the term Tₖψ, adds it to the cosine or the sine, and starts the
    next products. An odd pass does the middle of those products, on panels.

    Args:
        cos_sin: (row, 2, entry). It comes with ψ in [:, 0], and leaves with the cosine and the sine.
        parity: that of the rows' numbers of flips.
        weights: the coefficients of the series, with their signs.
        operator: the Ising energies, the scaled anisotropy, `_SIGNS` and `_SPIN_0_FLIPPED`.
        scratch: four rows that the team shares: the last two terms, `plain` and `signed`.
        panel: this thread's buffer, one tile long.
        counters: the team's counters.
    """
    energies, (x, y, z), signs, spin_0_flipped = operator
    length, passes = len(panel), 2 * len(weights) - 1
    tiles = len(energies) // length
    plain, signed = scratch[2], scratch[3]
    while True:
        number, tile = claim_tile(counters, tiles)
        row, stage = divmod(number, passes)
        if row >= len(cos_sin):
            finish_tile(counters)
            return
        if stage % 2:
            multiply_panel(plain, energies, panel, tile, tiles)
            multiply_panel(signed, energies, panel, tile, tiles)
            finish_tile(counters)
            continue
        order, start = stage // 2, tile * length
        total, term, last = cos_sin[row, order % 2], scratch[order % 2], scratch[1 - order % 2]
        if order > 0:
            transform_all_bits(plain[start : start + length])
            transform_all_bits(signed[start : start + length])
        factor = float(min(order, 2))
        for entry in range(start, start + length, LANES):
            flips = bit_count(entry)
            sign = signs[(flips + 1 - parity) & 3]
            if order == 0:
                _first_term((total, term, last, plain, signed, entry, sign, weights[0]))
            else:
                diagonal = (energies, len(energies) - LANES - entry, spin_0_flipped[(flips + parity) & 1])
                scaled = (factor * x, factor * y, factor * z)
                _next_term(
                    (total, term, last, plain, signed, entry, sign, weights[order], *diagonal, *scaled)
                )
        if stage < passes - 1:
            transform_all_bits(plain[start : start + length])
            transform_all_bits(signed[start : start + length])
        finish_tile(counters)


@unrolled
def _first_term(
    total: Address,
    term: Address,
    last: Address,
    plain: Address,
    signed: Address,
    entry: Any,
    signs: Address,
    weight: Vector,
) -> None:
    """Start the series on eight entries: T₀ψ is ψ, which `total` holds, and the term before it is zero."""
    first = (total + entry).load()
    (last + entry).store(first - first)
    (total + entry).store(weight * first)
    _store_term(first, term + entry, plain + entry, signed + entry, signs.load())


@unrolled
def _next_term(
    total: Address,
    term: Address,
    last: Address,
    plain: Address,
    signed: Address,
    entry: Any,
    signs: Address,
    weight: Vector,
    energies: Address,
    opposite: Any,
    spin_0_flipped: Address,
    x: Vector,
    y: Vector,
    z: Vector,
) -> None:
    """Apply the recurrence Tₖ = 2 (H / b) Tₖ₋₁ − Tₖ₋₂ on eight entries, and add the term to `total`.

    `last` holds Tₖ₋₁ψ, and `term` holds Tₖ₋₂ψ, which is overwritten. x, y and z are the anisotropy, with the
    factor 2 / b in them. `opposite` is the place of the entries that have every spin reversed.
    """
    # The energies are those with spin 0 up. Where it is flipped, flipping all spins finds the same energy.
    up, flipped = (energies + entry).load(), (energies + opposite).load().swapped(LANES - 1)
    diagonal = z * up.plus_product(spin_0_flipped.load(), flipped - up)
    sign = signs.load()
    new = (diagonal * (last + entry).load() - (term + entry).load()).plus_product(x, (plain + entry).load())
    new = new.plus_product(y * sign, (signed + entry).load())
    (total + entry).store((total + entry).load().plus_product(weight, new))
    _store_term(new, term + entry, plain + entry, signed + entry, sign)


def _store_term(new: Vector, term: Address, plain: Address, signed: Address, sign: Vector) -> None:
    """Store a new term, and make it the input of the next two products: as it is, and times S."""
    term.store(new)
    plain.store(new)
    signed.store(sign * new)
