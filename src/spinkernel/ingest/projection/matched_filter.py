"""The matched filters that give one complex amplitude for each FID, of the whole sample or of a region."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from spinkernel.errors import InputError
from spinkernel.ingest.projection.background import LEAST_LEFT_OF_THE_LINE, BackgroundSearch, energy, without
from spinkernel.ingest.projection.noise import SIGNIFICANT_CHI_SQUARE
from spinkernel.ingest.projection.record import Record

# A signal that lasts this many times longer or shorter than the sample's line has another origin.
_DISTINCT_DECAY = 3


@dataclass(frozen=True)
class Exponential:
    """One part of the background."""

    share: float
    """Its height at the first point, over the height of the sample's line in the strongest FID."""
    decay_us: float
    """The time in which it falls to 1/e."""
    offset_khz: float
    is_like_the_line: bool
    """It decays about as fast as the sample's line, so it may as well be a part of the sample."""


@dataclass(frozen=True, eq=False)
class MatchedFilter:
    """The line shape on which each FID is projected, and the background that it avoids."""

    line: np.ndarray
    """The sample's line, denoised and without the background."""
    shape: np.ndarray
    """The line within the window, orthogonal to the background and with a norm of 1."""
    window: slice
    """The points that hold 99% of the line's power, as far as `ingest.window_us` allows."""
    background_shapes: np.ndarray
    """(points, shapes), with the constant of the receiver's offset."""
    background_fid: np.ndarray | float = 0
    """The sum of the exponentials in the mean FID."""
    exponentials: list[Exponential] = field(default_factory=list)
    offset_error: float = 0
    """The standard error of what background may still add to all amplitudes alike."""


def matched_filter(record: Record, window_us: float | None, *, with_background: bool) -> MatchedFilter:
    """Estimate the line from both the variation and the mean of the FIDs, and make the filter for it.

    Args:
        record: the FIDs.
        window_us: how much of the line after its top may be used. None sets no limit.
        with_background: whether to search for a background. Otherwise only the receiver's offset is avoided.

    Raises:
        InputError: if the FIDs hold no signal.
    """
    noise, support = record.noise, record.noise.support(record.variation[None])
    if not support.size:
        return _filter_from_mean(record, window_us)
    deviation = noise.along(support.part_of(record.variation))
    mean, variation = record.mean / deviation, record.variation / deviation
    search = BackgroundSearch(
        mean, variation, support.part_of(variation), 2 * support.size, record.has_baseline
    )
    background = search.best() if with_background else search.with_rates(np.empty((0, 2), complex))
    own_mean = mean - background.shapes @ background.heights
    # Both hold the line, the mean μ times as strongly. This sum of them has the best signal-to-noise ratio.
    combined = (variation + background.multiple.conjugate() * own_mean) / background.noise
    line = noise.denoised(deviation * combined)
    line = line if line.any() else support.part_of(record.variation)
    window, within = _window(line, window_us, record.dwell_us)
    shape = _normalised(without(background.shapes, within))
    if not with_background:
        return MatchedFilter(line, shape, window, background.shapes)

    count, to_receiver_units = len(background.rates), deviation / record.mean_scale
    heights = background.heights[:count] * to_receiver_units
    strongest = np.abs(record.rows @ shape.conj())[~record.spiked].max(initial=deviation)
    shares = np.abs(heights * np.vdot(shape, line)) / (strongest * np.abs(line).max())
    exponentials = [
        _exponential(rates, share, line, record.dwell_us)
        for rates, share in zip(background.rates, shares, strict=True)
    ]
    leakage = replace(background, line=line).leakage(shape.conj()) * to_receiver_units
    # A part that belongs to the sample would add its whole height to the order 0.
    ambiguous = strongest * sum(each.share for each in exponentials if each.is_like_the_line)
    background_fid = background.shapes[:, :count] @ heights
    return MatchedFilter(
        line, shape, window, background.shapes, background_fid, exponentials, math.hypot(leakage, ambiguous)
    )


def _filter_from_mean(record: Record, window_us: float | None) -> MatchedFilter:
    """Make the filter for rows that do not vary with the phase, of which any part may be background."""
    if not (line := record.noise.denoised(record.mean)).any():
        raise InputError("no signal: the FIDs hold nothing but noise; check the probe, frequency and pulses")
    window, within = _window(line, window_us, record.dwell_us)
    constant = np.ones((len(line), 1))
    shape = _normalised(without(constant, within))
    offset_error = abs(np.vdot(shape, record.mean)) / record.mean_scale
    return MatchedFilter(line, shape, window, constant, offset_error=offset_error)


def decay_time(line: np.ndarray) -> float:
    """Return twice the mean time of the line's power, in points. For exp(−t/T), that is T."""
    return 2 * float(np.average(np.arange(len(line)) + 0.5, weights=np.abs(line) ** 2))


def _exponential(rates: np.ndarray, share: float, line: np.ndarray, dwell_us: float) -> Exponential:
    """Describe exp(−λ t − γ t²) in the units of the spectrometer, and compare its decay with the line's."""
    plain, gaussian = rates
    decay = 2 / (plain.real + math.sqrt(plain.real**2 + 4 * gaussian.real))
    offset_khz = 1e3 * np.angle(np.exp(-1j * plain.imag)) / (2 * np.pi * dwell_us)
    own = decay_time(np.exp(-(np.arange(len(line))[:, None] ** [1.0, 2.0]) @ rates.real))
    # A line with beats, such as a Pake doublet, lasts much longer than its first decay.
    longest = max(decay_time(line), _window(line, None, dwell_us)[0].stop / 2)
    is_like = decay_time(line) / _DISTINCT_DECAY < own < _DISTINCT_DECAY * longest and decay < len(line)
    return Exponential(float(share), float(decay * dwell_us), float(offset_khz), bool(is_like))


def _window(line: np.ndarray, window_us: float | None, dwell_us: float) -> tuple[slice, np.ndarray]:
    """Cut the line `window_us` after its top. Return the points with 99% of its power, and the cut line."""
    if window_us is not None:
        top = int(np.argmax(np.abs(line) > 0.9 * np.abs(line).max()))
        line = line * (np.arange(len(line)) < top + max(round(window_us / dwell_us), 2))
    shares = np.cumsum(np.abs(line) ** 2) / energy(line)
    first, last = np.searchsorted(shares, [0.005, 0.995])
    return slice(int(first), int(last) + 1), line


def _normalised(shape: np.ndarray) -> np.ndarray:
    return shape / max(float(np.linalg.norm(shape)), 1e-300)


def region_shape(
    record: Record, whole: MatchedFilter, ranges_khz: list[tuple[float, float]]
) -> np.ndarray | None:
    """Return the matched filter for the peaks within some ranges of frequency, or None if they hold no peak.

    The tails of the neighbouring peaks are smooth within a range. So the filter is made orthogonal to a
    straight baseline there, in both the real and the imaginary part of the spectrum. A range holds no peak
    if next to nothing is left of it then.
    """
    points = len(whole.line)
    spectrum = np.fft.fft(whole.line, 2 * points)
    frequencies = np.fft.fftfreq(2 * points, record.dwell_us / 1e3)
    within, peaks = np.zeros((2, 2 * points), complex)
    for low, high in ranges_khz:
        band = (low <= frequencies) & (frequencies <= high)
        within[band] = spectrum[band]
        peaks[band] = without(np.vander(frequencies[band] - low, 2), spectrum[band])
    shape = without(whole.background_shapes, np.fft.ifft(peaks)[:points])
    by_noise = SIGNIFICANT_CHI_SQUARE * record.noise.along(shape) ** 2
    if energy(shape) <= max(by_noise, LEAST_LEFT_OF_THE_LINE * energy(np.fft.ifft(within))):
        return None
    return _normalised(shape)
