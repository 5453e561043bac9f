"""The FIDs that a spectrometer with the usual flaws would record for a schedule."""

from dataclasses import dataclass

import numpy as np

from spinkernel.kernels.series import FourierKernel
from spinkernel.schedules.schedule import Schedule
from spinkernel.vendors.fids import Fids

# The size of one scan's reference FID, in the receiver's arbitrary units.
_SCAN_HEIGHT = 3000
_ROWS_AT_ONCE = 128


@dataclass(frozen=True)
class VirtualSpectrometer:
    """The fields are those of the config's sections `spectrometer` and `virtual_spectrometer.signal`."""

    frequency_mhz: float
    cycle_us: float
    scans: int
    points: int
    dwell_us: float
    dead_time_us: float
    line_width_khz: float
    offset_hz: float
    echo_half_life_us: float
    receiver_phase_deg: float
    gain_drift: float
    phase_drift_deg: float
    noise: float
    filter_delay_points: float

    def acquire(self, kernel: FourierKernel, schedule: Schedule, rng: np.random.Generator) -> Fids:
        """One FID for each row. Rows that are not references must all have the kernel's cycles."""
        forward_us = schedule.components * schedule.cycles * self.cycle_us
        echo_heights = 0.5 ** ((forward_us / self.echo_half_life_us) ** 2)
        values = np.where(schedule.is_reference, 1, _row_values(kernel, schedule))
        gains = 1 + self.gain_drift * _drift(len(schedule), rng)
        phases = np.radians(self.receiver_phase_deg + self.phase_drift_deg * _drift(len(schedule), rng))
        data = np.outer(values * echo_heights * gains * np.exp(1j * phases), self._line_shape())
        data += rng.normal(0, self.noise / np.sqrt(self.scans), (len(data), 2 * data.shape[1])).view(complex)
        return Fids(
            data * (self.scans * _SCAN_HEIGHT),
            dwell_s=self.dwell_us / 1e6,
            frequency_mhz=self.frequency_mhz,
            scans=int(self.scans),
            group_delay=self.filter_delay_points,
            virtual=True,
        )

    def _line_shape(self) -> np.ndarray:
        """A Gaussian FID. Delayed by a fraction of a point, its sudden start rings as in a real filter."""
        points = int(self.points)
        radians_per_hz = 2 * np.pi * (self.dead_time_us + self.dwell_us * np.arange(points)) / 1e6
        decay = (1e3 * self.line_width_khz * radians_per_hz) ** 2 / 2
        spectrum = np.fft.fft(np.exp(1j * self.offset_hz * radians_per_hz - decay), 2 * points)
        delay = np.exp(-2j * np.pi * self.filter_delay_points * np.fft.fftfreq(2 * points))
        return np.fft.ifft(spectrum * delay)[:points]


def _row_values(kernel: FourierKernel, schedule: Schedule) -> np.ndarray:
    blocks = (schedule[start : start + _ROWS_AT_ONCE] for start in range(0, len(schedule), _ROWS_AT_ONCE))
    grams = (kernel(np.radians(block.forward_deg), np.radians(block.backward_deg)) for block in blocks)
    return np.concatenate([gram.diagonal() for gram in grams])


def _drift(rows: int, rng: np.random.Generator) -> np.ndarray:
    """Half a period of a sine from a random start, spanning −1/2 to 1/2."""
    wave = np.sin(rng.uniform(0, 2 * np.pi) + np.linspace(0, np.pi, rows))
    return np.interp(wave, (wave.min(), wave.max()), (-0.5, 0.5))
