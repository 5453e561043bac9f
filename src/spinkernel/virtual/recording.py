"""The FIDs that a spectrometer with the usual flaws would record for a schedule."""

from dataclasses import dataclass

import numpy as np

from spinkernel.config.virtual_spectrometer import SignalSettings
from spinkernel.kernels.series import FourierKernel
from spinkernel.schedules.schedule import Schedule
from spinkernel.vendors.fids import Fids

# The size of one scan's reference FID, in the receiver's arbitrary units.
_SCAN_HEIGHT = 3000
_ROWS_AT_ONCE = 128


@dataclass(frozen=True)
class Receiver:
    """The keys of the section `spectrometer` that decide how an FID is sampled."""

    frequency_mhz: float
    scans: int
    points: int
    dwell_us: float
    dead_time_us: float


@dataclass(frozen=True)
class VirtualSpectrometer:
    receiver: Receiver
    signal: SignalSettings
    cycle_us: float

    def acquire(self, kernel: FourierKernel, schedule: Schedule, rng: np.random.Generator) -> Fids:
        """One FID for each row. Rows that are not references must all have the kernel's cycles."""
        receiver, signal = self.receiver, self.signal
        forward_us = schedule.components * schedule.cycles * self.cycle_us
        echo_heights = 0.5 ** ((forward_us / signal.echo_half_life_us) ** 2)
        values = np.where(schedule.is_reference, 1, _row_values(kernel, schedule))
        gains = 1 + signal.gain_drift * _drift(len(schedule), rng)
        phases = np.radians(signal.receiver_phase_deg + signal.phase_drift_deg * _drift(len(schedule), rng))
        data = np.outer(values * echo_heights * gains * np.exp(1j * phases), self._line_shape())
        data += rng.normal(0, signal.noise / np.sqrt(receiver.scans), (len(data), 2 * data.shape[1])).view(
            complex
        )
        return Fids(
            data * (receiver.scans * _SCAN_HEIGHT),
            dwell_s=receiver.dwell_us / 1e6,
            frequency_mhz=receiver.frequency_mhz,
            scans=receiver.scans,
            group_delay=signal.filter_delay_points,
            virtual=True,
        )

    def _line_shape(self) -> np.ndarray:
        """A Gaussian FID. Delayed by a fraction of a point, its sudden start rings as in a real filter."""
        receiver, signal, points = self.receiver, self.signal, self.receiver.points
        radians_per_hz = 2 * np.pi * (receiver.dead_time_us + receiver.dwell_us * np.arange(points)) / 1e6
        decay = (1e3 * signal.line_width_khz * radians_per_hz) ** 2 / 2
        spectrum = np.fft.fft(np.exp(1j * signal.offset_hz * radians_per_hz - decay), 2 * points)
        delay = np.exp(-2j * np.pi * signal.filter_delay_points * np.fft.fftfreq(2 * points))
        return np.fft.ifft(spectrum * delay)[:points]


def _row_values(kernel: FourierKernel, schedule: Schedule) -> np.ndarray:
    blocks = (schedule[start : start + _ROWS_AT_ONCE] for start in range(0, len(schedule), _ROWS_AT_ONCE))
    grams = (kernel(np.radians(block.forward_deg), np.radians(block.backward_deg)) for block in blocks)
    return np.concatenate([gram.diagonal() for gram in grams])


def _drift(rows: int, rng: np.random.Generator) -> np.ndarray:
    """Half a period of a sine from a random start, spanning −1/2 to 1/2."""
    wave = np.sin(rng.uniform(0, 2 * np.pi) + np.linspace(0, np.pi, rows))
    return np.interp(wave, (wave.min(), wave.max()), (-0.5, 0.5))
