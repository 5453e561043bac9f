"""The receiver's noise, what stands out from it, and the FIDs that spikes or extra noise have spoilt."""

from dataclasses import dataclass

import numpy as np

SIGNIFICANT_CHI_SQUARE = 32
"""The fall in χ² that a further part of the model must bring. The best of some thousand trials, such as
frequencies and decay times, gains about 16 on noise alone."""
FEWEST_ROWS_TO_COMPARE = 8
# Synthetic FIDs may have no noise at all, and weights must stay finite.
_LEAST_RELATIVE_NOISE = 1e-6
# Noise passes 7 standard deviations at one point in 4 × 10¹⁰.
_SPIKE_OVER_NOISE = 7
# A strong FID may differ from the common shape by this share of its height without holding a spike.
_SHAPE_TOLERANCE = 0.05


@dataclass(frozen=True, eq=False)
class Noise:
    """The power spectrum of the noise, which a digital filter or interference may have coloured."""

    variances: np.ndarray
    """The variance of a point's real part, in equal bands of frequency. The first is about the carrier."""

    @classmethod
    def of(cls, rows: np.ndarray, height: float) -> "Noise":
        """Estimate it from the second half of FIDs or residuals, whose signal is `height` at most.

        Each band takes the median of the periodograms. With the differences between successive rows, that
        leaves out narrow lines, spikes, and all that changes slowly from row to row.
        """
        tails = rows[:, rows.shape[1] // 2 :]
        if len(tails) >= FEWEST_ROWS_TO_COMPARE:
            tails = np.diff(tails, axis=0) / np.sqrt(2)
        power = np.abs(np.fft.fft(tails, norm="ortho")) ** 2
        # A baseline correction may have emptied the first frequency.
        power[:, 0] = power[:, 1]
        # At most 16 bands, each with enough frequencies and values for its median to be steady.
        count = max(min(16, power.shape[1] // 4, power.size // 256), 1)
        bands = np.array_split(np.roll(power, power.shape[1] // (2 * count), axis=1), count, axis=1)
        variances = np.array([np.median(band) for band in bands]) / (2 * np.log(2))
        return cls(np.maximum(variances, (_LEAST_RELATIVE_NOISE * (height or 1)) ** 2))

    def spectrum(self, points: int) -> np.ndarray:
        """Return the variance of the real part at each frequency of a unitary transform of this length."""
        centres = np.arange(len(self.variances)) / len(self.variances)
        return np.interp(np.fft.fftfreq(points), centres, self.variances, period=1)

    def along(self, shape: np.ndarray) -> float:
        """Return the standard deviation of the real part of an FID's projection on this line shape."""
        power = np.abs(np.fft.fft(shape)) ** 2 + 1e-300
        return float(np.sqrt(np.average(self.spectrum(len(shape)), weights=power)))

    def support(self, rows: np.ndarray) -> "Support":
        """Find the window, and the frequencies within it, where rows with this noise hold signal.

        Under noise alone, the power at one frequency, summed over n rows, has a gamma distribution. It
        exceeds n + √(2 n θ) + θ with a probability below exp(−θ) (Laurent and Massart). Of all windows that
        start at the first point, the one with the most power above that threshold is taken.
        """
        count, points = rows.shape
        theta = np.log(points) + 4
        threshold = count + np.sqrt(2 * count * theta) + theta
        excesses = []
        for length in np.unique(np.minimum(4 * 2 ** np.arange(points.bit_length()), points)).tolist():
            power = np.sum(np.abs(np.fft.fft(rows[:, :length], norm="ortho")) ** 2, axis=0)
            # The baseline, if it was taken from the second half of each row, has added its own noise here.
            power[0] /= 1 + 2 * length / points
            excesses.append(np.maximum(power / (2 * self.spectrum(length)) - threshold, 0))
        return Support(max(excesses, key=np.sum) > 0)

    def denoised(self, fid: np.ndarray) -> np.ndarray:
        """Return the part of an FID that stands out from this noise, by hard thresholding of its spectrum."""
        return self.support(fid[None]).part_of(fid)


@dataclass(frozen=True, eq=False)
class Support:
    """A window at the start of the FIDs, with some of its frequencies."""

    kept: np.ndarray
    """True for each frequency that holds signal. Its length is the window's."""

    @property
    def size(self) -> int:
        """The number of frequencies that are kept."""
        return int(self.kept.sum())

    def coefficients(self, rows: np.ndarray) -> np.ndarray:
        """Return the unitary Fourier transform of the window, at the kept frequencies."""
        return np.fft.fft(rows[..., : len(self.kept)], norm="ortho")[..., self.kept]

    def part_of(self, fid: np.ndarray) -> np.ndarray:
        """Return the FID without the other frequencies, and with zeros after the window."""
        window = np.fft.ifft(np.fft.fft(fid[: len(self.kept)]) * self.kept)
        return np.pad(window, (0, len(fid) - len(window)))


def winsorised(rows: np.ndarray) -> np.ndarray:
    """Limit each point's distance from the median FID to that of the third-furthest row, or of the top 1%.

    That removes the height of spikes before the line shape is known, and keeps that shape.
    """
    if len(rows) < FEWEST_ROWS_TO_COMPARE:
        return rows
    median = np.median(rows.real, axis=0) + 1j * np.median(rows.imag, axis=0)
    sizes, rank = np.abs(rows - median), -max(3, len(rows) // 100)
    limits = np.partition(sizes, rank, axis=0)[rank]
    return median + (rows - median) * np.divide(limits, sizes, out=np.ones_like(sizes), where=sizes > limits)


def find_spikes(rows: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """Return True for each FID whose residual from the common line shape jumps from one point to the next.

    A jump counts if it is large beside those of the other rows at that point, and beside those of its own
    row nearby. So a row that differs smoothly, by another frequency or line shape, holds no spike.
    """
    spiked = np.zeros(len(rows), bool)
    if len(rows) < FEWEST_ROWS_TO_COMPARE:
        return spiked
    jumps, heights = np.abs(np.diff(residuals)), np.abs(rows)
    # The median size of complex noise is 1.177 standard deviations of its real part.
    # From 128 rows on, a regular subset of the rows gives the median jump at each point.
    factor, typical = _SPIKE_OVER_NOISE / 1.177, np.median(jumps[:: len(rows) // 128 + 1], axis=0)
    jumps_beyond_shape = jumps - _SHAPE_TOLERANCE * np.minimum(heights[:, 1:], heights[:, :-1])
    suspect = jumps_beyond_shape > factor * np.maximum(typical, np.median(typical))
    for row in np.flatnonzero(suspect.any(axis=1)):
        point = int(np.argmax(jumps[row] * suspect[row]))
        nearby = jumps[row, max(point - 8, 0) : point + 9]
        spiked[row] = jumps[row, point] > factor / 2 * np.median(nearby)
    return spiked


def noise_levels(rows: np.ndarray) -> np.ndarray:
    """Return for each row a number in proportion to its noise: the mean jump within its second half."""
    return np.abs(np.diff(rows[:, rows.shape[1] // 2 :])).mean(axis=1)


def relative_noise(levels: np.ndarray, points: int) -> np.ndarray:
    """Return each noise level, from this many points, over the median. It is 1 unless significantly not."""
    ratios = (levels + 1e-300) / (np.median(levels) + 1e-300)
    return np.where(np.abs(np.log(ratios)) > 4 / np.sqrt(points), np.clip(ratios, 0.25, 1e3), 1)
