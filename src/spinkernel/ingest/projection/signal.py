"""One complex amplitude per FID: how much of the sample's line it holds, whatever else is in it."""

import math
from dataclasses import dataclass

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.projection import line_shape
from spinkernel.ingest.projection.background import (
    Decay,
    MeanAndVariation,
    Separation,
    damped_waves,
    leak,
    unseparated,
    without,
)
from spinkernel.vendors.fids import Fids

SHORTEST_WINDOW, LONGEST_WINDOW = 4, 256
_LONGEST_RECORD = 4 * LONGEST_WINDOW
# So many FIDs give the shapes as well as anyone needs them, and are handled at once.
_ROWS_AT_ONCE = 1024
# A variation nearer to the noise than this has taken on so much of it that it seems to differ from the mean.
_CLEAR_VARIATION = 3


@dataclass(frozen=True, eq=False)
class Signal:
    amplitudes: np.ndarray
    """Complex, (rows,), in the receiver's units and with an arbitrary common phase."""
    errors: np.ndarray
    """The standard deviation of each amplitude's real part."""
    offset_error: float
    """The standard error of what foreign signal may still add to all amplitudes alike."""
    spiked: np.ndarray
    foreign: list[Decay]
    foreign_fid: np.ndarray
    """The sum of those decays at each point of the FIDs, and zero before the window."""
    window: slice
    clipped_rows: int
    fingerprints: np.ndarray
    """A number per row that tells copies of the same data from a repeated measurement."""


def measure_signal(fids: Fids, cycles: np.ndarray, settings: FitSettings) -> Signal:
    """`cycles` is each FID's N. Raises `InputError` if the FIDs are too short, or nothing but noise."""
    start = math.ceil(fids.group_delay + settings.dead_time_us * 1e-6 / fids.dwell_s - 1e-9)
    if fids.data.shape[1] - start < 4 * SHORTEST_WINDOW:
        raise InputError(
            f"the filter delay and ingest.dead_time_us take {start} of the FIDs' {fids.data.shape[1]} "
            f"points, and {4 * SHORTEST_WINDOW} must be left"
        )
    fingerprints = fids.data[:, start : start + 64].astype(np.complex64).sum(axis=1, dtype=complex)
    clipped_rows, clipped_points = _clipping(fids.data[:, start:], fids.full_scale)
    start += clipped_points
    record = fids.data[:, start : start + _LONGEST_RECORD]
    length = record.shape[1]
    width = max(min(round(settings.window_us * 1e-6 / fids.dwell_s), length // 4), SHORTEST_WINDOW)

    firsts, groups = np.unique(cycles, return_index=True, return_inverse=True)[1:]
    chosen = np.union1d(np.random.default_rng(0).permutation(len(record))[:_ROWS_AT_ONCE], firsts)
    sample = line_shape.levelled(record[chosen])
    variation = line_shape.find_variation(sample, groups[chosen], width)
    residuals = variation.residuals(sample, groups[chosen])
    noise = line_shape.noise_of(sample, residuals, width)
    if line_shape.leading_component(sample[:, :width])[0] <= _loudest_noise(len(sample), width, noise):
        raise InputError("no signal: the FIDs hold nothing but noise; check the probe, frequency and pulses")

    # After the window other terms than the magnetisation show. Later still, only foreign signal is left.
    points = np.r_[:width, min(2 * width, length // 2) : length]
    mean = np.average(sample, axis=0, weights=variation.weights)[points]
    noise_of_mean = noise * np.linalg.norm(variation.weights) / variation.weights.sum()
    if variation.strength**2 > _CLEAR_VARIATION * _loudest_noise(len(sample), width, noise):
        both = np.column_stack([mean / noise_of_mean, variation.shape[points] * variation.strength / noise])
        power = np.median(np.mean(np.abs(residuals[:, length // 2 :]) ** 2, axis=1)) / noise**2
        separation = MeanAndVariation(points, both, min(power, 2.5) * len(points)).separate()
    else:
        separation = unseparated(mean / noise_of_mean, points)
    weights = np.zeros(length, complex)
    weights[points] = without(separation.waves, separation.line * (points < width)).conj()
    weights /= np.linalg.norm(weights)

    amplitudes = record @ weights.astype(np.result_type(record, np.complex64))
    spiked, loudness = _inspect_rows(record, groups, variation, residuals)
    heights = separation.regress(np.empty((len(points), 0)))[0][:-1] * noise_of_mean
    foreign_fid = np.zeros(fids.data.shape[1], complex)
    foreign_fid[start:] = damped_waves(separation.rates, np.arange(len(foreign_fid) - start)) @ heights
    strongest_fid = record[[np.argmax(np.abs(amplitudes) * ~spiked)]] - foreign_fid[start : start + length]
    strongest = max(np.abs(line_shape.levelled(strongest_fid)[0, :width]).max(), noise)
    return Signal(
        amplitudes=amplitudes.astype(complex),
        errors=noise * loudness,
        offset_error=noise_of_mean * leak(separation, weights[points], width),
        spiked=spiked,
        foreign=_decays(separation, np.abs(heights) / strongest, fids.dwell_s * 1e6),
        foreign_fid=foreign_fid,
        window=slice(start, start + width),
        clipped_rows=clipped_rows,
        fingerprints=fingerprints,
    )


def _clipping(record: np.ndarray, full_scale: float | None) -> tuple[int, int]:
    """How many rows reach the receiver's limit, and how many points pass before none does."""
    early = record[:, : min(record.shape[1] // 2, LONGEST_WINDOW)]
    sizes = np.maximum(np.abs(early.real), np.abs(early.imag))
    peak = sizes.max()
    # Summed scans hide the converter's range, but not the flat top that it leaves.
    flat = (sizes == peak).sum(axis=1).max() >= 2
    if not peak or (not flat and peak < 0.999 * (full_scale or math.inf)):
        return 0, 0
    # Integers reach one step further on the negative side. An FID that starts small has a spike instead.
    at_peak = (sizes >= peak * 0.999) & (sizes[:, :SHORTEST_WINDOW].mean(axis=1, keepdims=True) > peak / 2)
    return int(at_peak.any(axis=1).sum()), int(np.flatnonzero(at_peak.any(axis=0)).max(initial=-1)) + 1


def _loudest_noise(rows: int, points: int, noise: float) -> float:
    """Twice the most energy that noise puts into one component of such a matrix (Marchenko and Pastur)."""
    return 4 * noise**2 * (math.sqrt(rows) + math.sqrt(points)) ** 2


def _inspect_rows(
    record: np.ndarray, groups: np.ndarray, variation: line_shape.Variation, sampled_residuals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which FIDs hold a spike, and each one's noise over the typical noise, where that is surely not 1."""
    typical, half = np.median(line_shape.roughness(sampled_residuals), axis=0), record.shape[1] // 2
    spiked, levels = np.zeros(len(record), bool), np.zeros(len(record))
    for rows in np.array_split(np.arange(len(record)), len(record) // _ROWS_AT_ONCE + 1):
        part = line_shape.levelled(record[rows])
        rough = line_shape.roughness(variation.residuals(part, groups[rows]))
        spiked[rows] = line_shape.spiked(part, rough, typical)
        levels[rows] = line_shape.roughness(part[:, half:]).mean(axis=1)
    ratios = (levels + 1e-300) / (np.median(levels) + 1e-300)
    return spiked, np.where(np.abs(np.log(ratios)) > 4 / math.sqrt(half), np.clip(ratios, 0.25, 1e3), 1)


def _decays(separation: Separation, heights: np.ndarray, dwell_us: float) -> list[Decay]:
    plain, gaussian = separation.rates.T
    # The inverse of the time in which a wave falls to 1/e. One that outlives the record a hundredfold has
    # none.
    rates = (plain.real + np.sqrt(plain.real**2 + 4 * gaussian.real)) / 2
    lives_us = dwell_us / np.maximum(rates, 0.01 / separation.points[-1])
    offsets_khz = 1e3 * np.angle(np.exp(-1j * plain.imag)) / (2 * np.pi * dwell_us)
    return [Decay(*map(float, figures)) for figures in zip(heights, lives_us, offsets_khz, strict=True)]
