"""The rows of one N in one acquisition, as the fit takes them."""

from dataclasses import dataclass

import numpy as np

from spinkernel.hamiltonian import ORDER_STEP, PERIOD_DEG, angle_differences
from spinkernel.ingest.projection.acquisition import Acquisition

LEAST_ERROR = 1e-4
"""The smallest standard error of a value. No spectrometer is better, and the fit's arithmetic hardly is."""
# The mean square of the values, over that of their noise, below which they show no kernel.
_LEAST_POWER = 2
# Usable reference FIDs agree within this share, and exceed this many times the noise.
_REFERENCE_TOLERANCE, _LEAST_REFERENCE = 0.1, 5


@dataclass(frozen=True, eq=False)
class Run:
    """The rows of one N in one folder, without those that the user skips and the FIDs with a spike."""

    acquisition: Acquisition
    cycles: int
    rows: np.ndarray
    """The number of each row's FID, from 0."""
    angles_deg: np.ndarray
    """(rows, 3): x₁ − x₂, x₁′ − x₂′ and x₂ − x₂′. With one component they are 0, 0 and x − x′.

    They are multiplied by `angle_scale`, so that every run has even orders and a period of 180°.
    """
    values: np.ndarray
    """On a scale on which an echo is near 1."""
    errors: np.ndarray
    """The standard deviation of each value's noise. NaN if none is stated, until the fit estimates it."""
    is_echo: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def folder(self) -> str:
        """The name of the acquisition's folder, for messages."""
        return self.acquisition.folder

    @property
    def components(self) -> int:
        """The number of angles in the kernel's input: 1 or 2."""
        return self.acquisition.schedule.components

    @property
    def has_all_orders(self) -> bool:
        """Whether the sequence is a single-quantum one, whose period is 360°."""
        return self.acquisition.schedule.order_step != ORDER_STEP

    @property
    def angle_scale(self) -> float:
        """The fit's angles over the schedule's, and the true orders over the fit's: 1, or ½."""
        return self.acquisition.schedule.order_step / ORDER_STEP

    @property
    def is_sole_echo(self) -> np.ndarray:
        """True at the echo row of a run that has only one."""
        return self.is_echo & (self.is_echo.sum() == 1)

    @property
    def level(self) -> float:
        """The amplitude that has the value 1."""
        return float(self.acquisition.levels[self.rows[0]])

    @property
    def phase_drift_deg(self) -> float:
        """The range of the receiver's phase over the run."""
        return float(np.ptp(self.acquisition.phases_deg[self.rows]))

    @property
    def distances_deg(self) -> np.ndarray:
        """The distance of each row from an echo: the larger of |x₁ − x₁′| and |x₂ − x₂′|, modulo a period."""
        apart = self.angles_deg @ [[1, 0], [-1, 0], [1, 1]]
        return np.abs((apart + PERIOD_DEG / 2) % PERIOD_DEG - PERIOD_DEG / 2).max(axis=1)

    @property
    def has_begun(self) -> bool:
        """Whether the run has passed an echo row, usable or not, and holds other rows too."""
        schedule = self.acquisition.schedule
        return bool(schedule.is_echo[schedule.cycles == self.cycles].any() and not self.is_echo.all())

    def reference_amplitude(self, gain: np.ndarray) -> float | None:
        """Return the size of a plain FID at a gain of 1, given the gain at each row, or None.

        It is the mean of the usable references among this run's rows, or else of the nearest two.
        """
        sizes, schedule = np.abs(self.acquisition.amplitudes), self.acquisition.schedule
        has_signal = sizes > _LEAST_REFERENCE * self.level * np.median(self.errors)
        references = np.flatnonzero(schedule.is_reference & self.acquisition.sound & has_signal)
        if not len(references):
            return None
        distances = np.abs(references - np.clip(references, self.rows[0], self.rows[-1]))
        references = references[distances <= np.sort(distances)[:2].max()]
        sizes = sizes[references] / np.abs(np.interp(references, self.rows, gain))
        # Of two that disagree, the weaker has lost scans.
        typical = np.quantile(sizes, 0.5, method="higher")
        return float(sizes[np.abs(sizes - typical) <= _REFERENCE_TOLERANCE * typical].mean())

    @property
    def is_lost_in_noise(self) -> bool:
        """Whether the values have hardly more power than their noise."""
        return bool(np.mean((self.values / self.errors) ** 2) < _LEAST_POWER + 4 / np.sqrt(len(self)))


def run_of(acquisition: Acquisition, cycles: int) -> Run:
    """Select the rows of one N from an acquisition, without those that are skipped or hold a spike."""
    schedule = acquisition.schedule
    rows = np.flatnonzero((schedule.cycles == cycles) & acquisition.sound)
    angles_deg = angle_differences(schedule.forward_deg[rows], schedule.backward_deg[rows])
    angles_deg = angles_deg * schedule.order_step / ORDER_STEP
    errors = np.maximum(acquisition.errors[rows], LEAST_ERROR)
    return Run(
        acquisition, cycles, rows, angles_deg, acquisition.values[rows], errors, schedule.is_echo[rows]
    )


def rms(values: np.ndarray) -> float:
    """Return the root mean square of all entries, or 0 if there is none."""
    return float(np.sqrt(np.mean(values**2))) if len(values) else 0.0
