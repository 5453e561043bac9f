"""The measured rows of one kernel, in the three angles on which it depends."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from spinkernel.hamiltonian import PERIOD_DEG, angle_differences, thermal_images
from spinkernel.ingest.acquisition import Acquisition

# Angles that agree to a hundredth of a degree are the same point.
_STEPS = 100 * PERIOD_DEG


@dataclass(frozen=True, eq=False)
class Rows:
    angles_deg: np.ndarray
    """(rows, 3): x₁ − x₂, x₁′ − x₂′ and x₂ − x₂′. With one component they are 0, 0 and x − x′."""
    values: np.ndarray
    errors: np.ndarray

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def points(self) -> np.ndarray:
        """An integer per row, shared by the rows that must agree: repeats, swaps of x and x′, negations."""
        steps = np.round(self.angles_deg * (_STEPS / PERIOD_DEG)).astype(np.int64)
        images = thermal_images(steps) % _STEPS
        return (images @ _STEPS ** np.arange(3)).min(axis=0)

    def merged(self) -> "Rows":
        """One row per point: the mean, weighted by noise."""
        _, first, group = np.unique(self.points, return_index=True, return_inverse=True)
        weights = np.bincount(group, self.errors**-2)
        return Rows(
            self.angles_deg[first], np.bincount(group, self.values / self.errors**2) / weights, weights**-0.5
        )

    def twins(self) -> tuple[np.ndarray, np.ndarray]:
        """Indices of pairs of rows that measure the same point."""
        order = np.argsort(self.points, kind="stable")
        same = np.flatnonzero(np.diff(self.points[order]) == 0)
        return order[same], order[same + 1]

    def twin_differences(self) -> tuple[np.ndarray, np.ndarray]:
        """How far those pairs differ, and the error of each difference."""
        first, second = self.twins()
        return self.values[first] - self.values[second], np.hypot(self.errors[first], self.errors[second])


def rows_of(acquisition: Acquisition, cycles: int) -> Rows:
    """Without the echoes, which went into the scale."""
    schedule = acquisition.schedule
    used = (schedule.cycles == cycles) & ~schedule.is_echo & np.isfinite(acquisition.values)
    differences = angle_differences(schedule.forward_deg[used], schedule.backward_deg[used])
    return Rows(differences % PERIOD_DEG, acquisition.values[used], acquisition.errors[used])


def joined(parts: list[Rows]) -> Rows:
    return Rows(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Rows)))


def rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(values**2))) if len(values) else 0.0


def far_beyond_noise(differences: np.ndarray, errors: np.ndarray, limit: float) -> bool:
    """Chance alone gets there less than once in a million tries, even with a single difference."""
    return rms(differences) > limit and rms(differences / errors) > 3 + 3 / np.sqrt(len(differences))
