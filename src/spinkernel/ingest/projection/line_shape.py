"""How FIDs vary about their mean: the sample's line shape, the noise, and spikes."""

from dataclasses import dataclass

import numpy as np

# Synthetic FIDs may have no noise at all, and weights must stay finite.
_LEAST_RELATIVE_NOISE = 1e-6
# Noise passes 7 standard deviations at one point in 4 × 10¹⁰.
_SPIKE_OVER_NOISE = 7
# A strong FID may differ from the common shape by this share of its height without holding a spike.
_SHAPE_TOLERANCE = 0.05
_FEWEST_ROWS_TO_COMPARE = 8


@dataclass(frozen=True, eq=False)
class Variation:
    """Each FID is about the centre of its N, plus a multiple of `shape`."""

    centres: np.ndarray
    """(groups, points)."""
    shape: np.ndarray
    """Its first `width` points have a norm of 1."""
    width: int
    strength: float
    """The root of the summed squares of those multiples."""
    weights: np.ndarray
    """From 1 down to 0, for FIDs that this describes badly."""

    def residuals(self, record: np.ndarray, groups: np.ndarray) -> np.ndarray:
        deviations = record - self.centres[groups]
        multiples = deviations[:, : self.width] @ self.shape[: self.width].conj()
        # The shape has noise too, which a row far stronger than those that gave it would show as its own.
        spreads = np.hypot(1, np.abs(multiples) / max(self.strength, 1e-150))
        return (deviations - np.outer(multiples, self.shape)) / spreads[:, None]


def levelled(record: np.ndarray) -> np.ndarray:
    """Each FID less the mean of its second half, which takes the receiver's offset away."""
    return record - record[:, record.shape[1] // 2 :].mean(axis=1, keepdims=True, dtype=complex)


def find_variation(record: np.ndarray, groups: np.ndarray, width: int) -> Variation:
    """The leading principal component of the first `width` points. `groups` numbers each row's N from 0."""
    members = groups == np.arange(groups.max() + 1)[:, None]
    # At first no FID may count for more than a typical one, however large its spike.
    sizes = _energies(record - np.median(record.real, axis=0) - 1j * np.median(record.imag, axis=0))
    weights = _limited(sizes, np.median(sizes))
    for _ in range(3):
        centres = (members * weights**2) @ record / np.maximum(members @ weights**2, 1e-300)[:, None]
        deviations = (record - centres[groups]) * np.sqrt(weights)[:, None]
        direction = leading_component(deviations[:, :width])[1]
        multiples = deviations[:, :width] @ direction.conj()
        strength = float(np.linalg.norm(multiples))
        shape = multiples.conj() @ deviations / max(strength**2, 1e-300)
        variation = Variation(centres, shape, width, strength, weights)
        misfits = _energies(variation.residuals(record, groups))
        weights = _limited(misfits, 2 * np.median(misfits)) ** 2
    return variation


def leading_component(rows: np.ndarray) -> tuple[float, np.ndarray]:
    """The most energy that the rows hold along one direction, and that direction."""
    energies, directions = np.linalg.eigh(rows.T @ rows.conj())
    return float(energies[-1]), directions[:, -1]


def noise_of(record: np.ndarray, residuals: np.ndarray, width: int) -> float:
    """The standard deviation of a point's real part, were all frequencies as noisy as the line's.

    It comes from sums over stretches of the FIDs' tails, so that noise which a filter has coloured counts
    right.
    """
    half, stretch = record.shape[1] // 2, max(width // 2, 1)
    if len(record) < _FEWEST_ROWS_TO_COMPARE:
        power = np.abs(np.diff(record[:, half:])) ** 2 / 4
    else:
        # Differences between rows, and then between stretches, leave out whatever changes slowly.
        sums = np.cumsum(np.diff(residuals[:, half:], axis=0), axis=1)
        power = np.abs(sums[:, 2 * stretch :] - 2 * sums[:, stretch:-stretch] + sums[:, : -2 * stretch]) ** 2
        power /= 8 * stretch
    # Noise exceeds twelve times its median power too rarely to matter, so what does is a spike.
    noise = np.sqrt(power[power <= 12 * np.median(power)].mean())
    peaks = np.abs(record).max(axis=1)
    return float(max(noise, _LEAST_RELATIVE_NOISE * (np.median(peaks[peaks > 0]) if peaks.any() else 1)))


def roughness(residuals: np.ndarray) -> np.ndarray:
    """How far each point lies from the one before it. Slow differences in shape do not show in this."""
    return np.abs(np.diff(residuals))


def spiked(record: np.ndarray, rough: np.ndarray, typical: np.ndarray) -> np.ndarray:
    """Which FIDs hold a spike. `typical` is the median roughness at each point."""
    if len(record) < _FEWEST_ROWS_TO_COMPARE:
        return np.zeros(len(record), bool)
    # The median of a complex noise's size is 1.177 standard deviations of its real part.
    allowed = _SPIKE_OVER_NOISE * np.maximum(typical, np.median(typical)) / 1.177
    heights = np.minimum(np.abs(record[:, 1:]), np.abs(record[:, :-1]))
    return (rough > allowed + _SHAPE_TOLERANCE * heights).any(axis=1)


def _energies(rows: np.ndarray) -> np.ndarray:
    return np.sum(rows.real**2 + rows.imag**2, axis=1)


def _limited(sizes: np.ndarray, most: float) -> np.ndarray:
    """The factors that bring sizes down to `most`."""
    return np.divide(most, sizes, out=np.ones(len(sizes)), where=(sizes > most) & (most > 0))
