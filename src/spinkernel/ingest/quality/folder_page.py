"""What a folder's quality page says. A folder has one whatever is wrong with it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.hamiltonian import PERIOD_DEG, angle_differences
from spinkernel.ingest.discovery.folders import Entry, read_entry
from spinkernel.ingest.fitting.estimate import Estimate, eigenvalues
from spinkernel.ingest.fitting.runs import Run, run_of
from spinkernel.ingest.projection.acquisition import Acquisition
from spinkernel.ingest.projection.values import kernel_values
from spinkernel.ingest.quality.findings import DroppedRow, dropped_rows, findings
from spinkernel.ingest.quality.kernel_states import VIRTUAL_NOTICE, named_findings
from spinkernel.ingest.quality.verdict import Verdict
from spinkernel.report.sections import Exhibit, Section
from spinkernel.vendors.fids import Fids
from spinkernel.vendors.reading import read_fids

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
    """Of one N. What needs a fit is None where there is none: before the first rows, or in mere noise."""

    cycles: int
    rows_scheduled: int
    rows_acquired: int
    points: MeasuredRows
    dropped: list[DroppedRow]
    findings: list[str]
    refusal: str
    """The error that this folder gives by itself, or nothing."""
    incomplete: str
    """Why this folder alone does not determine the kernel, or nothing."""
    curve: Curve | None = None
    coefficients: np.ndarray | None = None
    """As fitted, in the layout of a `FourierKernel`."""
    shift_deg: list[float] = field(default_factory=list)
    noise: float | None = None
    """The standard deviation of one row."""
    echo_height: float | None = None
    """Relative to the reference FID, where there is one."""
    gain_drift: float | None = None
    """The range of the gain without its steps, relative to its size."""
    phase_drift_deg: float | None = None
    residual_over_noise: float | None = None
    worst_error: float | None = None


def diagnose(acquisition: Acquisition, settings: FitSettings) -> list[Diagnosis]:
    """One for each scheduled N, in ascending order. Data that would be refused raise no error here."""
    return [
        _diagnosis(run_of(acquisition, cycles), settings) for cycles in sorted(acquisition.rows_scheduled)
    ]


def _diagnosis(run: Run, settings: FitSettings) -> Diagnosis:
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
    )
    if not estimate:
        return plain
    [fitted] = estimate.fit.runs
    faults = fitted.faults
    return replace(
        plain,
        curve=_curve(estimate, points),
        coefficients=estimate.coefficients[0, 0] if run.components == 1 else estimate.coefficients,
        shift_deg=faults.shifts_deg.tolist(),
        noise=faults.noise,
        echo_height=faults.echo_height(),
        gain_drift=faults.drift,
        phase_drift_deg=run.phase_drift_deg,
        residual_over_noise=fitted.residual_over_noise,
        worst_error=estimate.worst_error,
    )


def _points(run: Run, estimate: Estimate | None, dropped: list[DroppedRow]) -> MeasuredRows:
    acquisition, schedule = run.acquisition, run.acquisition.schedule
    rows = np.flatnonzero(schedule.cycles == run.cycles)
    forward, backward = schedule.forward_deg[rows], schedule.backward_deg[rows]
    angles_deg = angle_differences(forward, backward)
    apart = (forward - backward + PERIOD_DEG / 2) % PERIOD_DEG - PERIOD_DEG / 2
    gain, offset, fitted, fitted_errors = np.ones(len(rows)), 0.0, *np.full((2, len(rows)), np.nan)
    if estimate:
        faults = estimate.fit.runs[0].faults
        gain, offset = np.interp(rows, run.rows, faults.gain), faults.offset
        fitted, fitted_errors = estimate.at(angles_deg - faults.shift_deg)
    return MeasuredRows(
        rows=rows,
        angles_deg=angles_deg,
        phase_deg=angles_deg[:, 2] if run.components == 1 else np.linalg.norm(apart, axis=1),
        values=(acquisition.values[rows] - offset) / gain,
        errors=acquisition.errors[rows] / np.abs(gain),
        fitted=fitted,
        fitted_errors=fitted_errors,
        gain=gain / np.median(gain) if len(rows) else gain,
        kept=~np.isin(rows, [each.row for each in dropped]),
    )


def _curve(estimate: Estimate, points: MeasuredRows) -> Curve:
    ends = points.phase_deg if estimate.fit.components == 1 else np.array([-1, 1]) * PERIOD_DEG / 2
    phase_deg = np.linspace(ends.min(), ends.max(), _CURVE_POINTS)
    return Curve(
        phase_deg, *estimate.at(np.outer(phase_deg, [0, 0, 1]) - estimate.fit.runs[0].faults.shift_deg)
    )


_FIGURES = (
    "rows_scheduled",
    "rows_acquired",
    "noise",
    "echo_height",
    "gain_drift",
    "phase_drift_deg",
    "residual_over_noise",
    "worst_error",
)
_FIRST_PANELS = {
    1: "Top: the measured points against phase, with the fit and its 95% band, and the fit's spectrum.",
    2: "Top: the measured points against their distance from the echo, where each grey bar is the fit's 95% "
    "band for one point, and the same points against the fit.",
}


@dataclass(frozen=True, eq=False)
class Inspection:
    """A folder, taken as far through the ingest as it will go."""

    entry: Entry
    acquisition: Acquisition | None = None
    diagnoses: list[Diagnosis] = field(default_factory=list)
    refusal: str = ""
    """Why there is no acquisition."""
    fids: Fids | None = None
    """What could still be read then."""


def inspect_folder(entry: Entry, settings: FitSettings) -> Inspection:
    try:
        acquisition = kernel_values(*read_entry(entry), entry.label, settings)
    except InputError as error:
        return Inspection(entry, refusal=str(error), fids=_stored_fids(entry))
    return Inspection(entry, acquisition, diagnose(acquisition, settings))


def quality_table(inspection: Inspection) -> dict[str, list[Any]]:
    """A column for each N."""
    source = inspection.entry.source
    if not inspection.diagnoses:
        return {"figure": ["state"], source: ["refused" if inspection.refusal else "no rows with N above 0"]}
    columns = {f"N = {each.cycles} ({source})": _figures(each) for each in inspection.diagnoses}
    names = list(next(iter(columns.values())))
    return {"figure": names} | {title: list(column.values()) for title, column in columns.items()}


def quality_section(inspection: Inspection, sample: str, *, figure: str, table: str) -> Section:
    entry, acquisition, diagnoses = inspection.entry, inspection.acquisition, inspection.diagnoses
    title = f"Quality of {entry.label} ({f'{sample}, ' if sample else ''}{entry.source})"
    paragraphs = [VIRTUAL_NOTICE] if entry.virtual else []
    if acquisition is None:
        paragraphs.append("This folder is refused. Mend it, or add it to ingest.exclude.")
        caption = "The FIDs as they were stored: the largest one, and the size of each."
        figures = [Exhibit(figure, caption)] if inspection.fids else []
        return Section(title, paragraphs, figures, attention=[inspection.refusal])

    paragraphs += _overview(acquisition, diagnoses)
    refusals = list(dict.fromkeys(each.refusal for each in diagnoses if each.refusal))
    findings = named_findings({f"N = {each.cycles}": each.findings for each in diagnoses})
    caption = (
        f"{_FIRST_PANELS[acquisition.schedule.components]} "
        "Crosses are dropped rows; one that is off the scale stands at its edge. "
        "Bottom: example FIDs with the window shaded, the drift of the echoes (dots) and of the fitted gain "
        "(line), and each row's residual."
    )
    first, last = acquisition.window_us
    return Section(
        title,
        # The virtual spectrometer's faults are made on purpose, so they ask for no action.
        paragraphs + (findings if entry.virtual else []),
        [Exhibit(figure, caption)],
        [Exhibit(table, "Noise and errors are in units of k. Signal to noise is that of one echo.")],
        attention=refusals + [f"{entry.label}: {finding}" for finding in findings if not entry.virtual],
        details=[
            f"Each FID was projected on the line shape that all share, from {first:.0f} to {last:.0f} µs.",
            "The fit on this page is to this folder alone. The kernel is fitted to all folders of its "
            "sample, D and N together, and results/quality/kernels.html has its state.",
            *(
                f"FID {row.row + 1:,} was dropped: {row.reason}."
                for each in diagnoses
                for row in each.dropped
            ),
        ],
    )


def _stored_fids(entry: Entry) -> Fids | None:
    try:
        return read_fids(entry.data_folder) if entry.data_folder else None
    except InputError:
        return None


def _overview(acquisition: Acquisition, diagnoses: list[Diagnosis]) -> list[str]:
    schedule = acquisition.schedule
    paragraphs = [
        f"{len(schedule):,} FIDs of {schedule.components}-component inputs, "
        f"at {acquisition.frequency_mhz:g} MHz with {acquisition.scans:,} scans each. "
        f"{'Some are' if acquisition.clipped_rows else 'None is'} clipped by the receiver."
    ]
    if missing := sum(each.rows_scheduled - each.rows_acquired for each in diagnoses):
        paragraphs.append(f"The run stopped {missing:,} rows before the end of its schedule.")
    return paragraphs + [
        f"This folder alone does not determine N = {each.cycles}: {each.incomplete.rstrip('.')}."
        for each in diagnoses
        if each.incomplete and not each.refusal
    ]


def _figures(diagnosis: Diagnosis) -> dict[str, Any]:
    coefficients = diagnosis.coefficients
    return {name: getattr(diagnosis, name) for name in _FIGURES} | {
        "signal_to_noise": 1 / diagnosis.noise if diagnosis.noise else None,
        "rows_dropped": len(diagnosis.dropped),
        "largest_shift_deg": max(diagnosis.shift_deg, key=abs, default=None),
        "lowest_eigenvalue": None if coefficients is None else float(eigenvalues(coefficients)[-1]),
    }
