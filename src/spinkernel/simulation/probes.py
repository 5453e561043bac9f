"""The vectors on which the trace of Eq. 11 is taken: a whole basis for few spins, random signs for more."""

import math

import numpy as np

EXACT_SPINS = 10
DEFAULT_TOLERANCE = 0.005
FEWEST_DRAWS_FOR_AN_ERROR = 8

# A draw holds enough probes to fill this many amplitudes, which keeps the engine busy.
_DRAW_BITS = 16
# A kernel value's standard error is at most about 1.6 / √(probes × 2ⁿ); the tolerance is 4.5 such errors.
_MARGIN = 1.6 * 4.5


def probes_per_draw(spins: int) -> int:
    return 1 << max(0, _DRAW_BITS - spins)


def draw_count(spins: int, tolerance: float) -> int:
    """It does not depend on the samples, so that training and prediction see one and the same kernel."""
    if spins <= EXACT_SPINS:
        return 1
    return math.ceil((_MARGIN / tolerance) ** 2 / 2 ** max(spins, _DRAW_BITS))


def probes_on(entries: np.ndarray, spins: int, generator: np.random.Generator) -> np.ndarray:
    """Rows that vanish outside the mask `entries`, and whose projectors add up to the mask's, on average."""
    count = int(np.count_nonzero(entries))
    if spins <= EXACT_SPINS:
        values = np.eye(count)
    else:
        signs = 1.0 - 2 * generator.integers(2, size=(probes_per_draw(spins), count), dtype=np.int8)
        values = signs / np.sqrt(len(signs))
    probes = np.zeros((len(values), len(entries)))
    probes[:, entries] = values
    return probes
