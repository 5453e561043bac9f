"""Prepare FIDs for the projection: their usable points, spikes, noise, drift and line shape."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.projection.background import energy
from spinkernel.ingest.projection.line_shape import field_drift, phase_variation, residuals, shifted
from spinkernel.ingest.projection.noise import (
    FEWEST_ROWS_TO_COMPARE,
    Noise,
    find_spikes,
    noise_levels,
    relative_noise,
    winsorised,
)
from spinkernel.schedules.schedule import Schedule
from spinkernel.vendors.fids import Fids

_FEWEST_POINTS, _MOST_POINTS = 16, 16_384
# So many FIDs give the line shape as well as anyone needs it, and are handled at once.
_ROWS_AT_ONCE = 1024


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
    """The mean of the FIDs without a spike or a skip mark, scaled so that it has the noise of one FID."""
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
    chosen = _representative_rows(schedule)
    sample = fids.data[chosen, start : start + _MOST_POINTS].astype(complex, copy=False)
    height = float(np.median(np.abs(sample).max(axis=1)))
    rough = _first_estimate(sample, schedule[chosen], height)
    rows = fids.data[:, start : start + rough.points]
    rows = _without_offset(rows) if rough.has_baseline else rows

    # The line, the drift and the noise come from the chosen rows that are usable. Before the drift is
    # corrected, a row may seem to hold a spike. So the estimate is repeated once if that has changed.
    is_sound, unshifted = rough.sound, rows
    for _ in range(2):
        sound = chosen[is_sound] if is_sound.any() else chosen
        drift, variation = field_drift(unshifted[sound], schedule[sound], rough.noise)
        offsets = np.interp(np.arange(len(rows)), sound, drift)
        rows = shifted(unshifted, offsets)
        mean, can_compare = rows[sound].mean(axis=0), len(sound) >= FEWEST_ROWS_TO_COMPARE
        spiked, levels = _inspect_rows(rows, mean, variation if can_compare else None)
        before, is_sound = is_sound, ~(spiked | schedule.skip)[chosen]
        if np.array_equal(before, is_sound):
            break
    noise = Noise.of(residuals(rows[sound], mean, variation), height) if can_compare else rough.noise
    return Record(
        rows=rows,
        start=start,
        dwell_us=fids.dwell_s * 1e6,
        clipped_rows=clipped_rows,
        offsets_khz=offsets / (2e3 * np.pi * fids.dwell_s),
        spiked=spiked,
        relative_noise=relative_noise(levels, rough.points // 2),
        noise=noise,
        mean=mean * math.sqrt(len(sound)),
        mean_scale=math.sqrt(len(sound)),
        variation=variation,
        has_baseline=rough.has_baseline,
    )


def _inspect_rows(
    rows: np.ndarray, mean: np.ndarray, variation: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return which FIDs hold a spike, and their `noise_levels`. Without a variation, the line stays in."""
    spiked, levels = [], []
    for part in np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1):
        left = part if variation is None else residuals(part, mean, variation)
        spiked.append(find_spikes(part, left))
        levels.append(noise_levels(left))
    return np.concatenate(spiked), np.concatenate(levels)


class _FirstEstimate(NamedTuple):
    """A first estimate from FIDs that may still hold spikes and drift."""

    points: int
    """How many are worth keeping: the line, and enough after it to show the noise and the background."""
    has_baseline: bool
    noise: Noise
    sound: np.ndarray
    """True for each row that holds no spike and is not skipped."""


def _first_estimate(rows: np.ndarray, schedule: Schedule, height: float) -> _FirstEstimate:
    """Estimate the line from winsorised FIDs, which spikes cannot mislead, and then find the spikes."""
    limited = winsorised(rows)
    noise = Noise.of(limited, height)
    variation = phase_variation(limited, schedule, noise)
    mean = limited.mean(axis=0)
    support = noise.support((variation if variation.any() else _without_offset(mean))[None])
    line = support.part_of(variation)
    # Avoiding a constant may cost up to a third of the line's power.
    has_baseline = bool(abs(line.sum()) ** 2 <= len(line) * energy(line) / 3)
    points = min(max(3 * len(support.kept), 512), len(line))
    rows, mean, variation = (each[..., :points] for each in (rows, mean, variation))
    if has_baseline:
        rows, mean, variation = map(_without_offset, (rows, mean, variation))
    spiked = find_spikes(rows, residuals(rows, mean, variation))
    return _FirstEstimate(points, has_baseline, noise, ~spiked & ~schedule.skip)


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


def _without_offset(rows: np.ndarray) -> np.ndarray:
    """Subtract from each FID the mean of its second half, which takes the receiver's offset away."""
    return rows - rows[..., rows.shape[-1] // 2 :].mean(axis=-1, keepdims=True, dtype=complex)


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
