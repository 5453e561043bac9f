"""Pool the acquisitions of one D and N into a kernel."""

from dataclasses import asdict, astuple
from itertools import combinations

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.fitting.estimate import Estimate
from spinkernel.ingest.fitting.model import with_noise
from spinkernel.ingest.fitting.runs import Run, rms, run_of
from spinkernel.ingest.fitting.valid_kernels import lowest_eigenvalue
from spinkernel.ingest.projection.acquisition import Acquisition
from spinkernel.ingest.quality.cluster_size import spin_counting_record
from spinkernel.ingest.quality.findings import dropped_rows, findings
from spinkernel.ingest.quality.verdict import Verdict
from spinkernel.kernels.records import KernelRecord
from spinkernel.kernels.series import FourierKernel
from spinkernel.schedules.schedule import RecordedSequence

# Retuning moves the carrier by some kHz. Magnets of one nominal field differ by a hundred and more.
_LARGEST_RETUNE_MHZ = 0.05


def check_alike(acquisitions: list[Acquisition]) -> None:
    """Raise `InputError` if two acquisitions did not measure the same thing in the same way."""
    # One acquisition of each kind stands for the others. Of the frequencies, only the extremes matter.
    kinds = {
        (each.source, each.schedule.order_step, each.schedule.sequence): each for each in acquisitions[::-1]
    }
    tuned = sorted(
        (each for each in acquisitions if each.frequency_mhz > 0), key=lambda each: each.frequency_mhz
    )
    examples = {*kinds.values(), *tuned[:1], *tuned[-1:]}
    for one, other in combinations([each for each in acquisitions if each in examples], 2):
        both = f"{one.folder} and {other.folder}"
        remedy = "Name them as different samples in ingest.samples, or add one to ingest.exclude"
        if one.source != other.source:
            raise InputError(f"virtual and measured data cannot be pooled: {both}")
        if one.schedule.order_step != other.schedule.order_step:
            raise InputError(f"{both} cannot be pooled: one has all orders, and one even orders. {remedy}")
        low, high = sorted([one.frequency_mhz, other.frequency_mhz])
        if low > 0 and high - low > _LARGEST_RETUNE_MHZ:
            raise InputError(
                f"{both} cannot be pooled: they were measured at different frequencies, "
                f"{one.frequency_mhz:.3f} and {other.frequency_mhz:.3f} MHz. {remedy}"
            )
        first, second = one.schedule.sequence, other.schedule.sequence
        if first and second and _differ(first, second):
            raise InputError(
                f"{both} cannot be pooled: they record different sequences ({first}; and {second}). {remedy}"
            )


def without_copies(acquisitions: list[Acquisition]) -> list[Acquisition]:
    """Of acquisitions that hold the same FIDs, keep the one that went furthest."""
    by_first_fid: dict[bytes, list[Acquisition]] = {}
    for candidate in sorted(acquisitions, key=lambda acquisition: -len(acquisition.schedule)):
        count, kept = (
            len(candidate.schedule),
            by_first_fid.setdefault(candidate.fingerprints[:1].tobytes(), []),
        )
        originals = (
            other for other in kept if np.array_equal(other.fingerprints[:count], candidate.fingerprints)
        )
        if (original := next(originals, None)) is None:
            kept.append(candidate)
        elif not np.allclose(
            _schedule_columns(original)[:count], _schedule_columns(candidate), rtol=0, atol=0.01
        ):
            raise InputError(
                f"{original.folder} and {candidate.folder} contradict each other: they hold the same FIDs "
                "with different schedules, so one schedule.csv does not belong to its data"
            )
    distinct = {acquisition for kept in by_first_fid.values() for acquisition in kept}
    return [acquisition for acquisition in acquisitions if acquisition in distinct]


def _differ(one: RecordedSequence, other: RecordedSequence) -> bool:
    """Return whether two sequences differ in any setting that both record."""
    return any(
        None not in pair and pair[0] != pair[1] for pair in zip(astuple(one), astuple(other), strict=True)
    )


def _schedule_columns(acquisition: Acquisition) -> np.ndarray:
    """Return the cycles and angles of the schedule, side by side."""
    schedule = acquisition.schedule
    return np.column_stack([schedule.cycles, schedule.forward_deg, schedule.backward_deg])


def fit_kernel(acquisitions: list[Acquisition], cycles: int, settings: FitSettings) -> FourierKernel:
    """Fit the kernel of N = `cycles` by the model of docs/fit.md, with its error at every angle.

    The acquisitions have the same number of components, and all schedule this N. A kernel that they do not
    determine comes back marked `incomplete`. Raises `InputError`, naming the folder and the likely cause, if
    they must not be pooled, contradict each other, or are not what their schedules say.
    """
    check_alike(acquisitions)
    distinct = without_copies(acquisitions)
    verdict = Verdict([with_noise(run_of(acquisition, cycles)) for acquisition in distinct], settings)
    _raise_if_refused(verdict)
    kernel = kernel_of(verdict)
    kernel.settings["copies"] = [each.folder for each in acquisitions if each not in distinct]
    return kernel


def kernel_of(verdict: Verdict) -> FourierKernel:
    """Build the kernel and its record from a fit that was not refused."""
    estimate, first = verdict.estimate, verdict.runs[0].acquisition
    record = _record(verdict.runs, estimate)
    record["copies"] = []
    if estimate:
        record |= _fit_record(estimate, verdict)
    if first.schedule.components == 1:
        record |= spin_counting_record(verdict)
    fitted = estimate.coefficients if estimate else verdict.valid
    # With one component, the first two axes have a single place.
    layout = (0, 0) if first.schedule.components == 1 else ()
    progress = f"{record['rows_acquired']:,} of {record['rows_scheduled']:,} scheduled rows are acquired"
    return FourierKernel(
        (verdict.valid if verdict.settings.repair else fitted)[layout],
        first.source,
        record,
        unrepaired=fitted[layout],
        incomplete=f"{progress}; {verdict.incomplete}" if verdict.incomplete else "",
        errors=estimate.errors[layout] if estimate else None,
    )


def _raise_if_refused(verdict: Verdict) -> None:
    """Raise `InputError` if the runs are refused, or contradict each other.

    When a pool fits badly, fits to each run alone tell whether one run is at fault or the runs disagree.
    """
    if not verdict.estimate:
        return
    fit, limit = verdict.estimate.fit, verdict.settings.disagreement_limit
    effects = np.array([rms(each.artefacts.random_effect) for each in fit.runs])
    scatter_variances = np.array([each.scatter**2 for each in fit.runs])
    # Two runs each lie about half their difference from the kernel between them.
    if len(fit.runs) > 1 and (verdict.refusal or 2 * np.sqrt(effects**2 + scatter_variances).max() > limit):
        alone = [Verdict([each.run], verdict.settings) for each in fit.runs]
        for each_alone in alone:
            if each_alone.refusal:
                raise InputError(each_alone.refusal)
        furthest = int(np.argmax(effects + np.array([each.is_outlier.mean() for each in fit.runs])))
        suspect, worst = alone[furthest].estimate, fit.runs[furthest].run
        distances = (
            suspect.significant_distance(each.estimate) for each in alone if suspect and each.estimate
        )
        if verdict.refusal or any(distance > limit for distance in distances):
            *others, last = (each.run.folder for each in fit.runs)
            raise InputError(
                f"{', '.join(others)} and {last} contradict each other: at N = {worst.cycles}, each fits a "
                f"kernel, but not the same one (see ingest.disagreement_limit). {worst.folder} is furthest "
                "from the pool. Name another sample in ingest.samples, or add a bad run to ingest.exclude"
            )
    if verdict.refusal:
        raise InputError(verdict.refusal)


def _record(runs: list[Run], estimate: Estimate | None) -> KernelRecord:
    """Return the entries of the kernel's record that exist with or without a fit."""
    cycles, largest = runs[0].cycles, max(runs, key=len).acquisition
    sequences = [sequence for run in runs if (sequence := run.acquisition.schedule.sequence) is not None]
    record = KernelRecord(
        cycles=cycles,
        acquisitions=[run.folder for run in runs],
        rows_acquired=sum(run.acquisition.rows_acquired(cycles) for run in runs),
        rows_scheduled=sum(run.acquisition.rows_scheduled[cycles] for run in runs),
        scans=largest.scans,
        frequency_mhz=largest.frequency_mhz,
        findings=[f"{run.folder}: {sentence}" for run in runs for sentence in findings(run, estimate)],
        dropped_rows={
            run.folder: [each.row + 1 for each in dropped]
            for run in runs
            if (dropped := dropped_rows(run, estimate))
        },
        noise=None,
        echo_height=_plain_echo_height(runs),
        intensity_error=None,
        repair=None,
        rows_needed=None,
    )
    if sequences:
        fullest = min(sequences, key=lambda sequence: astuple(sequence).count(None))
        record["cycle_us"], record["sequence"] = fullest.cycle_us, asdict(fullest)
    return record


def _plain_echo_height(runs: list[Run]) -> float | None:
    """Return the mean of the echo rows over the references, which needs no fit. None without either."""
    heights = [
        run.values[run.is_echo].mean() * run.level / reference
        for run in runs
        if run.is_echo.any() and (reference := run.reference_amplitude(np.ones(len(run))))
    ]
    return float(np.mean(heights)) if heights else None


def _fit_record(estimate: Estimate, verdict: Verdict) -> KernelRecord:
    """Return the entries of the kernel's record that come from the fit."""
    fit, limit = estimate.fit, verdict.settings.error_limit
    rows, weights = np.transpose(
        [(len(each.run), len(each.run) / each.artefacts.noise**2) for each in fit.runs]
    )
    heights = np.array([each.artefacts.echo_height() or np.nan for each in fit.runs])
    known = np.isfinite(heights)
    # The noise that, in every row, would give the pool the same total weight.
    noise = float(np.sqrt(rows.sum() / weights.sum()))
    scatter = rms(np.array([each.scatter / rms(each.artefacts.gain) for each in fit.runs]))
    inner, _, outer = estimate.coefficients.shape
    record = KernelRecord(
        noise=noise,
        scatter=scatter,
        echo_height=float(np.average(heights[known], weights=weights[known])) if known.any() else None,
        highest_orders={"m": inner - 1, "q": round((outer - 1) * fit.runs[0].run.angle_scale)},
        predicted_error=rms(estimate.errors),
        worst_error=estimate.worst_error,
        intensity_error=estimate.typical_coefficient_error(),
        lowest_eigenvalue=lowest_eigenvalue(estimate.coefficients),
        repair=verdict.repair,
        residual_over_noise={each.run.folder: each.residual_over_noise for each in fit.runs},
    )
    if estimate.worst_error > limit and not (verdict.doubt or fit.runs[0].run.has_all_orders):
        record["rows_needed"] = estimate.rows_needed(limit, float(np.hypot(noise, scatter)))
    elif not verdict.incomplete:
        record["rows_needed"] = 0
    return record
