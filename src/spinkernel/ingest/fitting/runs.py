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
    """Rows that the user skips, and FIDs with a spike, are left out."""

    acquisition: Acquisition
    cycles: int
    rows: np.ndarray
    """The number of each row's FID, from 0."""
    angles_deg: np.ndarray
    """(rows, 3): x₁ − x₂, x₁′ − x₂′ and x₂ − x₂′. With one component they are 0, 0 and x − x′."""
    values: np.ndarray
    errors: np.ndarray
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
        return float(np.ptp(self.acquisition.phases_deg[self.rows]))

    @property
    def distances_deg(self) -> np.ndarray:
        return distances_deg(self.angles_deg)

    @property
    def has_begun(self) -> bool:
        """It has passed an echo row, sound or not, and holds other rows."""
        schedule = self.acquisition.schedule
        return bool(schedule.is_echo[schedule.cycles == self.cycles].any() and not self.is_echo.all())

    @property
    def is_one_sided(self) -> bool:
        """Of a single component: hardly a row on the peak has its like across the echo."""
        peak = self.angles_deg[(self.values > 0.3) & ~self.is_echo, 2]
        right = np.sum(np.sin(2 * np.radians(peak)) > 0)
        return self.components == 1 and min(right, len(peak) - right) < 2

    @property
    def is_lost_in_noise(self) -> bool:
        return bool(np.mean((self.values / self.errors) ** 2) < _LEAST_POWER + 4 / np.sqrt(len(self)))


def run_of(acquisition: Acquisition, cycles: int) -> Run:
    schedule = acquisition.schedule
    rows = np.flatnonzero((schedule.cycles == cycles) & acquisition.sound)
    angles_deg = angle_differences(schedule.forward_deg[rows], schedule.backward_deg[rows])
    errors = np.maximum(acquisition.errors[rows], _LEAST_ERROR)
    return Run(
        acquisition, cycles, rows, angles_deg, acquisition.values[rows], errors, schedule.is_echo[rows]
    )


def distances_deg(angles_deg: np.ndarray) -> np.ndarray:
    """Between x and x′: the larger of |x₁ − x₁′| and |x₂ − x₂′|, each within a period."""
    apart = angles_deg @ [[1, 0], [-1, 0], [1, 1]]
    return np.abs((apart + PERIOD_DEG / 2) % PERIOD_DEG - PERIOD_DEG / 2).max(axis=1)


def shares_of(runs: list[Run]) -> np.ndarray:
    """Each run's weight in a pool."""
    weights = np.array([np.sum(run.errors**-2) for run in runs])
    return weights / weights.sum()


def rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(values**2))) if len(values) else 0.0
