"""What lies between the kernel and the rows of one run: gain, drift, shift, offset, and its own departure.

    value = gain × (k(angles − shift) + departure) + offset

These are unknowns of the fit like the kernel's own. The model is linear in them around the last estimate.
"""

from enum import IntEnum

import numpy as np

from spinkernel.ingest.fitting.priors import LinearRule
from spinkernel.ingest.fitting.runs import Run, rms

# Offset, flip error and phase transients together move the echo by a few degrees.
_SHIFT_DEG = 3
# The values are already near the scale on which an echo is 1, so this leaves the gain free.
_GAIN = 10
# Reference FIDs that are sound agree within this share, and exceed this many times the noise.
_ALIKE, _DEAD = 0.1, 5
_ROWS_PER_DRIFT_WAVE, _MOST_DRIFT_WAVES = 6, 48
# Very many runs share these, to keep the fit quick. Faster drift then counts as jitter, and averages out.
_DRIFT_WAVES_OF_A_POOL = 300


class Unknown(IntEnum):
    """The kinds of unknown in a fit."""

    TERM = 0
    GAIN = 1
    DRIFT = 2
    SHIFT = 3
    OFFSET = 4
    DEPARTURE = 5


class RunFaults:
    """The last estimate for one run. One of several `runs` may depart from the common kernel."""

    def __init__(self, run: Run, *, runs: int, trial_shift_deg: float) -> None:
        self.run = run
        progress = (run.rows - run.rows[0]) / max(run.rows[-1] - run.rows[0], 1)
        most = min(max(_DRIFT_WAVES_OF_A_POOL // runs, 3), _MOST_DRIFT_WAVES)
        halves = np.arange(1, min(len(run) // _ROWS_PER_DRIFT_WAVE + 2, most))
        self._gain_shapes = np.column_stack(
            [np.ones(len(run)), 2 * progress - 1, np.sin(np.pi * np.outer(progress, halves))]
        )
        self._axes = [2] if run.components == 1 else [0, 1, 2]
        counts = [1, len(halves) + 1, len(self._axes), 1, 2 * (runs > 1)]
        self.kinds = np.repeat(list(Unknown)[1:], counts)
        self.amounts = np.zeros(len(self.kinds))
        self.gain = np.ones(len(run))
        self.steps: dict[int, float] = {}
        """From the place in the run of the first row after each step, to the change in gain."""
        self._first_shift_deg = _first_shift(run)
        self.amounts[self.kinds == Unknown.SHIFT] = trial_shift_deg * run.is_one_sided
        self.kernel, self.slopes = np.zeros(len(run)), np.zeros((len(run), 3))
        """The series at each row, odd orders included, and its slopes per degree."""

    @property
    def departure(self) -> np.ndarray:
        return self._departure_shapes() @ self.amounts[self.kinds == Unknown.DEPARTURE]

    @property
    def offset(self) -> float:
        return float(self.amounts[self.kinds == Unknown.OFFSET][0])

    @property
    def signal(self) -> np.ndarray:
        """What the gain multiplies."""
        return self.kernel + self.departure

    @property
    def fitted(self) -> np.ndarray:
        return self.gain * self.signal + self.offset

    @property
    def shift_deg(self) -> np.ndarray:
        """Of all three angles."""
        return self._first_shift_deg + np.bincount(self._axes, self.amounts[self.kinds == Unknown.SHIFT], 3)

    @property
    def shifts_deg(self) -> np.ndarray:
        """Of the angles that this many components have."""
        return self.shift_deg[self._axes]

    @property
    def noise(self) -> float:
        """Of one row, in units of k."""
        return 1 / rms(self.gain / self.run.errors)

    @property
    def drift(self) -> float:
        """The range of the gain without its steps, relative to its size."""
        return float(np.ptp(self._gain_shapes @ self.amounts[self.kinds <= Unknown.DRIFT])) / rms(self.gain)

    def echo_height(self) -> float | None:
        """The echo over the reference FIDs among this run's rows, or over the nearest two."""
        acquisition, rows = self.run.acquisition, self.run.rows
        alive = np.abs(acquisition.amplitudes) > _DEAD * self.run.level * np.median(self.run.errors)
        references = np.flatnonzero(acquisition.schedule.is_reference & acquisition.sound & alive)
        if not len(references):
            return None
        distances = np.abs(references - np.clip(references, rows[0], rows[-1]))
        references = references[distances <= np.sort(distances)[:2].max()]
        ratios = np.abs(acquisition.amplitudes[references] / np.interp(references, rows, self.gain))
        # Of two that disagree, the weaker has lost scans.
        typical = np.quantile(ratios, 0.5, method="higher")
        return float(self.run.level / ratios[np.abs(ratios - typical) <= _ALIKE * typical].mean())

    def fixed_sizes(self) -> np.ndarray:
        """The prior standard deviations, where they are not learnt."""
        offset = max(self.run.acquisition.offset_error / self.run.level, 1e-9)
        return np.array([np.nan, _GAIN, np.nan, _SHIFT_DEG, min(offset, 1), np.nan])[self.kinds]

    def linearised(self) -> tuple[np.ndarray, np.ndarray]:
        """The column of each unknown, and the target that they and gain × the series should add up to."""
        gain = self.gain[:, None]
        by_shift = -gain * self.slopes[:, self._axes]
        columns = [self.signal[:, None] * self._gain_shapes, by_shift, np.ones_like(gain)]
        target = (
            self.run.values + self.gain * self.signal + by_shift @ self.amounts[self.kinds == Unknown.SHIFT]
        )
        return np.column_stack([*columns, gain * self._departure_shapes()]), target

    def update(self, amounts: np.ndarray, steps: dict[int, float]) -> None:
        # The first round has no kernel for the faults to act on.
        if self.kernel.any():
            self.amounts, self.steps = amounts, steps
            self.gain = self._gain_shapes @ amounts[self.kinds <= Unknown.DRIFT]
            for place, change in steps.items():
                self.gain[place:] += change

    def _departure_shapes(self) -> np.ndarray:
        shapes = departure_shapes(self.kernel) * self.kernel.any()
        return shapes[:, : np.sum(self.kinds == Unknown.DEPARTURE)]


def departure_shapes(kernel: np.ndarray) -> np.ndarray:
    """A run's kernel may have another floor, and a peak of another width. These make a last axis."""
    level = np.clip(kernel, -1, 1)
    return np.stack([1 - level, 4 * np.maximum(level, 0) * (1 - level)], axis=-1)


def drift_rule(faults: list[RunFaults]) -> LinearRule:
    """The j-th wave of drift has the size a / jᵇ. Before the data, a is about 1% and b about 1.7."""
    ranks = np.concatenate([np.arange(1, np.sum(each.kinds == Unknown.DRIFT) + 1) for each in faults])
    features = np.column_stack([np.ones(len(ranks)), -np.log(ranks)])
    return LinearRule(features, np.array([np.log(0.01), 1.7]), np.array([1.0, 0.5]))


def departure_rule(faults: list[RunFaults]) -> LinearRule:
    """All departures have one size. Before the data it is about 0.001, give or take a factor of 4.5."""
    count = sum(np.sum(each.kinds == Unknown.DEPARTURE) for each in faults)
    return LinearRule(np.ones((count, 1)), np.log([0.001]), np.array([1.5]))


def _first_shift(run: Run) -> np.ndarray:
    """None, unless the echo rows are far from the top. The very highest row might be a bad one."""
    high = np.argsort(run.values)[-2:][0]
    if run.values[run.is_echo].max(initial=0) > 0.8 * run.values[high] - 3 * run.errors[high]:
        return np.zeros(3)
    return np.array([0, 0, (run.angles_deg[high, 2] + 90) % 180 - 90])
