"""The vectors on which the trace of Eq. 11 is taken: a whole basis for few spins, random ones for more."""

import math

import numpy as np

EXACT_SPINS = 10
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
    return 1 << max(0, _DRAW_BITS - spins)


def draw_count(spins: int, tolerance: float, components: int) -> int:
    """It does not depend on the samples, so that training and prediction see one and the same kernel."""
    if spins <= EXACT_SPINS:
        return 1
    margin = _ERRORS_IN_THE_TOLERANCE * (_SERIES_SCATTER if components <= 2 else _GRAM_SCATTER)
    return math.ceil((margin / tolerance) ** 2 / 2 ** max(spins, _DRAW_BITS))


def part_count(spins: int, draws: int) -> int:
    """The groups of probes for three components or more. Their parity alternates."""
    return 2 * (math.ceil(2 ** (spins - 1) / probes_per_draw(spins)) if spins <= EXACT_SPINS else draws)


def single_precision_will_do(spins: int, tolerance: float, steps: float) -> bool:
    """For three components or more, with this many Trotter steps or terms of a series over all of them."""
    return spins > EXACT_SPINS and steps <= _STEPS_PER_TOLERANCE * tolerance


def probes_on(entries: np.ndarray, spins: int, generator: np.random.Generator) -> np.ndarray:
    """Real rows that vanish outside the mask `entries`, whose projectors add up to the mask's on average."""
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
    """Rows on all entries of one parity: some of a basis, or random powers of i."""
    length, size = 1 << spins - 1, probes_per_draw(spins)
    if spins <= EXACT_SPINS:
        return np.eye(min(size, length), length, part // 2 * size)
    powers = np.random.default_rng([seed, part]).integers(4, size=(size, length), dtype=np.int8)
    return np.array([1, 1j, -1, -1j], np.complex64)[powers]
