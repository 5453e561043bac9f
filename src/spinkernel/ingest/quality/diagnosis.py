"""The fit of one folder by itself, in the form that its quality page draws, and the file that stores it."""

from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from typing import Any

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.files.storage import load_archive, save_archive
from spinkernel.hamiltonian import PERIOD_DEG, angle_differences
from spinkernel.ingest.fitting.estimate import Estimate
from spinkernel.ingest.fitting.model import with_noise
from spinkernel.ingest.fitting.runs import Run, rms, run_of
from spinkernel.ingest.fitting.valid_kernels import lowest_eigenvalue
from spinkernel.ingest.projection.acquisition import Acquisition
from spinkernel.ingest.quality.findings import DroppedRow, dropped_rows, findings
from spinkernel.ingest.quality.pooling import kernel_of
from spinkernel.ingest.quality.verdict import Verdict
from spinkernel.kernels.series import FourierKernel

_CURVE_POINTS = 721


@dataclass(frozen=True, eq=False)
class MeasuredRows:
    """Every acquired row of one N, dropped ones too, in units of k: the fitted gain is divided out."""

    rows: np.ndarray
    """The number of each FID, from 0."""
    angles_deg: np.ndarray
    """(rows, 3), as `hamiltonian.angle_differences` gives them."""
    phase_deg: np.ndarray
    """x − x′ or, with two components, the distance between x and x′."""
    values: np.ndarray
    errors: np.ndarray
    fitted: np.ndarray
    """The model at each row, with shift and odd orders. NaN without a fit."""
    fitted_errors: np.ndarray
    gain: np.ndarray
    """Relative to its median."""
    kept: np.ndarray


@dataclass(frozen=True, eq=False)
class Curve:
    """The model as measured, against x − x′. With two components, at x₁ = x₂ and x₁′ = x₂′."""

    phase_deg: np.ndarray
    values: np.ndarray
    errors: np.ndarray
    """One standard error."""


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """The fit to the rows of one N in one folder.

    The optional fields are None without a fit: before the first rows, or where the signal is lost in noise.
    """

    cycles: int
    rows_scheduled: int
    rows_acquired: int
    points: MeasuredRows
    dropped: list[DroppedRow]
    findings: list[str]
    refusal: str
    """The error that this folder gives by itself, or empty."""
    incomplete: str
    """Why this folder alone does not determine the kernel, or empty."""
    kernel: FourierKernel | None = None
    """What `fit_kernel` gives for this folder alone, with its cluster size. None if it is refused."""
    curve: Curve | None = None
    coefficients: np.ndarray | None = None
    """The fitted series, as in a `FourierKernel`. A single-quantum sequence has orders 1 apart, not 2."""
    shift_deg: list[float] = field(default_factory=list)
    noise: float | None = None
    """The standard deviation of one row."""
    echo_height: float | None = None
    """Relative to the reference FID, where there is one."""
    gain_drift: float | None = None
    """The range of the gain without its steps, relative to its size."""
    phase_drift_deg: float | None = None
    scatter: float | None = None
    """The root mean square by which the rows scatter beyond their noise."""
    residual_over_noise: float | None = None
    worst_error: float | None = None
    """The half-width of the 95% band where it is widest."""
    lowest_eigenvalue: float | None = None
    """The lowest eigenvalue of the fitted coefficients. A valid kernel has none below zero."""


def diagnose(acquisition: Acquisition, settings: FitSettings) -> list[Diagnosis]:
    """Fit each scheduled N of a folder, in ascending order. Data that would be refused raise no error."""
    return [
        _diagnosis(with_noise(run_of(acquisition, cycles)), settings)
        for cycles in sorted(acquisition.rows_scheduled)
    ]


def _diagnosis(run: Run, settings: FitSettings) -> Diagnosis:
    """Fit and judge one run by itself, and collect what its quality page shows."""
    verdict = Verdict([run], settings)
    estimate, dropped = verdict.estimate, dropped_rows(run, verdict.estimate)
    points = _points(run, estimate, dropped)
    plain = Diagnosis(
        cycles=run.cycles,
        rows_scheduled=run.acquisition.rows_scheduled[run.cycles],
        rows_acquired=len(points.rows),
        points=points,
        dropped=dropped,
        findings=findings(run, estimate),
        refusal=verdict.refusal,
        incomplete=verdict.incomplete,
        kernel=None if verdict.refusal else kernel_of(verdict),
    )
    if not estimate:
        return plain
    [fitted] = estimate.fit.runs
    artefacts = fitted.artefacts
    return replace(
        plain,
        curve=_curve(estimate, points),
        coefficients=estimate.coefficients[0, 0] if run.components == 1 else estimate.coefficients,
        shift_deg=artefacts.fitted_shifts_deg.tolist(),
        noise=artefacts.noise,
        echo_height=artefacts.echo_height(),
        gain_drift=artefacts.drift,
        phase_drift_deg=run.phase_drift_deg,
        scatter=fitted.scatter / rms(artefacts.gain),
        residual_over_noise=fitted.residual_over_noise,
        worst_error=estimate.worst_error,
        lowest_eigenvalue=lowest_eigenvalue(estimate.coefficients),
    )


def _points(run: Run, estimate: Estimate | None, dropped: list[DroppedRow]) -> MeasuredRows:
    """Return the rows of the run's N without their fitted gain and offset, beside the model."""
    acquisition, schedule = run.acquisition, run.acquisition.schedule
    rows = np.flatnonzero(schedule.cycles == run.cycles)
    forward, backward = schedule.forward_deg[rows], schedule.backward_deg[rows]
    angles_deg = angle_differences(forward, backward)
    apart = (forward - backward + PERIOD_DEG / 2) % PERIOD_DEG - PERIOD_DEG / 2
    gain, offset, fitted, fitted_errors = np.ones(len(rows)), 0.0, *np.full((2, len(rows)), np.nan)
    if estimate:
        artefacts = estimate.fit.runs[0].artefacts
        gain, offset = np.interp(rows, run.rows, artefacts.gain), artefacts.offset
        fitted, fitted_errors = estimate.at(angles_deg * run.angle_scale - artefacts.shift_deg)
    errors = acquisition.errors[rows]
    if len(run):
        errors = np.where(np.isnan(errors), run.errors[0], errors)
    return MeasuredRows(
        rows=rows,
        angles_deg=angles_deg,
        phase_deg=angles_deg[:, 2] if run.components == 1 else np.linalg.norm(apart, axis=1),
        values=(acquisition.values[rows] - offset) / gain,
        errors=errors / np.abs(gain),
        fitted=fitted,
        fitted_errors=fitted_errors,
        gain=gain / np.median(gain) if len(rows) else gain,
        kept=~np.isin(rows, [each.row for each in dropped]),
    )


def _curve(estimate: Estimate, points: MeasuredRows) -> Curve:
    """Evaluate the model, with its shift, over the range of the measured phases."""
    ends = points.phase_deg if estimate.fit.components == 1 else np.array([-1, 1]) * PERIOD_DEG / 2
    phase_deg = np.linspace(ends.min(), ends.max(), _CURVE_POINTS)
    [fitted] = estimate.fit.runs
    angles_deg = np.outer(phase_deg, [0, 0, fitted.run.angle_scale]) - fitted.artefacts.shift_deg
    return Curve(phase_deg, *estimate.at(angles_deg))


def save_diagnoses(path: str | PathLike[str], diagnoses: list[Diagnosis]) -> None:
    """Write the result of `diagnose` to an `.npz` file: the arrays as such, and all else as JSON."""
    arrays: dict[str, np.ndarray] = {}

    def with_named_arrays(fields: list[tuple[str, Any]]) -> dict[str, Any]:
        """Make a dict of one dataclass's fields. Each array moves to `arrays`, and leaves its name there."""
        described = dict(fields)
        for name, value in fields:
            if isinstance(value, np.ndarray):
                key = f"{name}_{len(arrays)}"
                arrays[key], described[name] = value, {"array": key}
        return described

    described = [asdict(diagnosis, dict_factory=with_named_arrays) for diagnosis in diagnoses]
    save_archive(path, {"diagnoses": described}, **arrays)


def load_diagnoses(path: str | PathLike[str]) -> list[Diagnosis]:
    """Read what `save_diagnoses` wrote."""
    description, arrays = load_archive(path)

    def with_arrays(fields: dict[str, Any]) -> dict[str, Any]:
        """Put each array back in place of its reference, {"array": name}."""
        return {
            name: arrays[value["array"]] if isinstance(value, dict) and "array" in value else value
            for name, value in fields.items()
        }

    diagnoses = []
    for fields in map(with_arrays, description["diagnoses"]):
        for name, kind in (("points", MeasuredRows), ("curve", Curve), ("kernel", FourierKernel)):
            fields[name] = fields[name] and kind(**with_arrays(fields[name]))
        fields["dropped"] = [DroppedRow(**each) for each in fields["dropped"]]
        diagnoses.append(Diagnosis(**fields))
    return diagnoses
