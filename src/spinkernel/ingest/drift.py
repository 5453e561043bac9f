"""The receiver's gain and phase through a run, as its echoes show them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def follow_drift(
    echo_rows: np.ndarray, echoes: np.ndarray, noise: float, rows: np.ndarray
) -> tuple[np.ndarray, float]:
    """The complex amplitude that an echo would have at each of `rows`, and how many echoes each averages."""
    gain, averaged = _smooth(echo_rows, np.abs(echoes), noise, rows)
    phase, _ = _smooth(echo_rows, np.unwrap(np.angle(echoes)), noise / np.median(np.abs(echoes)), rows)
    return gain * np.exp(1j * phase), averaged


def neighbourhood_heights(echoes: np.ndarray) -> np.ndarray:
    """The median size of the five echoes around each. It follows a step in gain, but not a lone outlier."""
    return np.median(sliding_window_view(np.pad(np.abs(echoes), 2, mode="reflect"), 5), axis=1)


def _smooth(
    positions: np.ndarray, values: np.ndarray, noise: float, rows: np.ndarray
) -> tuple[np.ndarray, float]:
    """Interpolate a running mean, as wide as the drift allows by Mallows's Cp."""
    index = np.arange(len(values))
    sums = np.pad(np.cumsum([positions, values], axis=1), ((0, 0), (1, 0)))
    candidates = []
    for power in range(len(values).bit_length() + 1):
        # Windows stay centred, so they shrink towards the ends and a steady drift is followed exactly.
        reach = np.minimum(2**power // 2, np.minimum(index, index[::-1]))
        sizes = 2 * reach + 1
        centres, means = (sums[:, index + reach + 1] - sums[:, index - reach]) / sizes
        misfit = np.sum((np.interp(positions, centres, means) - values) ** 2)
        candidates.append((misfit + 2 * noise**2 * np.sum(1 / sizes), centres, means, sizes))
    _, centres, means, sizes = min(candidates, key=lambda candidate: candidate[0])
    trend = np.interp(rows, centres, means)
    if len(values) > 1:
        # Before the first echo and after the last, a clear trend goes on for one more interval.
        for end, inner in ((0, 1), (-1, -2)):
            step = means[end] - means[inner]
            beyond = np.clip((rows - centres[end]) / (centres[end] - centres[inner]), 0, 1)
            trend += beyond * np.sign(step) * max(0, abs(step) - 2 * noise)
    return trend, float(1 / np.mean(1 / sizes))
