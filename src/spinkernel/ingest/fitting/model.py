"""Fit one kernel, and the artefacts of each run that measured it, by Gauss–Newton and empirical Bayes.

The model of row i in run r is

    valueᵢ = gainᵣ(i) × (Σₜ cₜ φₜ(anglesᵢ − shiftᵣ) + random effectᵣ(i)) + offsetᵣ + εᵢ,
    Var εᵢ = noiseᵢ² + scatterᵢ² + truncation error²,

where φₜ are the basis functions of `terms`. Every unknown has a Gaussian prior. Gain and shift make the model
nonlinear, so each iteration

1. chooses the terms, and linearises the model around the current estimate;
2. solves that Bayesian linear regression, leaving outliers and gain steps free (`robust_regression`);
3. moves the estimate to the posterior mean (a Gauss–Newton step);
4. moves the widths of the priors, and the scatter, towards the maximum of the evidence (`priors`).
"""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from spinkernel.ingest.fitting.artefacts import (
    RunArtefacts,
    Unknown,
    drift_family,
    random_effect_family,
    scatter_family,
)
from spinkernel.ingest.fitting.kernel_prior import KernelPrior
from spinkernel.ingest.fitting.priors import Hyperparameters, VarianceComponents
from spinkernel.ingest.fitting.robust_regression import (
    Anomalies,
    BlockRegression,
    Posterior,
    RowFacts,
    robust_regression,
)
from spinkernel.ingest.fitting.runs import LEAST_ERROR, Run, rms
from spinkernel.ingest.fitting.terms import Terms
from spinkernel.memory import require_memory

_MOST_ITERATIONS = 25
# The studentised residual from which an anomaly is accepted. Noise reaches it in one row of 150,000.
_THRESHOLD = 4.5
# The thresholds of the first iterations. Until gain and shift have converged, good rows look like anomalies.
_WITHOUT_ANOMALIES: list[float | None] = [None] * 3
# Anomalies mask each other, so a second fit accepts more of them at first. The false ones drop out again.
_WITH_MANY_ANOMALIES: list[float | None] = [2.5, 2.5, 3.5]
# Up to this many rows, scatter, anomalies and high orders are hard to tell apart.
_FEW_ROWS = 400
# A sweep of few rows starts from this scatter, so that high orders are taken only where scatter will not do.
_GENEROUS_SCATTER = 0.01
# The log evidence by which the second fit must win. In a near tie the first has the safer errors.
_CLEARLY_BETTER = 2
# An iteration that changes nothing by more than this share of its error is the last.
_TOLERANCE = 0.15
# For a sweep of few rows, the hyperparameters must also be within this many errors of their best values.
_HYPERPARAMETER_TOLERANCE = 0.3


@dataclass(frozen=True, eq=False)
class FittedRun:
    """The result of a fit for one run. The arrays run over its rows, in the units of its values."""

    artefacts: RunArtefacts
    shift_errors_deg: np.ndarray
    """The standard error of each of `artefacts.fitted_shifts_deg`."""
    is_outlier: np.ndarray
    scatter_variances: np.ndarray
    """The variance that each row has beyond its noise."""
    row_stds: np.ndarray
    """The whole standard deviation of each row: noise, scatter and truncation."""
    leverages: np.ndarray

    @property
    def run(self) -> Run:
        """The rows that were fitted."""
        return self.artefacts.run

    @property
    def residuals(self) -> np.ndarray:
        """The values minus the model."""
        return self.run.values - self.artefacts.fitted

    @property
    def scatter(self) -> float:
        """The root mean square of the rows' scatter beyond their noise."""
        return rms(np.sqrt(self.scatter_variances))

    @property
    def residual_over_noise(self) -> float:
        """The root mean square of residual / noise, without the outliers. Noise alone gives 1 or less."""
        return rms(((self.residuals) / self.run.errors)[~self.is_outlier])


@dataclass(frozen=True, eq=False)
class Fit:
    """The result of a fit, whose unknowns are the coefficients of `terms`, then each run's artefacts."""

    terms: Terms
    runs: list[FittedRun]
    kinds: np.ndarray
    """The `Unknown` of each unknown."""
    prior_stds: np.ndarray
    posterior: Posterior
    """The posterior of each unknown's distance from its prior mean, in units of `prior_stds`."""
    anomalies: Anomalies
    truncation_error: float
    """The expected root mean square of the terms that were left out."""
    negative_log_evidence: float
    """Minus the log marginal likelihood, with the priors of the hyperparameters, and up to a constant."""

    @property
    def components(self) -> int:
        """The number of angles in the kernel's input: 1 or 2."""
        return self.runs[0].run.components

    def result_for(self, run: Run) -> FittedRun | None:
        """Return the result for this run, or None if it was not part of the fit."""
        return next((each for each in self.runs if each.run is run), None)


def fit_runs(runs: list[Run]) -> Fit:
    """Fit one kernel to runs of the same N and number of components, all of which have begun."""
    solver = _GaussNewton(runs)
    # The scatter of a short sweep takes longer to find, and until then its largest errors look like outliers.
    first = solver.converge(_WITHOUT_ANOMALIES * (2 if solver.is_short_sweep else 1))
    # Among few rows, an anomaly can pass for scatter, drift or high orders, which then mask it.
    has_scatter = (solver.scatter_variances > solver.noise_variances).any()
    is_flexible = first.posterior.residual_variances.mean() < 1 / 2
    if len(solver.noise_variances) > _FEW_ROWS or not (has_scatter or is_flexible):
        return first
    solver.reset_hyperparameters(generous_scatter=False)
    with suppress(np.linalg.LinAlgError):
        # Without any anomaly, the second fit would only repeat the first from a worse start.
        second = solver.converge(_WITH_MANY_ANOMALIES, start=len(_WITHOUT_ANOMALIES), needs_anomalies=True)
        if second.anomalies and second.negative_log_evidence < first.negative_log_evidence - _CLEARLY_BETTER:
            return second
    return first


def with_noise(run: Run) -> Run:
    """Return the run as it is if its errors are stated, and otherwise with a noise estimated from its rows.

    That noise is the scatter of the quietest row, in a fit which assumes next to no noise.
    """
    if not np.isnan(run.errors).any():
        return run
    quiet = replace(run, errors=np.full(len(run), LEAST_ERROR))
    if not run.has_begun:
        return quiet
    [fitted] = fit_runs([quiet]).runs
    return replace(run, errors=np.sqrt(quiet.errors**2 + fitted.scatter_variances.min()))


class _GaussNewton:
    """The state of the iteration in this module's docstring. Arrays run over the rows of all runs in turn."""

    def __init__(self, runs: list[Run]) -> None:
        """Lay out the rows and the artefacts of all runs, and start every prior from its default."""
        self.artefacts = [RunArtefacts(run, is_pooled=len(runs) > 1) for run in runs]
        self.families = {
            Unknown.DRIFT: drift_family(self.artefacts),
            Unknown.RANDOM_EFFECT: random_effect_family(self.artefacts),
        }
        self.artefact_kinds = np.concatenate([each.kinds for each in self.artefacts])
        self.rows_of_runs = _consecutive_slices(map(len, runs))
        self.columns_of_runs = _consecutive_slices(len(each.kinds) for each in self.artefacts)
        self.noise_variances = np.concatenate([run.errors for run in runs]) ** 2
        self.is_sole_echo = np.concatenate([run.is_sole_echo for run in runs])
        self.artefact_prior_means = np.zeros(len(self.artefact_kinds))
        self.is_short_sweep = runs[0].components == 1 and len(self.noise_variances) <= _FEW_ROWS
        self.reset_hyperparameters(generous_scatter=self.is_short_sweep)

    def reset_hyperparameters(self, *, generous_scatter: bool) -> None:
        """Forget the priors' widths, the scatter and the anomalies, but keep the point of linearisation."""
        # The envelope and the scatter of a short sweep are loosely determined, and need shorter steps.
        full_steps = 3 if self.is_short_sweep else 5
        self.kernel_prior = KernelPrior([each.run for each in self.artefacts], full_steps)
        self.hyperparameters = {
            kind: Hyperparameters(family, full_steps) for kind, family in self.families.items()
        }
        start = np.full(3, np.log(_GENEROUS_SCATTER)) if generous_scatter else None
        self.scatter = Hyperparameters(scatter_family(self.artefacts), full_steps, start)
        self.scatter_variances = np.zeros(len(self.noise_variances))
        self.anomalies: Anomalies | None = None

    def converge(
        self, first_thresholds: list[float | None], start: int = 0, *, needs_anomalies: bool = False
    ) -> Fit:
        """Iterate until nothing changes. If the anomalies keep changing, take those of the best evidence.

        Args:
            first_thresholds: those at which the first iterations accept anomalies.
            start: the number of the first iteration.
            needs_anomalies: whether to stop as soon as the usual threshold accepts none.
        """
        first, *later = first_thresholds + [_THRESHOLD] * (_MOST_ITERATIONS - len(first_thresholds))
        best, _ = self._iterate(start, first)
        # Rows that no kernel explains can drive the estimate beyond the precision of the arithmetic.
        with suppress(np.linalg.LinAlgError):
            for iteration, threshold in enumerate(later, start + 1):
                fit, has_converged = self._iterate(iteration, threshold)
                if has_converged or (needs_anomalies and threshold == _THRESHOLD and not fit.anomalies):
                    return fit
                # While the anomalies stay the same, each iteration improves on the last.
                is_warm_up = iteration <= start + len(first_thresholds)
                is_better = fit.negative_log_evidence < best.negative_log_evidence
                if is_warm_up or is_better or fit.anomalies.at_same_rows(best.anomalies):
                    best = fit
        return best

    def _iterate(self, iteration: int, threshold: float | None) -> tuple[Fit, bool]:
        """Take steps 1 to 4 once. Return the fit of step 2, and whether the iteration has converged."""
        prior = self.kernel_prior
        scatter = scatter_family(self.artefacts)
        self.scatter_variances = self.scatter.prior_stds(scatter) ** 2
        prior.choose_terms(iteration, self.noise_variances + self.scatter_variances)
        artefact_stds = self._artefact_prior_stds()
        known_variances = self.noise_variances + (prior.truncation_error * self._joined("gain")) ** 2
        row_stds = np.sqrt(known_variances + self.scatter_variances)

        of_terms, of_runs, target = self._linearised(artefact_stds, row_stds)
        rows = self._row_facts(of_terms, known_variances, row_stds)
        regression = BlockRegression(of_terms, of_runs, self.rows_of_runs)
        posterior, anomalies = robust_regression(regression, target, rows, threshold=threshold)

        prior_stds = np.append(prior.stds, artefact_stds)
        linearisation_errors = self._move_to(posterior.mean * prior_stds, anomalies.gain_steps)
        fit = self._result(posterior, anomalies, prior_stds, row_stds)

        changes, distances = self._update_hyperparameters(fit, scatter, row_stds)
        has_converged = (
            threshold == _THRESHOLD
            and anomalies.at_same_rows(self.anomalies)
            and not prior.is_growing
            and max(rms(linearisation_errors / row_stds), *changes) < _TOLERANCE
            and (max(distances) < _HYPERPARAMETER_TOLERANCE or not self.is_short_sweep)
        )
        self.anomalies = anomalies
        return fit, has_converged

    def _artefact_prior_stds(self) -> np.ndarray:
        """Return the prior standard deviations of all runs' unknowns, both fixed and fitted ones."""
        stds = np.concatenate([each.fixed_prior_stds() for each in self.artefacts])
        for kind, family in self.families.items():
            stds[self.artefact_kinds == kind] = self.hyperparameters[kind].prior_stds(family)
        return stds

    def _linearised(
        self, artefact_stds: np.ndarray, row_stds: np.ndarray
    ) -> tuple[np.ndarray, list[np.ndarray], np.ndarray]:
        """Return the whitened design of the terms, that of each run's artefacts, and the target.

        The constraints k(x, x) = 1 follow the measured rows.
        """
        terms, measured = self.kernel_prior.terms, len(row_stds)
        constraints, constraint_target = self.kernel_prior.constraints()
        require_memory(3 * 8 * measured * len(terms), f"a fit of {len(terms):,} terms to {measured:,} rows")
        of_terms, of_runs, targets = np.empty((measured + len(constraints), len(terms))), [], []
        for each, rows, columns in zip(self.artefacts, self.rows_of_runs, self.columns_of_runs, strict=True):
            functions = terms.design(each.run.angles_deg - each.shift_deg)
            np.multiply(functions, (each.gain / row_stds[rows])[:, None], out=of_terms[rows])
            design, target = each.linearised()
            of_runs.append(design * artefact_stds[columns] / row_stds[rows, None])
            targets.append((target - design @ self.artefact_prior_means[columns]) / row_stds[rows])
        of_terms[:measured] *= self.kernel_prior.stds
        of_terms[measured:] = constraints
        return of_terms, of_runs, np.concatenate([*targets, constraint_target])

    def _row_facts(self, of_terms: np.ndarray, known_variances: np.ndarray, row_stds: np.ndarray) -> RowFacts:
        """Collect what the search for anomalies needs, whitened like the rows."""
        return RowFacts(
            runs=self.rows_of_runs,
            signal=self._joined("signal") / row_stds,
            unit=1 / row_stds,
            peak=of_terms[:, 1:] @ self.kernel_prior.terms.is_intensity[1:],
            noise=np.sqrt(known_variances) / row_stds,
            is_sole_echo=self.is_sole_echo,
        )

    def _move_to(self, unknowns: np.ndarray, gain_steps: dict[int, float]) -> np.ndarray:
        """Move to these distances from the prior means, and return the linearisation's error by row."""
        terms, errors = self.kernel_prior.terms, []
        of_terms, of_artefacts = unknowns[: len(terms)], unknowns[len(terms) :] + self.artefact_prior_means
        for each, rows, columns in zip(self.artefacts, self.rows_of_runs, self.columns_of_runs, strict=True):
            gain, signal, shift, slopes = each.gain, each.signal, each.shift_deg, each.slopes
            own_steps = {
                row - rows.start: step for row, step in gain_steps.items() if rows.start <= row < rows.stop
            }
            each.update(of_artefacts[columns], own_steps)
            each.set_kernel(*terms.series(of_terms, each.run.angles_deg - each.shift_deg))
            by_gain = (each.gain - gain) * (each.signal - signal)
            by_shift = (each.slopes - slopes) @ (each.shift_deg - shift)
            errors.append(np.hypot(by_gain, by_shift))
        return np.concatenate(errors)

    def _update_hyperparameters(
        self, fit: Fit, scatter: VarianceComponents, row_stds: np.ndarray
    ) -> tuple[list[float], list[float]]:
        """Take step 4, for the priors of the artefacts, the kernel's envelope and the scatter.

        Returns the relative changes of the kernel and of the rows' variances, and the distances of the
        envelope and of the scatter from their best values, in standard errors.
        """
        means, variances, is_term = fit.posterior.mean, fit.posterior.variances, fit.kinds == Unknown.TERM
        is_drift = fit.kinds == Unknown.DRIFT
        self.hyperparameters[Unknown.DRIFT].update(
            self.families[Unknown.DRIFT], means[is_drift], variances[is_drift]
        )
        if len(self.artefacts) > 1:
            self._update_random_effects(fit)
        change, distance = self.kernel_prior.update(means[is_term], variances[is_term])
        # Residuals are not scatter while terms are missing. Nor does jitter show before there is a kernel.
        if self.kernel_prior.is_growing or not scatter.sensitivities[:, 1].any():
            return [change], [distance]
        # Each row's scatter is an unknown that the regression has integrated out. Where it is the share f of
        # the row's variance, its whitened posterior has the mean √f r and the variance 1 − f (1 − leverage).
        shares, measured = self.scatter_variances / row_stds**2, slice(len(row_stds))
        scatter_distance = self.scatter.update(
            scatter,
            np.sqrt(shares) * fit.posterior.residuals[measured],
            1 - shares * fit.posterior.residual_variances[measured],
            # Many rows show their scatter at once. While it is too low, it calls for ever more terms.
            longest_step=1 if self.is_short_sweep else np.inf,
        )
        scatter_change = rms((self.scatter.prior_stds(scatter) ** 2 - self.scatter_variances) / row_stds**2)
        return [change, scatter_change], [distance, scatter_distance]

    def _update_random_effects(self, fit: Fit) -> None:
        """Keep the mean of the random effects at zero, and fit their prior to their spread about it.

        The kernel is the mean of the runs. Left free, the effects would also take over a part of the peak
        that all runs share. So their prior mean moves against their fitted mean (the method of multipliers).
        """
        kind = Unknown.RANDOM_EFFECT
        effects = np.array([each.of_kind(kind) for each in self.artefacts])
        self.artefact_prior_means[self.artefact_kinds == kind] -= np.tile(effects.mean(axis=0), len(effects))
        spread = (effects - effects.mean(axis=0)).ravel() / fit.prior_stds[fit.kinds == kind]
        self.hyperparameters[kind].update(
            self.families[kind], spread, fit.posterior.variances[fit.kinds == kind]
        )

    def _result(
        self, posterior: Posterior, anomalies: Anomalies, prior_stds: np.ndarray, row_stds: np.ndarray
    ) -> Fit:
        """Collect the current state as a `Fit`."""
        prior, is_outlier = self.kernel_prior, np.isin(np.arange(len(row_stds)), anomalies.outliers)
        artefact_errors = (prior_stds * np.sqrt(posterior.variances))[len(prior.terms) :]
        runs = [
            FittedRun(
                artefacts=copy(each),
                shift_errors_deg=artefact_errors[columns][each.kinds == Unknown.SHIFT] / each.run.angle_scale,
                is_outlier=is_outlier[rows],
                scatter_variances=self.scatter_variances[rows],
                row_stds=row_stds[rows],
                leverages=1 - posterior.residual_variances[rows],
            )
            for each, rows, columns in zip(
                self.artefacts, self.rows_of_runs, self.columns_of_runs, strict=True
            )
        ]
        # The evidence of the whitened rows, the Jacobian of the whitening, and the hyperparameters' priors.
        cost = posterior.negative_log_evidence + np.log(row_stds).sum() + prior.negative_log_prior()
        cost += sum(each.negative_log_prior() for each in self.hyperparameters.values())
        cost += self.scatter.negative_log_prior()
        kinds = np.append(np.full(len(prior.terms), Unknown.TERM), self.artefact_kinds)
        return Fit(prior.terms, runs, kinds, prior_stds, posterior, anomalies, prior.truncation_error, cost)

    def _joined(self, name: str) -> np.ndarray:
        """Return an attribute of `RunArtefacts` for the rows of all runs."""
        return np.concatenate([getattr(each, name) for each in self.artefacts])


def _consecutive_slices(lengths: Iterable[int]) -> list[slice]:
    """Return where arrays of these lengths lie once they are concatenated."""
    return [slice(start, stop) for start, stop in pairwise(accumulate(lengths, initial=0))]
