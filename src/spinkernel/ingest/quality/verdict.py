"""Judge whether runs determine their kernel, need more data, or cannot be what their schedules say."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.hamiltonian import PERIOD_DEG
from spinkernel.ingest.fitting.artefacts import Unknown
from spinkernel.ingest.fitting.estimate import Estimate
from spinkernel.ingest.fitting.model import FittedRun, fit_runs
from spinkernel.ingest.fitting.runs import Run, rms
from spinkernel.ingest.fitting.valid_kernels import largest_change, nearest_valid, on_grid

_PERIOD_OF_360 = (
    "the rows repeat only after 360°, where a double-quantum kernel does after 180°. Either the sequence is "
    "a single-quantum one: then add a column orders to schedule.csv, with the word all. Or a sweep of 180° "
    "was typed as 360°: then halve the angles"
)
# Weak and strong rows, as shares of the strongest. Drift does not carry a row from one to the other.
_WEAK, _STRONG = 0.5, 0.8
# Fewer references than this are no sweep, and fewer weak ones than this share may be bad FIDs.
_FEWEST_REFERENCES, _WEAK_SHARE = 8, 0.2
# A row of this many times its error is surely signal.
_CLEAR = 10


def mistyped_sweep(run: Run) -> str:
    """Return the message for a slip in the schedule that shows without a fit, or "" if there is none."""
    if _references_swing(run):
        return (
            "its references (cycles 0) fall and rise like a kernel, where plain FIDs are all alike. "
            "Does the run really hold N = 0? If not, every N in schedule.csv is wrong"
        )
    return f"at N = {run.cycles}, {_PERIOD_OF_360}" if _lacks_the_echo_at_180(run) else ""


def _references_swing(run: Run) -> bool:
    """Return whether the references go from strong to weak and back, as the rows of a sweep do.

    A gain step changes them only once, and a running median of three removes single bad FIDs.
    """
    acquisition = run.acquisition
    sizes = np.abs(acquisition.amplitudes[acquisition.schedule.is_reference & acquisition.sound])
    if len(sizes) < _FEWEST_REFERENCES:
        return False
    neighbours = np.lib.stride_tricks.sliding_window_view(np.pad(sizes, 1, "edge"), 3)
    shares = np.median(neighbours, axis=1) / np.quantile(sizes, 0.9)
    weak = shares[(shares < _WEAK) | (shares > _STRONG)] < _WEAK
    return bool(weak.sum() > _WEAK_SHARE * len(sizes) and np.count_nonzero(np.diff(weak)) > 1)


def _lacks_the_echo_at_180(run: Run) -> bool:
    """Return whether a sweep over 360° in order is strong at both ends, but weak all around 180°."""
    phases = run.angles_deg[:, 2]
    phases = np.abs(phases - phases[0]) if len(run) else phases
    if run.components > 1 or run.has_all_orders or len(run) < 2:
        return False
    if (np.diff(phases) <= 0).any() or not 340 < phases[-1] <= 360:
        return False
    sizes = np.abs(run.values)
    ends, middle = min(sizes[0], sizes[-1]), sizes[np.abs(phases - 180) < 30]
    return bool(len(middle) > 2 and ends > _CLEAR * run.errors.max() and middle.max() < _WEAK * ends)


WRONG_SCHEDULE = "schedule.csv does not belong to these data"
SIGNIFICANCE = 4
"""A difference of this many standard errors is significant."""
# A first echo that is too strong by less than this many standard errors leaves K within its error.
_FIRST_ECHO_SIGNIFICANCE = 3
# No evolution that was meant to be seen leaves k within this of 1 everywhere.
_FLAT = 0.01
# Pulse errors never shift the echo to within this of the 90° that reverses time.
_NEAR_REVERSAL_DEG = 20
# More outliers than this share, and than this number, mean that the model does not hold.
_MOST_OUTLIER_SHARE, _FEW_OUTLIERS = 0.15, 4
# Fewer rows than these may look like anything: in all, and off the peak by components.
_FEWEST_ROWS, _FEWEST_FAR_ROWS = 24, {1: 16, 2: 300}
_OFF_THE_PEAK_DEG = 20
# Neighbours in angle that differ by this share of what any two rows do are in no order.
_UNCORRELATED, _MOST_ROWS_COMPARED = 0.8, 1000
# The echo over the reference. Drift, and a reference that lost a scan, stay below this.
_HIGHEST_ECHO = 1.4
# Neither noise nor pulse errors put a fit this far from the nearest valid kernel.
_LARGEST_REPAIR = 0.5
_REMEDIES = {
    None: "most of it is noise, so more rows or scans are needed",
    Unknown.TERM: "the rows do not resolve its highest orders, so more or finer angles are needed",
    Unknown.GAIN: "the echo's height is not known well enough, so more echo rows are needed",
    Unknown.DRIFT: "drift cannot be told from the kernel, so more echoes, or shuffled rows, are needed",
    Unknown.SHIFT: "a shift cannot be told from the kernel, so rows on both sides of the echo are needed",
    Unknown.OFFSET: "a background signal, such as the probe's, is too like the sample's to be "
    "taken out; use a phase cycle that cancels it, or a longer ingest.dead_time_us",
    Unknown.RANDOM_EFFECT: "the runs differ from each other; add the one that is off to ingest.exclude, or "
    "name them as different samples in ingest.samples",
}


@dataclass(frozen=True, eq=False)
class Verdict:
    """The fit to the runs of one kernel, or to one run alone, and the judgement of it."""

    runs: list[Run]
    settings: FitSettings

    @cached_property
    def estimate(self) -> Estimate | None:
        """The fit to the runs that have begun and show a signal, or None if there is no such run."""
        runs = [run for run in self.runs if run.has_begun and not run.is_lost_in_noise]
        return Estimate(fit_runs(runs)) if runs else None

    @cached_property
    def valid(self) -> np.ndarray:
        """The fitted coefficients, projected onto the positive semidefinite kernels."""
        return nearest_valid(self.estimate.coefficients) if self.estimate else np.ones((1, 1, 1))

    @cached_property
    def repair(self) -> float:
        """The largest change of k that this projection makes."""
        return largest_change(self.estimate.coefficients, self.valid) if self.estimate else 0.0

    @cached_property
    def doubt(self) -> str:
        """Why neither a kernel nor a cluster size follows from the values, whatever its error. Or empty."""
        for run in self.runs:
            if run.acquisition.withheld:
                return run.acquisition.withheld
        if not self.estimate:
            if any(run.has_begun for run in self.runs):
                return (
                    "its signal is lost in the noise; it needs many more scans, or pulses that keep more echo"
                )
            return "an echo and rows at other angles are needed"
        if self.repair > self.estimate.worst_error + self.settings.residual_limit:
            return (
                f"the values are {self.repair:.2g} from any valid kernel (see ingest.residual_limit); look "
                "for an offset in the sample's own line shape, or backward cycles that do not reverse time"
            )
        return _strong_first_echo([each.run for each in self.estimate.fit.runs])

    @cached_property
    def remedy(self) -> str:
        """The main cause of the kernel's error, and what to do about it. It needs an `estimate`."""
        assert self.estimate
        cause = self.estimate.main_cause(min(self.settings.error_limit, self.estimate.worst_error))
        if cause is None and any(each.scatter > 2 * rms(each.run.errors) for each in self.estimate.fit.runs):
            return "the rows scatter far beyond their noise, so tune the pulses and check the amplifier"
        return _REMEDIES[cause]

    @cached_property
    def incomplete(self) -> str:
        """Why the runs do not determine their kernel. Empty if they do."""
        if self.doubt or not self.estimate:
            return self.doubt
        if self.runs[0].has_all_orders:
            return "a single-quantum sequence counts spins, but does not measure the paper's kernel"
        worst, limit = self.estimate.worst_error, self.settings.error_limit
        if worst > limit:
            return f"its error reaches {worst:.2g}, above ingest.error_limit ({limit:g}): {self.remedy}"
        return ""

    @cached_property
    def refusal(self) -> str:
        """Why the rows cannot be what their schedule says, starting with the folder. Empty if they can."""
        for run in self.runs:
            if mistake := mistyped_sweep(run):
                return f"{run.folder}: {mistake}"
        # Values that are withheld need not follow the model.
        if not (estimate := self.estimate) or any(run.acquisition.withheld for run in self.runs):
            return ""
        fit = estimate.fit
        folders, at = ", ".join(each.run.folder for each in fit.runs), f"at N = {self.runs[0].cycles}"
        for each in fit.runs:
            if misfit := _misfit(each, self.settings.residual_limit):
                return f"{each.run.folder}: {WRONG_SCHEDULE}, or the run went wrong: {at}, {misfit}"
        if mistake := _wrong_sweep(estimate):
            return f"{folders}: {at}, {mistake}"
        if estimate.worst_error > _LARGEST_REPAIR:
            return ""
        for each in fit.runs:
            from_reversal_deg = abs(each.artefacts.fitted_shifts_deg[-1] % PERIOD_DEG - 90)
            if from_reversal_deg < _NEAR_REVERSAL_DEG and not each.run.has_all_orders:
                return (
                    f"{each.run.folder}: {at}, the echo lies 90° from where schedule.csv puts it. The 90° of "
                    "time reversal belongs in the pulse program: take it out of the schedule's angles"
                )
            if (each.artefacts.echo_height() or 0) * (1 - 2 * estimate.worst_error) > _HIGHEST_ECHO:
                return (
                    f"{each.run.folder}: {WRONG_SCHEDULE}: "
                    "its references (cycles 0) are weaker than its echoes"
                )
        if self.repair > _LARGEST_REPAIR + estimate.worst_error:
            return (
                f"{folders}: {WRONG_SCHEDULE}, or the run went wrong: {at}, the values are far from any "
                f"valid kernel, which would differ from them by {self.repair:.2g}"
            )
        return ""


def _strong_first_echo(runs: list[Run]) -> str:
    """Return a message if a folder's first row is the only echo of its run, and is too strong, or "".

    Without dummy scans, the first FID starts from the full magnetisation and the others do not. A single high
    row at the echo is also what very high orders look like, so a fit takes it for those. Here the runs are
    fitted again with no weight on such rows, and each is compared with what the other rows predict.
    """
    suspects = [index for index, run in enumerate(runs) if run.rows[0] == 0 and run.is_sole_echo[0]]
    if not suspects:
        return ""
    blinded = list(runs)
    for index in suspects:
        blinded[index] = replace(runs[index], errors=np.append(1, runs[index].errors[1:]))
    refitted = fit_runs(blinded).runs
    for index in suspects:
        run, fitted = runs[index], refitted[index]
        # In a row of variance 1, the leverage is the variance of the fitted value.
        variance = fitted.leverages[0] + run.errors[0] ** 2 + fitted.scatter_variances.max()
        if (excess := fitted.residuals[0]) > _FIRST_ECHO_SIGNIFICANCE * np.sqrt(variance):
            return (
                f"the first row of {run.folder} is its only echo, and is {excess:.1%} higher than the other "
                "rows imply. After a short recovery without dummy scans, mark that row in a column skip of "
                "schedule.csv. Otherwise the highest orders are not resolved, and need finer angles"
            )
    return ""


def _misfit(fitted: FittedRun, limit: float) -> str:
    """Say how a run misses the model, by too many outliers or by scatter above `limit`, or return ""."""
    run, outliers, noise = fitted.run, fitted.is_outlier.sum(), rms(fitted.run.errors)
    if len(run) < _FEWEST_ROWS:
        return ""
    if outliers > max(_MOST_OUTLIER_SHARE * len(run), _FEW_OUTLIERS):
        return f"{outliers:,} of {len(run):,} rows lie far from the kernel that the others give"
    miss = max(fitted.scatter, _disorder(fitted))
    if miss > max(limit, 2 * noise):
        return (
            f"the rows miss any kernel by {miss:.2g}, where the noise is {noise:.2g} "
            "(see ingest.residual_limit)"
        )
    return ""


def _disorder(fitted: FittedRun) -> float:
    """Return the spread of the rows off the peak if neighbours in angle are uncorrelated, and otherwise 0.

    This is von Neumann's test on successive differences, which finds rows that were matched with the wrong
    angles. A fit can take those for a kernel of very high orders, but such a kernel is flat off its peak.
    """
    run, gain = fitted.run, fitted.artefacts.gain
    far = np.flatnonzero(~fitted.is_outlier & (run.distances_deg > _OFF_THE_PEAK_DEG))[:_MOST_ROWS_COMPARED]
    if len(far) < _FEWEST_FAR_ROWS[run.components]:
        return 0
    values = (run.values * rms(gain) / gain)[far]
    # With one component, odd orders may tell rows 180° apart.
    turns = np.exp(1j * run.components * np.radians(run.angles_deg[far]))
    # The similarity lies within ±3, so subtracting 6 keeps a row from being its own nearest neighbour.
    nearest = ((turns @ turns.conj().T).real - 6 * np.eye(len(far))).argmax(axis=1)
    return (
        float(values.std())
        if rms(values - values[nearest]) > _UNCORRELATED * np.sqrt(2) * values.std()
        else 0
    )


def _wrong_sweep(estimate: Estimate) -> str:
    """Return a message if the kernel's shape shows that other phases were played than scheduled, or ""."""
    fit, k = estimate.fit, on_grid(estimate.coefficients)
    error, depth = float(estimate.errors.max()), 1 - float(k.min())
    moved = sum(np.sum(each.run.distances_deg > _OFF_THE_PEAK_DEG) for each in fit.runs)
    if moved > _FEW_OUTLIERS and depth < max(_FLAT, SIGNIFICANCE * error) < 0.1:
        return (
            "every row is an echo, whatever its angles: the phases did not step. Check that the pulse "
            "program advances its phase lists from one FID to the next"
        )
    if fit.components > 1 or fit.runs[0].run.has_all_orders or error > 0.1:
        return ""
    if depth > 0.2 + SIGNIFICANCE * error and k[0, 0, k.shape[2] // 2] > 1 - depth / 10 + error:
        return (
            "the echo comes back after 90°, where a kernel takes 180°. Most likely a sweep of 360° was typed "
            "as 180°: double the angles in schedule.csv"
        )
    odd, by_noise = estimate.artefact_size()
    if odd > float(k.std()) / 2 + SIGNIFICANCE * by_noise:
        return _PERIOD_OF_360
    return ""
