"""The artefacts of one run, which lie between the kernel k and the values:

    value = gain × (k(angles − shift) + random effect) + offset

The gain is a constant plus a smooth drift, a series in the run's progress t from 0 to 1, plus any steps:

    gain = g + d₁ (2t − 1) + Σⱼ dⱼ₊₁ sin(jπt) + steps

The random effect is how one of several pooled runs differs from their mean kernel. All these are unknowns
of the fit, like the kernel's coefficients.
"""

from enum import IntEnum

import numpy as np

from spinkernel.ingest.fitting.priors import LogLinearFamily, VarianceComponents
from spinkernel.ingest.fitting.runs import Run, rms

# Prior standard deviations. Offset, flip error and phase transients together move the echo by a few degrees.
_SHIFT_STD_DEG = 3
# The values are already near the scale on which an echo is 1, so this leaves the gain free.
_GAIN_STD = 10
_ROWS_PER_DRIFT_TERM, _MOST_DRIFT_TERMS = 6, 48


class Unknown(IntEnum):
    """The kinds of unknown in a fit. A run's unknowns stand in this order."""

    TERM = 0
    GAIN = 1
    DRIFT = 2
    SHIFT = 3
    OFFSET = 4
    RANDOM_EFFECT = 5


class RunArtefacts:
    """The current estimate of the artefacts of one run. Only a run that `is_pooled` has a random effect.

    Attributes:
        kinds: the `Unknown` of each of the run's unknowns.
        coefficients: their values.
        gain: at each row.
        gain_steps: the change in gain, by the index in the run of the first row after each step.
        kernel: the series at each row's shifted angles, artefact terms included.
        slopes: its (rows, 3) derivatives per degree.
        random_effect: the difference of this run's kernel from the pool's, at each row.
        signal: the kernel plus the random effect, which the gain multiplies.
    """

    def __init__(self, run: Run, *, is_pooled: bool) -> None:
        """Lay out the run's unknowns, and start from a gain of 1 and a kernel of zero."""
        self.run = run
        progress = (run.rows - run.rows[0]) / max(run.rows[-1] - run.rows[0], 1)
        half_waves = np.arange(1, min(len(run) // _ROWS_PER_DRIFT_TERM + 2, _MOST_DRIFT_TERMS))
        self._gain_basis = np.column_stack(
            [np.ones(len(run)), 2 * progress - 1, np.sin(np.pi * np.outer(progress, half_waves))]
        )
        # The angle differences that can be shifted. One component has only the last, x − x′.
        self._shifted_axes = [2] if run.components == 1 else [0, 1, 2]
        # How many unknowns there are of the gain, the drift, the shift, the offset and the random effect.
        counts = [1, len(half_waves) + 1, len(self._shifted_axes), 1, 2 * is_pooled]
        self.kinds = np.repeat(list(Unknown)[1:], counts)
        self.coefficients = np.zeros(len(self.kinds))
        self.gain = np.ones(len(run))
        self.gain_steps: dict[int, float] = {}
        self._prior_shift_deg = _prior_shift_deg(run)
        self.set_kernel(np.zeros(len(run)), np.zeros((len(run), 3)))

    def of_kind(self, kind: Unknown) -> np.ndarray:
        """Return the values of the run's unknowns of one kind."""
        return self.coefficients[self.kinds == kind.value]

    @property
    def offset(self) -> float:
        """The background that the projection left in all values alike."""
        return float(self.of_kind(Unknown.OFFSET)[0])

    @property
    def fitted(self) -> np.ndarray:
        """The model's prediction of each value."""
        return self.gain * self.signal + self.offset

    @property
    def shift_deg(self) -> np.ndarray:
        """The shift of each of the three angle differences."""
        return self._prior_shift_deg + np.bincount(self._shifted_axes, self.of_kind(Unknown.SHIFT), 3)

    @property
    def fitted_shifts_deg(self) -> np.ndarray:
        """The shifts in the schedule's own angles: one with one component, and three with two."""
        return self.shift_deg[self._shifted_axes] / self.run.angle_scale

    @property
    def noise(self) -> float:
        """The standard deviation of one row, in units of k."""
        return 1 / rms(self.gain / self.run.errors)

    @property
    def drift(self) -> float:
        """The range of the gain without its steps, relative to its size."""
        return float(np.ptp(self._smooth_gain())) / rms(self.gain)

    def echo_height(self) -> float | None:
        """Return the fitted echo's amplitude over that of a plain FID, or None without a usable reference.

        Both are taken at a gain of 1, at which the echo's amplitude is the run's `level`.
        """
        reference = self.run.reference_amplitude(self.gain)
        return self.run.level / reference if reference else None

    def fixed_prior_stds(self) -> np.ndarray:
        """Return the prior standard deviation of each unknown, with NaN where empirical Bayes sets it."""
        offset = max(self.run.acquisition.offset_error / self.run.level, 1e-9)
        # One entry for each kind, in the order of `Unknown`.
        return np.array([np.nan, _GAIN_STD, np.nan, _SHIFT_STD_DEG, min(offset, 1), np.nan])[self.kinds]

    def linearised(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the design of the run's unknowns and the target, to first order around the current estimate.

        With the current gain g₀, signal s₀ and shift δ₀, and the slopes k′,

            value + g₀ s₀ − g₀ k′ δ₀ ≈ g₀ k + s₀ gain − g₀ k′ shift + offset + g₀ random effect.

        The left side is the target. The caller adds the columns of g₀ k, for the terms of the kernel.
        """
        gain = self.gain[:, None]
        by_shift = -gain * self.slopes[:, self._shifted_axes]
        by_gain, by_offset = self.signal[:, None] * self._gain_basis, np.ones_like(gain)
        target = self.run.values + self.gain * self.signal + by_shift @ self.of_kind(Unknown.SHIFT)
        return np.column_stack([by_gain, by_shift, by_offset, gain * self._effect_basis]), target

    def update(self, coefficients: np.ndarray, gain_steps: dict[int, float]) -> None:
        """Take the solution of a regression as the new estimate."""
        # The first iteration has no kernel for the artefacts to act on, and so says nothing of them.
        if self.kernel.any():
            self.coefficients, self.gain_steps = coefficients, gain_steps
            self.gain = self._smooth_gain()
            for row, change in gain_steps.items():
                self.gain[row:] += change

    def set_kernel(self, kernel: np.ndarray, slopes: np.ndarray) -> None:
        """Take the series and its derivatives at the rows' shifted angles, after `update`."""
        self.kernel, self.slopes, effects = kernel, slopes, self.of_kind(Unknown.RANDOM_EFFECT)
        self._effect_basis = random_effect_basis(kernel)[:, : len(effects)] * kernel.any()
        self.random_effect = self._effect_basis @ effects
        self.signal = kernel + self.random_effect

    def _smooth_gain(self) -> np.ndarray:
        """Return the gain at each row without its steps: the constant and the drift."""
        return self._gain_basis @ self.coefficients[self.kinds <= Unknown.DRIFT]


def random_effect_basis(kernel: np.ndarray) -> np.ndarray:
    """Return, along a new last axis, the two ways in which a run's kernel may differ from these values of k.

    They are 1 − k, for another baseline, and 4k(1 − k), for a peak of another width. Both keep k(x, x) = 1.
    """
    k = np.clip(kernel, -1, 1)
    return np.stack([1 - k, 4 * np.maximum(k, 0) * (1 - k)], axis=-1)


def drift_family(runs: list[RunArtefacts]) -> LogLinearFamily:
    """Return the prior of all drift terms: σ(dⱼ) = a / jᵇ. Before the data, a is about 1% and b about 1.7."""
    ranks = np.concatenate([np.arange(1, np.sum(each.kinds == Unknown.DRIFT) + 1) for each in runs])
    features = np.column_stack([np.ones(len(ranks)), -np.log(ranks)])
    return LogLinearFamily(features, np.array([np.log(0.01), 1.7]), np.array([1.0, 0.5]))


def random_effect_family(runs: list[RunArtefacts]) -> LogLinearFamily:
    """Return the prior of the random effects: one σ for each of their two basis functions.

    Before the data, σ is 0.001 within a factor of 4.5. The kernel is the mean over all such runs, so its
    posterior error includes σ / √runs.
    """
    features = np.tile(np.eye(2), (len(runs) * (len(runs) > 1), 1))
    return LogLinearFamily(features, np.log([0.001, 0.001]), np.array([1.5, 1.5]))


def scatter_family(runs: list[RunArtefacts]) -> VarianceComponents:
    """Return the prior of the scatter of all rows, at the current estimate of the kernel.

    Scatter has three causes: one that is alike in all rows, jitter of the gain, which goes with k, and jitter
    of the phases, which goes with the slope of k. Before the data they are 0.0003, 0.0005 and 0.001 in the
    row that feels each most, within a factor of 7. None is ever exactly zero, since no rows can show that.

    With two components the third is left out. Such a kernel is rougher where it is steep than its prior
    expects, and the fit would take that for phase jitter, and blunt the peak.
    """
    by_gain = np.concatenate([each.gain * each.signal for each in runs])
    by_phase = np.concatenate([each.gain * each.slopes[:, 2] * (each.run.components == 1) for each in runs])
    sensitivities = np.column_stack([np.ones(len(by_gain)), by_gain, by_phase])
    sensitivities /= np.maximum(np.abs(sensitivities).max(axis=0), 1e-9)
    return VarianceComponents(sensitivities, np.log([0.0003, 0.0005, 0.001]), np.full(3, 2.0))


def _prior_shift_deg(run: Run) -> np.ndarray:
    """Return the mean of the shift's prior: zero or, if the echo rows lie far below the top, its angle."""
    # The very highest row might be an outlier.
    top = np.argsort(run.values)[-2:][0]
    echoes = run.values[run.is_echo]
    if not len(echoes) or echoes.max() > 0.8 * run.values[top] - 3 * run.errors[top]:
        return np.zeros(3)
    return np.array([0, 0, (run.angles_deg[top, 2] + 90) % 180 - 90])
