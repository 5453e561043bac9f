"""One complex amplitude for each FID, by a matched filter that is orthogonal to the background."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.projection.background import LEAST_LEFT_OF_THE_LINE, BackgroundSearch, energy, without
from spinkernel.ingest.projection.line_shape import field_drift, phase_variation, residuals, shifted
from spinkernel.ingest.projection.noise import (
    FEWEST_ROWS_TO_COMPARE,
    SIGNIFICANT_CHI_SQUARE,
    Noise,
    find_spikes,
    relative_noise,
    winsorised,
)
from spinkernel.schedules.schedule import Schedule
from spinkernel.vendors.fids import Fids

_FEWEST_POINTS, _MOST_POINTS = 16, 16_384
# So many FIDs give the line shape as well as anyone needs it, and are handled at once.
_ROWS_AT_ONCE = 1024
# A signal that lasts this many times longer or shorter than the sample's line has another origin.
_DISTINCT_DECAY = 3


@dataclass(frozen=True, eq=False)
class Record:
    """The usable points of all FIDs, with what is known of their noise and of the sample's line."""

    rows: np.ndarray
    """(FIDs, points), without the field's drift."""
    start: int
    """The number of the first of these points in the stored FIDs."""
    dwell_us: float
    clipped_rows: int
    offsets_khz: np.ndarray
    """The drift of the field that was taken out of each FID."""
    spiked: np.ndarray
    relative_noise: np.ndarray
    """Each FID's noise over `noise`."""
    noise: Noise
    mean: np.ndarray
    """The mean of the sound FIDs, scaled so that it has the noise of one FID."""
    mean_scale: float
    """That factor: the root of their number."""
    variation: np.ndarray
    """See `phase_variation`."""
    has_baseline: bool
    """The line differs enough from a constant for the receiver's offset to be taken out of each FID."""


def prepare_record(fids: Fids, schedule: Schedule, settings: FitSettings) -> Record:
    """Skip the dead time and clipped points, find spikes, and correct the drift of the field.

    `schedule` has one row for each FID. Raises `InputError` if the FIDs are too short.
    """
    start = first_point(fids, settings)
    clipped_rows, clipped_points = _clipping(fids.data[:, start:], fids.full_scale)
    start += clipped_points
    rows = fids.data[:, start : start + _MOST_POINTS]
    chosen = _representative_rows(schedule)
    height = float(np.median(np.abs(rows[chosen]).max(axis=1)))

    # A first look, which spikes cannot mislead, shows how long the line lasts and whether it has a baseline.
    limited = winsorised(rows[chosen].astype(complex))
    noise = Noise.of(limited, height)
    variation = phase_variation(limited, schedule[chosen], noise)
    support = noise.support((variation if variation.any() else _levelled(limited).mean(axis=0))[None])
    line = support.part_of(variation)
    has_baseline = abs(line.sum()) ** 2 <= len(line) * energy(line) / 3
    length = max(4 * len(support.kept), 1024)
    rows, limited, variation = rows[:, :length], limited[:, :length], variation[:length]
    if has_baseline:
        rows, limited, variation = _levelled(rows), _levelled(limited), _levelled(variation[None])[0]
    usable = ~schedule.skip[chosen]
    usable &= ~find_spikes(rows[chosen], residuals(rows[chosen], limited.mean(axis=0), variation))
    sound = chosen[usable] if usable.any() else chosen

    offsets = np.interp(np.arange(len(rows)), sound, field_drift(rows[sound], schedule[sound], noise))
    rows = shifted(rows, offsets)
    variation = phase_variation(rows[sound], schedule[sound], noise)
    mean = rows[sound].mean(axis=0)
    left = residuals(rows, mean, variation)
    parts = np.array_split(np.arange(len(rows)), len(rows) // _ROWS_AT_ONCE + 1)
    return Record(
        rows=rows,
        start=start,
        dwell_us=fids.dwell_s * 1e6,
        clipped_rows=clipped_rows,
        offsets_khz=offsets / (2e3 * np.pi * fids.dwell_s),
        spiked=np.concatenate([find_spikes(rows[part], left[part]) for part in parts]),
        relative_noise=relative_noise(left if len(sound) >= FEWEST_ROWS_TO_COMPARE else rows),
        noise=Noise.of(left[sound], height) if len(sound) >= FEWEST_ROWS_TO_COMPARE else noise,
        mean=mean * math.sqrt(len(sound)),
        mean_scale=math.sqrt(len(sound)),
        variation=variation,
        has_baseline=has_baseline,
    )


def first_point(fids: Fids, settings: FitSettings) -> int:
    """Return the first point after the filter's delay and the dead time. Raises if too few follow."""
    start = math.ceil(fids.group_delay + settings.dead_time_us * 1e-6 / fids.dwell_s - 1e-9)
    if fids.data.shape[1] - start < _FEWEST_POINTS:
        raise InputError(
            f"the filter delay and ingest.dead_time_us take {start} of the FIDs' {fids.data.shape[1]} "
            f"points, and {_FEWEST_POINTS} must be left"
        )
    return start


def _representative_rows(schedule: Schedule) -> np.ndarray:
    """Return the numbers of all rows or, of very many, a random choice with the first echo of each N."""
    echoes = np.flatnonzero(schedule.is_echo)
    firsts = echoes[np.unique(schedule.cycles[echoes], return_index=True)[1]]
    return np.union1d(np.random.default_rng(0).permutation(len(schedule))[:_ROWS_AT_ONCE], firsts)


def _levelled(rows: np.ndarray) -> np.ndarray:
    """Subtract from each FID the mean of its second half, which takes the receiver's offset away."""
    return rows - rows[:, rows.shape[1] // 2 :].mean(axis=1, keepdims=True, dtype=complex)


def _clipping(rows: np.ndarray, full_scale: float | None) -> tuple[int, int]:
    """Return how many FIDs reach the receiver's limit, and how many points pass before none does."""
    early = rows[:, : min(rows.shape[1] // 2, 256)]
    sizes = np.maximum(np.abs(early.real), np.abs(early.imag))
    peak = sizes.max()
    # Summed scans hide the converter's range, but not the flat top that it leaves.
    flat = (sizes == peak).sum(axis=1).max() >= 2
    if not peak or (not flat and peak < 0.999 * (full_scale or math.inf)):
        return 0, 0
    # Integers reach one step further on the negative side. An FID that starts small has a spike instead.
    at_peak = (sizes >= peak * 0.999) & (sizes[:, :4].mean(axis=1, keepdims=True) > peak / 2)
    return int(at_peak.any(axis=1).sum()), int(np.flatnonzero(at_peak.any(axis=0)).max(initial=-1)) + 1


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
    ambiguous: float = 0
    """The amplitude that the background would add if its parts that are like the line were the sample's."""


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
    line = noise.denoised(
        deviation * (variation + background.multiple.conjugate() * own_mean) / background.noise
    )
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
        line,
        shape,
        window,
        background.shapes,
        background_fid,
        exponentials,
        math.hypot(leakage, ambiguous),
        ambiguous,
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
    plain, gaussian = rates
    decay = 2 / (plain.real + math.sqrt(plain.real**2 + 4 * gaussian.real))
    offset_khz = 1e3 * np.angle(np.exp(-1j * plain.imag)) / (2 * np.pi * dwell_us)
    ratio = decay_time(np.exp(-(np.arange(len(line))[:, None] ** [1.0, 2.0]) @ rates.real)) / decay_time(line)
    is_like = 1 / _DISTINCT_DECAY < ratio < _DISTINCT_DECAY and decay < len(line)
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
    straight baseline there, in both the real and the imaginary part of the spectrum.
    """
    points = len(whole.line)
    spectrum, frequencies = (
        np.fft.fft(whole.line, 2 * points),
        np.fft.fftfreq(2 * points, record.dwell_us / 1e3),
    )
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
