"""The probe vectors r on which the trace of Eq. 11 is taken, as Tr M = Σ ⟨r|M|r⟩.

For few spins they are a whole basis. For more they are random, which is Hutchinson's stochastic trace
estimator. A *draw* is a batch of random probes that gives one independent estimate of the kernel. For three
components or more, a *part* is a batch of probes of one parity, and a draw is two parts.
"""

import math

import numpy as np

EXACT_SPINS = 10
"""Up to this many spins the probes are a whole basis, and the trace is exact."""
DEFAULT_TOLERANCE = 0.005
FEWEST_DRAWS_FOR_AN_ERROR = 8

# A draw holds enough probes to fill this many amplitudes, which keeps the engine busy.
_DRAW_BITS = 16
_ERRORS_IN_THE_TOLERANCE = 4.5
# A kernel value's standard error is at most about this, over √(probes × 2ⁿ). A series takes real probes.
# Wider inputs take complex ones, which scatter like the sample correlation of two Gaussians, by 1 − k².
_SERIES_SCATTER, _GRAM_SCATTER = 1.6, 1.0
# Single precision errs by about 10⁻⁷ in each step or term, which must add up to a tenth of the tolerance.
_STEPS_PER_TOLERANCE = 1e6


def probes_per_draw(spins: int) -> int:
    """Return the number of random probes in a draw, for each sector or parity."""
    return 1 << max(0, _DRAW_BITS - spins)


def draw_count(spins: int, tolerance: float, components: int) -> int:
    """Return the number of draws at which `tolerance` is 4.5 standard errors of a kernel value.

    It does not depend on the samples, so that training and prediction see one and the same kernel.
    """
    if spins <= EXACT_SPINS:
        return 1
    margin = _ERRORS_IN_THE_TOLERANCE * (_SERIES_SCATTER if components <= 2 else _GRAM_SCATTER)
    return math.ceil((margin / tolerance) ** 2 / 2 ** max(spins, _DRAW_BITS))


def part_count(spins: int, draws: int) -> int:
    """Return the number of parts, for three components or more. Their parity alternates, from even."""
    return 2 * (math.ceil(2 ** (spins - 1) / probes_per_draw(spins)) if spins <= EXACT_SPINS else draws)


def single_precision_suffices(spins: int, tolerance: float, steps: float) -> bool:
    """Tell whether rounding in single precision stays below a tenth of the tolerance.

    `steps` counts the Trotter steps or Chebyshev terms of all components together. An exact trace always
    takes double precision.
    """
    return spins > EXACT_SPINS and steps <= _STEPS_PER_TOLERANCE * tolerance


def probes_on(entries: np.ndarray, spins: int, generator: np.random.Generator) -> np.ndarray:
    """Return real probes, as rows, that are zero outside the boolean mask `entries`.

    They are basis vectors, or random signs scaled so that Σ |r⟩⟨r| is on average the projector on the mask.
    """
    count = int(np.count_nonzero(entries))
    if spins <= EXACT_SPINS:
        values = np.eye(count)
    else:
        signs = 1.0 - 2 * generator.integers(2, size=(probes_per_draw(spins), count), dtype=np.int8)
        values = signs / np.sqrt(len(signs))
    probes = np.zeros((len(values), len(entries)))
    probes[:, entries] = values
    return probes


def probes_of_part(part: int, spins: int, seed: int) -> np.ndarray:
    """Return the probes of a part, as rows: consecutive basis vectors, or random powers of i."""
    length, size = 1 << spins - 1, probes_per_draw(spins)
    if spins <= EXACT_SPINS:
        return np.eye(min(size, length), length, part // 2 * size)
    powers = np.random.default_rng([seed, part]).integers(4, size=(size, length), dtype=np.int8)
    return np.array([1, 1j, -1, -1j], np.complex64)[powers]
