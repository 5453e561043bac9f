"""Fit the model of docs/fit.md: one kernel, and the faults of each run that measured it.

Each round solves a linear regression around the last estimate. It then moves the estimate, and sets the sizes
of the prior and of the scatter to those that the data make most probable.
"""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from spinkernel.ingest.fitting.artefacts import RunFaults, Unknown, departure_rule, drift_rule
from spinkernel.ingest.fitting.kernel_prior import KernelPrior
from spinkernel.ingest.fitting.priors import LearntScatter, LearntSizes
from spinkernel.ingest.fitting.robust_regression import Accidents, Posterior, Suspects, regress
from spinkernel.ingest.fitting.runs import Run, rms, shares_of
from spinkernel.ingest.fitting.terms import Terms
from spinkernel.memory import require_memory


@dataclass(frozen=True, eq=False)
class FittedRun:
    """The arrays run over the run's rows, in the units of its values."""

    faults: RunFaults
    shift_errors_deg: np.ndarray
    bad: np.ndarray
    """True for the rows that were dropped."""
    excess: np.ndarray
    """The variance that each row has beyond its noise."""

    @property
    def run(self) -> Run:
        return self.faults.run

    @property
    def scatter(self) -> float:
        """Beyond noise, as a root mean square."""
        return float(np.sqrt(self.excess.mean()))

    @property
    def residual_over_noise(self) -> float:
        """Of the rows that were kept. Noise alone gives 1 or less."""
        return rms(((self.run.values - self.faults.fitted) / self.run.errors)[~self.bad])


@dataclass(frozen=True, eq=False)
class Fit:
    """The unknowns are the amounts of `terms`, and then the faults of each run in turn."""

    terms: Terms
    runs: list[FittedRun]
    kinds: np.ndarray
    sizes: np.ndarray
    """The prior standard deviation of each unknown."""
    posterior: Posterior
    """In units of `sizes`."""
    left_out: float
    """The expected root mean square of the terms that were left out."""
    surprise: float
    """Minus the logarithm of the fit's probability, but for a constant."""

    @property
    def components(self) -> int:
        return self.runs[0].run.components

    @property
    def doubt_of_pool(self) -> np.ndarray:
        """The standard error of the mean of runs that scatter as these do, in both shapes of departure."""
        if len(self.runs) == 1:
            return np.zeros(2)
        shares = shares_of([each.run for each in self.runs])
        departures = np.array(
            [each.faults.amounts[each.faults.kinds == Unknown.DEPARTURE] for each in self.runs]
        )
        seen = np.sqrt(shares @ departures**2 / max(1 - shares @ shares, 1e-9))
        # What noise hides of it is as large as the prior says.
        return np.maximum(seen, self.sizes[self.kinds == Unknown.DEPARTURE][0]) * np.linalg.norm(shares)

    def of(self, run: Run) -> FittedRun | None:
        """None if the run had nothing to tell, and was left out."""
        return next((each for each in self.runs if each.run is run), None)


_MOST_ROUNDS = 25
# Until gain and shift have settled, good rows would look like accidents.
_WITHOUT_ACCIDENTS: list[float | None] = [None] * 3
# Of an accident, in standard deviations. Noise gets there in one row of 150,000.
_SIGNIFICANCE = 4.5
# Accidents hide each other, so a second try takes more of them at first. Those that were none drop out again.
_SUSPICIOUS: list[float | None] = [2.5, 2.5, 3.5]
# A round that changes nothing by more than this share of its error is the last.
_SETTLED = 0.15
_FEW_ROWS = 400
# In the logarithm of the probability. Of two fits that are about as probable, the rougher has the safer
# errors.
_CLEARLY_BETTER = 2
_TRIAL_SHIFTS_DEG = [0, -4, -1.5, 1.5, 4]


def fit_runs(runs: list[Run]) -> Fit:
    """The runs have one N and one number of components, and all have begun."""
    # Rows on one side of the echo fit more than one shift, so the search starts from several.
    shifts_deg = _TRIAL_SHIFTS_DEG if all(run.is_one_sided for run in runs) else [0]
    return min((_fit_from(runs, shift_deg) for shift_deg in shifts_deg), key=lambda fit: fit.surprise)


def _fit_from(runs: list[Run], shift_deg: float) -> Fit:
    rounds = _Rounds(runs, shift_deg)
    first = rounds.finish(_WITHOUT_ACCIDENTS)
    rough = (rounds.scatter.excess > rounds.noise).any() or first.posterior.freedom.mean() < 1 / 2
    if len(rounds.noise) > _FEW_ROWS or not rough:
        return first
    # Among few rows, an accident can pass for scatter, drift or high orders, which then hide it.
    rounds.forget_sizes()
    with suppress(np.linalg.LinAlgError):
        second = rounds.finish(_SUSPICIOUS, start=len(_WITHOUT_ACCIDENTS))
        if second.surprise < first.surprise - _CLEARLY_BETTER:
            return second
    return first


class _Rounds:
    """What one round hands to the next. Arrays run over the rows of all runs in turn."""

    def __init__(self, runs: list[Run], shift_deg: float) -> None:
        self.faults = [RunFaults(run, runs=len(runs), trial_shift_deg=shift_deg) for run in runs]
        self.rules = {Unknown.DRIFT: drift_rule(self.faults), Unknown.DEPARTURE: departure_rule(self.faults)}
        self.kinds = np.concatenate([each.kinds for each in self.faults])
        self.rows, self.columns = _places(map(len, runs)), _places(len(each.kinds) for each in self.faults)
        self.noise = np.concatenate([run.errors for run in runs]) ** 2
        self.sole_echo = np.concatenate([run.is_echo & (run.is_echo.sum() == 1) for run in runs])
        # The kernel is the weighted mean of the runs, so departures count from their mean.
        self.centring = np.kron(np.eye(len(runs)) - shares_of(runs), np.eye(2 * (len(runs) > 1)))
        self.forget_sizes()

    def forget_sizes(self) -> None:
        self.kernel = KernelPrior([each.run for each in self.faults])
        self.priors = {kind: LearntSizes(rule) for kind, rule in self.rules.items()}
        self.scatter = LearntScatter(len(self.noise))
        self.accidents: Accidents | None = None

    def finish(self, opening: list[float | None], start: int = 0) -> Fit:
        """`opening` is the significance that an accident needs in each of the first rounds."""
        first, *later = opening + [_SIGNIFICANCE] * (_MOST_ROUNDS - len(opening))
        best, _ = self._advance(start, first)
        # Rows that no kernel explains can drive the estimate beyond what the arithmetic holds.
        with suppress(np.linalg.LinAlgError):
            for number, significance in enumerate(later, start + 1):
                fit, settled = self._advance(number, significance)
                if settled:
                    return fit
                # Accidents can come and go for ever. The last round may then be a poor one.
                if number <= start + len(opening) or fit.surprise < best.surprise:
                    best = fit
        return best

    def _advance(self, number: int, significance: float | None) -> tuple[Fit, bool]:
        kernel = self.kernel
        kernel.choose(number, self.noise + self.scatter.excess)
        sizes = np.concatenate([each.fixed_sizes() for each in self.faults])
        for kind, rule in self.rules.items():
            sizes[self.kinds == kind] = self.priors[kind].sizes(rule)
        known = self.noise + (kernel.left_out * self._joined("gain")) ** 2
        deviations = np.sqrt(known + self.scatter.excess)
        posterior, accidents = self._solve(sizes, known, deviations, significance=significance)
        sizes = np.append(kernel.sizes, sizes)
        changes = [rms(self._move(posterior.mean * sizes, accidents.steps) / deviations)]
        fit = self._fit(posterior, accidents, sizes, deviations)

        count, variances = len(kernel.terms), posterior.variances
        changes.append(kernel.learn(posterior.mean[:count], variances[:count]))
        for kind, rule in self.rules.items():
            self.priors[kind].learn(rule, posterior.mean[fit.kinds == kind], variances[fit.kinds == kind])
        # Residuals are no scatter while terms are missing, nor in the first round, which knows no faults.
        if number and not kernel.capped:
            gain, rows = self._joined("gain"), len(known)
            slopes = np.linalg.norm(self._joined("slopes"), axis=1)
            causes = np.column_stack([np.ones(rows), gain * self._joined("signal"), gain * slopes])
            changes.append(
                self.scatter.learn(causes, known, posterior.residuals[:rows], posterior.freedom[:rows])
            )
        same, self.accidents = accidents.same_as(self.accidents), accidents
        return fit, significance == _SIGNIFICANCE and same and not kernel.capped and max(changes) < _SETTLED

    def _joined(self, name: str) -> np.ndarray:
        return np.concatenate([getattr(each, name) for each in self.faults])

    def _solve(
        self, sizes: np.ndarray, known: np.ndarray, deviations: np.ndarray, *, significance: float | None
    ) -> tuple[Posterior, Accidents]:
        """The regression: the rows and then the anchors, against the terms and then the faults."""
        terms, (anchors, ones) = self.kernel.terms, self.kernel.anchors()
        shape = len(known) + len(ones), len(terms) + len(sizes)
        require_memory(3 * 8 * shape[0] * shape[1], f"a fit of {shape[1]:,} unknowns to {len(known):,} rows")
        design, target = np.zeros(shape), np.empty(len(known))
        of_terms, of_faults = np.hsplit(design[: len(known)], [len(terms)])
        for each, rows, columns in zip(self.faults, self.rows, self.columns, strict=True):
            waves = terms.waves(each.run.angles_deg - each.shift_deg)
            np.multiply(waves, (each.gain / deviations[rows])[:, None], out=of_terms[rows])
            of_faults[rows, columns], target[rows] = each.linearised()
        of_terms *= self.kernel.sizes
        of_faults *= sizes / deviations[:, None]
        of_faults[:, self.kinds == Unknown.DEPARTURE] @= self.centring
        design[len(known) :, : len(terms)] = anchors
        suspects = Suspects(
            runs=self.rows,
            signal=self._joined("signal") / deviations,
            echo=1 / deviations,
            peak=design[:, 1 : len(terms)] @ terms.intensities[1:],
            noise=np.sqrt(known) / deviations,
            noise_share=(self.noise + self.scatter.excess) / deviations**2,
            sole_echo=self.sole_echo,
        )
        return regress(design, np.append(target / deviations, ones), suspects, significance=significance)

    def _move(self, amounts: np.ndarray, steps: dict[int, float]) -> np.ndarray:
        """Take the new estimate. Returns what the linear model left out of the move, at each row."""
        terms, errors = self.kernel.terms, []
        of_terms, of_faults = np.split(amounts, [len(terms)])
        of_faults[self.kinds == Unknown.DEPARTURE] @= self.centring.T
        for each, rows, columns in zip(self.faults, self.rows, self.columns, strict=True):
            gain, signal, shift, slopes = each.gain, each.signal, each.shift_deg, each.slopes
            own = {row - rows.start: change for row, change in steps.items() if rows.start <= row < rows.stop}
            each.update(of_faults[columns], own)
            each.kernel, each.slopes = terms.series(of_terms, each.run.angles_deg - each.shift_deg)
            by_gain = (each.gain - gain) * (each.signal - signal)
            errors.append(np.hypot(by_gain, (each.slopes - slopes) @ (each.shift_deg - shift)))
        return np.concatenate(errors)

    def _fit(
        self, posterior: Posterior, accidents: Accidents, sizes: np.ndarray, deviations: np.ndarray
    ) -> Fit:
        terms, bad = self.kernel.terms, np.isin(np.arange(len(deviations)), accidents.bad_rows)
        errors = (sizes * np.sqrt(posterior.variances))[len(terms) :]
        runs = [
            FittedRun(
                faults=copy(each),
                shift_errors_deg=errors[columns][each.kinds == Unknown.SHIFT],
                bad=bad[rows],
                excess=self.scatter.excess[rows],
            )
            for each, rows, columns in zip(self.faults, self.rows, self.columns, strict=True)
        ]
        surprise = posterior.surprise + np.log(deviations).sum() + self.kernel.surprise()
        surprise += sum(self.priors[kind].surprise(rule) for kind, rule in self.rules.items())
        kinds = np.append(np.full(len(terms), Unknown.TERM), self.kinds)
        return Fit(terms, runs, kinds, sizes, posterior, self.kernel.left_out, surprise)


def _places(lengths: Iterable[int]) -> list[slice]:
    """Where each part lies when they are joined."""
    return [slice(start, stop) for start, stop in pairwise(accumulate(lengths, initial=0))]
