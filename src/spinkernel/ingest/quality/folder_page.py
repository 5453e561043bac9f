"""What a folder's quality page says. A folder has one whatever is wrong with it."""

from dataclasses import dataclass, field
from typing import Any

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.discovery.folders import Entry, read_entry
from spinkernel.ingest.projection.acquisition import Acquisition
from spinkernel.ingest.projection.values import kernel_values
from spinkernel.ingest.quality.diagnosis import Diagnosis, diagnose
from spinkernel.ingest.quality.kernel_states import VIRTUAL_NOTICE, named_findings
from spinkernel.report.sections import Exhibit, Section
from spinkernel.vendors.fids import Fids
from spinkernel.vendors.reading import read_fids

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
    return {name: getattr(diagnosis, name) for name in _FIGURES} | {
        "signal_to_noise": 1 / diagnosis.noise if diagnosis.noise else None,
        "rows_dropped": len(diagnosis.dropped),
        "largest_shift_deg": max(diagnosis.shift_deg, key=abs, default=None),
        "lowest_eigenvalue": diagnosis.lowest_eigenvalue,
    }
