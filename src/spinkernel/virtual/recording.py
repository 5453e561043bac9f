"""The FIDs that a spectrometer with the usual imperfections would record for a schedule."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spinkernel.config.virtual_spectrometer import SignalSettings
from spinkernel.kernels.series import FourierKernel
from spinkernel.schedules.schedule import Schedule
from spinkernel.vendors.fids import Fids

# The size of one scan's reference FID, in the receiver's arbitrary units.
_SCAN_HEIGHT = 3000
_ROWS_AT_ONCE = 128
# Water on the grains of the powder: 3 ppm from adamantane, and a line 600 Hz wide.
_MOBILE_SHIFT_PPM = 3
_MOBILE_DECAY_US = 500
# An arc in the probe follows the read pulse closely, and is this many times as high as the reference FID.
_SPIKE_WITHIN_US = 50
_SPIKE_HEIGHT = 3


@dataclass(frozen=True)
class Receiver:
    """The keys of the section `spectrometer` that decide how an FID is sampled."""

    frequency_mhz: float
    scans: int
    points: int
    dwell_us: float
    dead_time_us: float


class Recording(NamedTuple):
    """The FIDs of one schedule, and the faults that were put into them."""

    fids: Fids
    faults: dict[int, str]
    """The fault of each bad FID, by its row, counted from 0. The ingest has to find them by itself."""


@dataclass(frozen=True)
class VirtualSpectrometer:
    """Turns kernel values into FIDs, as docs/virtual-spectrometer.md describes."""

    receiver: Receiver
    signal: SignalSettings
    cycle_us: float

    def acquire(self, kernel: FourierKernel, schedule: Schedule, rng: np.random.Generator) -> Recording:
        """Simulate one FID for each row of the schedule.

        An FID is (k · echo height · line + background) · gain · exp(i phase) + noise. A few also have a
        fault. All rows but the references must have the kernel's number of cycles.
        """
        receiver, signal, rows = self.receiver, self.signal, len(schedule)
        solid, mobile = self._lines()
        data = np.outer(self._magnetisation(kernel, schedule), solid) + signal.mobile_share * mobile
        gains = 1 + signal.gain_drift * _drift(rows, rng)
        phases = np.radians(signal.receiver_phase_deg + signal.phase_drift_deg * _drift(rows, rng))
        data *= (gains * np.exp(1j * phases))[:, None]
        noise = rng.normal(0, signal.noise / np.sqrt(receiver.scans), (rows, 2 * receiver.points))
        spoilt = np.flatnonzero(rng.random(rows) < signal.bad_fid_share).tolist()
        faults = {row: self._add_fault(data[row], rng) for row in spoilt}
        fids = Fids(
            (data + noise.view(complex)) * (receiver.scans * _SCAN_HEIGHT),
            dwell_s=receiver.dwell_us / 1e6,
            frequency_mhz=receiver.frequency_mhz,
            scans=receiver.scans,
            group_delay=signal.filter_delay_points,
            virtual=True,
        )
        return Recording(fids, faults)

    def _magnetisation(self, kernel: FourierKernel, schedule: Schedule) -> np.ndarray:
        """Return the fraction of the z magnetisation that each row leaves: k times the echo's height."""
        components, cycles = schedule.components, schedule.cycles
        # Imperfect pulses turn the spins a little about z in each cycle, and no backward cycle undoes that.
        # So each block sees its phase moved by the turns of the blocks before it.
        turns = np.outer(self.signal.turn_per_cycle_deg * cycles, np.arange(2 * components))
        forward = np.radians(schedule.forward_deg + turns[:, :components])
        backward = np.radians(schedule.backward_deg + turns[:, components:][:, ::-1])
        blocks = (slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(schedule), _ROWS_AT_ONCE))
        values = np.concatenate([kernel(forward[rows], backward[rows]).diagonal() for rows in blocks])
        echo_heights = 0.5 ** ((components * cycles * self.cycle_us / self.signal.echo_half_life_us) ** 2)
        return np.where(schedule.is_reference, 1, values) * echo_heights

    def _lines(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the unit FIDs of the solid, which is Gaussian, and of the mobile protons, an exponential."""
        receiver, signal = self.receiver, self.signal
        times_us = receiver.dead_time_us + receiver.dwell_us * np.arange(receiver.points)
        radians_per_hz = 2 * np.pi * times_us / 1e6
        solid = (
            1j * signal.offset_hz * radians_per_hz - (1e3 * signal.line_width_khz * radians_per_hz) ** 2 / 2
        )
        mobile_hz = signal.offset_hz + _MOBILE_SHIFT_PPM * receiver.frequency_mhz
        mobile = 1j * mobile_hz * radians_per_hz - times_us / _MOBILE_DECAY_US
        return self._filtered(np.exp(solid)), self._filtered(np.exp(mobile))

    def _filtered(self, fid: np.ndarray) -> np.ndarray:
        """Delay an FID by the digital filter's group delay. Its sudden start then rings, as in a real one."""
        padded = 2 * len(fid)
        delay = np.exp(-2j * np.pi * self.signal.filter_delay_points * np.fft.fftfreq(padded))
        return np.fft.ifft(np.fft.fft(fid, padded) * delay)[: len(fid)]

    def _add_fault(self, fid: np.ndarray, rng: np.random.Generator) -> str:
        """Drop one of the FID's scans or add a spike to it, in place, and return which of the two it was."""
        scans = self.receiver.scans
        if rng.random() < 0.5:
            fid *= 1 - 1 / scans
            return "a lost scan"
        spike = np.zeros(len(fid), complex)
        point = min(int(rng.uniform(0, _SPIKE_WITHIN_US) / self.receiver.dwell_us), len(fid) - 1)
        spike[point] = _SPIKE_HEIGHT / scans * np.exp(2j * np.pi * rng.random())
        fid += self._filtered(spike)
        return "a spike"


def _drift(rows: int, rng: np.random.Generator) -> np.ndarray:
    """Return a slow drift from −1/2 to 1/2 over the rows: half a period of a sine with a random phase."""
    wave = np.sin(rng.uniform(0, 2 * np.pi) + np.linspace(0, np.pi, rows))
    return np.interp(wave, (wave.min(), wave.max()), (-0.5, 0.5))
