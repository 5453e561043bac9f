"""One complex amplitude per FID: its early part, projected on the line shape that all rows share."""

import math
from dataclasses import dataclass

import numpy as np

from spinkernel.errors import InputError
from spinkernel.vendors.fids import Fids

SHORTEST_WINDOW, LONGEST_WINDOW = 4, 256
_NOISE_WINDOWS = 24
# Synthetic FIDs may have no noise at all, and weights must stay finite.
_LEAST_RELATIVE_NOISE = 1e-5


@dataclass(frozen=True, eq=False)
class Signal:
    amplitudes: np.ndarray
    """Complex, (rows,), in the receiver's units and with an arbitrary common phase."""
    noise: float
    """The standard deviation of an amplitude's real part, from the FIDs' tails."""
    window: slice
    clipped_rows: int
    fingerprints: np.ndarray
    """A number per row that tells copies of the same data from a repeated measurement."""


def measure_signal(fids: Fids, *, dead_time_us: float, window_us: float) -> Signal:
    start = math.ceil(fids.group_delay + dead_time_us * 1e-6 / fids.dwell_s - 1e-9)
    if fids.data.shape[1] - start < 2 * SHORTEST_WINDOW:
        raise InputError(
            f"the filter delay and ingest.dead_time_us take {start} of the FIDs' {fids.data.shape[1]} "
            f"points, and {2 * SHORTEST_WINDOW} must be left"
        )
    fingerprints = fids.data[:, start : start + 64].astype(np.complex64).sum(axis=1, dtype=complex)
    clipped_rows, clipped_points = _clipping(fids.data[:, start:], fids.full_scale)
    start += clipped_points
    record = fids.data[:, start:]
    # Taking each row's mean away removes the receiver's offset, and keeps the row proportional to k.
    means = record.mean(axis=1, keepdims=True)
    width = _window_width(record, means, round(window_us * 1e-6 / fids.dwell_s))
    early = record[:, :width] - means
    energies, shapes = np.linalg.eigh(early.conj().T @ early)
    amplitudes = early @ shapes[:, -1]
    noise = _tail_noise(record, means, shapes[:, -1], amplitudes)
    # Noise alone gives a matrix of this size a leading energy up to here (Marchenko and Pastur).
    if energies[-1] <= 1.5 * 2 * noise**2 * (math.sqrt(len(record)) + math.sqrt(width)) ** 2:
        raise InputError("no signal: the FIDs hold nothing but noise; check the probe, frequency and pulses")
    noise = max(noise, _LEAST_RELATIVE_NOISE * np.abs(amplitudes).max())
    return Signal(amplitudes, noise, slice(start, start + width), clipped_rows, fingerprints)


def _clipping(record: np.ndarray, full_scale: float | None) -> tuple[int, int]:
    """How many rows reach the receiver's limit, and how many points pass before none does."""
    early = record[:, : min(record.shape[1] // 2, LONGEST_WINDOW)]
    sizes = np.maximum(np.abs(early.real), np.abs(early.imag))
    peak = sizes.max()
    # Summed scans hide the converter's range, but not the flat top that it leaves.
    flat = (sizes == peak).sum(axis=1).max() >= 2
    if not flat and peak < 0.999 * (full_scale or math.inf):
        return 0, 0
    # Integers reach one step further on the negative side.
    at_peak = sizes >= peak * 0.999
    return int(at_peak.any(axis=1).sum()), int(np.flatnonzero(at_peak.any(axis=0))[-1]) + 1


def _window_width(record: np.ndarray, means: np.ndarray, most: int) -> int:
    """The opening stretch whose power stands out most from the floor."""
    sample = slice(None, None, len(record) // 1024 + 1)
    power = np.mean(np.abs(record[sample] - means[sample]) ** 2, axis=0)
    floor = min(part.mean() for part in np.array_split(power, 8))
    excess = np.cumsum(power[: min(len(power) // 4, LONGEST_WINDOW, max(most, 1))] - floor)
    return max(int(np.argmax(excess / np.arange(1, len(excess) + 1) ** 0.25)) + 1, SHORTEST_WINDOW)


def _tail_noise(record: np.ndarray, means: np.ndarray, shape: np.ndarray, amplitudes: np.ndarray) -> float:
    """The same projection on later stretches, so that noise which a filter has coloured counts right."""
    if len(record) == 1 or not amplitudes.any():
        # No other row tells what is left of the FID from noise, but its steps are nearly all noise.
        return float(np.sqrt(np.mean(np.abs(np.diff(record[:, record.shape[1] // 2 :])) ** 2) / 4))
    width = len(shape)
    starts = np.linspace(record.shape[1] // 2, record.shape[1] - width, _NOISE_WINDOWS).astype(int)
    tails = np.column_stack([record[:, at : at + width] @ shape for at in starts]) - means * shape.sum()
    # What is left of the FID there is proportional to the row's amplitude.
    tails -= np.outer(amplitudes, amplitudes.conj() @ tails) / np.vdot(amplitudes, amplitudes)
    return float(np.sqrt(np.sum(np.abs(tails) ** 2) / (2 * _NOISE_WINDOWS * (len(record) - 1))))
