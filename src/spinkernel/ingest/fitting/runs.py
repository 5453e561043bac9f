"""The rows of one N in one acquisition, as the fit takes them."""

from dataclasses import dataclass

import numpy as np

from spinkernel.hamiltonian import PERIOD_DEG, angle_differences
from spinkernel.ingest.projection.acquisition import Acquisition

# No spectrometer is better than this, and the fit's own arithmetic is hardly so.
_LEAST_ERROR = 1e-4
# The mean square of the values, over that of their noise, below which they show no kernel.
_LEAST_POWER = 2


@dataclass(frozen=True, eq=False)
class Run:
    """The rows of one N in one folder, without those that the user skips and the FIDs with a spike."""

    acquisition: Acquisition
    cycles: int
    rows: np.ndarray
    """The number of each row's FID, from 0."""
    angles_deg: np.ndarray
    """(rows, 3): x₁ − x₂, x₁′ − x₂′ and x₂ − x₂′. With one component they are 0, 0 and x − x′."""
    values: np.ndarray
    """On a scale on which an echo is near 1."""
    errors: np.ndarray
    """The standard deviation of each value's noise."""
    is_echo: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def folder(self) -> str:
        return self.acquisition.folder

    @property
    def components(self) -> int:
        return self.acquisition.schedule.components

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
        """Whether the run has passed an echo row, sound or not, and holds other rows too."""
        schedule = self.acquisition.schedule
        return bool(schedule.is_echo[schedule.cycles == self.cycles].any() and not self.is_echo.all())

    @property
    def is_lost_in_noise(self) -> bool:
        """Whether the values have hardly more power than their noise."""
        return bool(np.mean((self.values / self.errors) ** 2) < _LEAST_POWER + 4 / np.sqrt(len(self)))


def run_of(acquisition: Acquisition, cycles: int) -> Run:
    """Select the sound rows of one N from an acquisition."""
    schedule = acquisition.schedule
    rows = np.flatnonzero((schedule.cycles == cycles) & acquisition.sound)
    angles_deg = angle_differences(schedule.forward_deg[rows], schedule.backward_deg[rows])
    errors = np.maximum(acquisition.errors[rows], _LEAST_ERROR)
    return Run(
        acquisition, cycles, rows, angles_deg, acquisition.values[rows], errors, schedule.is_echo[rows]
    )


def pool_weights(runs: list[Run]) -> np.ndarray:
    """Return each run's share of the summed inverse variances of all rows."""
    weights = np.array([np.sum(run.errors**-2) for run in runs])
    return weights / weights.sum()


def rms(values: np.ndarray) -> float:
    """Return the root mean square of all entries, or 0 if there is none."""
    return float(np.sqrt(np.mean(values**2))) if len(values) else 0.0
