"""The text and the table of a folder's quality page. A folder has one whatever is wrong with it."""

from typing import Any

from spinkernel.files.spreadsheet import Columns
from spinkernel.ingest.projection.acquisition import Acquisition, RefusedFolder
from spinkernel.ingest.quality.diagnosis import Diagnosis
from spinkernel.ingest.quality.kernel_states import VIRTUAL_NOTICE, named_findings
from spinkernel.kernels.identity import Source
from spinkernel.report.sections import Exhibit, Section

_FIGURES_OF_THE_FIT = (
    "rows_scheduled",
    "rows_acquired",
    "noise",
    "scatter",
    "echo_height",
    "gain_drift",
    "phase_drift_deg",
    "residual_over_noise",
    "worst_error",
    "lowest_eigenvalue",
)
_SPIN_COUNTS = ("cluster_size", "cluster_size_error", "gaussian_cluster_size")
_TOP_PANELS = {
    1: "Top: the measured points against phase, with the fit and its 95% band, and the multiple-quantum "
    "spectrum, as fitted (line) and by a plain Fourier transform (dots).",
    2: "Top: the measured points against their distance from the echo, where each grey bar is the fit's 95% "
    "band for one point, and the same points against the fit.",
}
_FID_PANELS = (
    "Middle: example FIDs with the window shaded, and the magnitude spectrum of the sample's line, with the "
    "regions of regions.csv shaded."
)


def quality_table(folder: Acquisition | RefusedFolder, diagnoses: list[Diagnosis]) -> Columns:
    """Return the figures of the folder's own fits, with a column for each N."""
    if not diagnoses:
        state = "refused" if isinstance(folder, RefusedFolder) else "no rows with N above 0"
        return {"figure": ["state"], folder.source: [state]}
    columns = {f"N = {each.cycles} ({folder.source})": _figures(each) for each in diagnoses}
    names = list(next(iter(columns.values())))
    return {"figure": names} | {title: list(column.values()) for title, column in columns.items()}


def quality_section(
    folder: Acquisition | RefusedFolder, diagnoses: list[Diagnosis], sample: str, *, figure: str, table: str
) -> Section:
    """Return the text that goes with the figure and the table at these paths."""
    title = f"Quality of {folder.folder} ({f'{sample}, ' if sample else ''}{folder.source})"
    is_virtual = folder.source is Source.VIRTUAL
    paragraphs = [VIRTUAL_NOTICE] if is_virtual else []
    if isinstance(folder, RefusedFolder):
        paragraphs.append("This folder is refused. Fix it, or add it to ingest.exclude.")
        caption = "The FIDs as they were stored: the largest one, and the size of each."
        figures = [Exhibit(figure, caption)] if len(folder.sizes) else []
        return Section(title, paragraphs, figures, attention=[folder.refusal])

    paragraphs += _overview(folder, diagnoses)
    problems = list(dict.fromkeys(each.refusal for each in diagnoses if each.refusal))
    if folder.withheld:
        problems.append(f"{folder.folder}: {folder.withheld}.")
    findings = named_findings({f"N = {each.cycles}": each.findings for each in diagnoses})
    captions = [
        _TOP_PANELS[folder.schedule.components],
        "Crosses are dropped rows; one that is off the scale stands at its edge.",
        *([_FID_PANELS] if folder.examples else []),
        "Bottom: the drift of the echoes (dots) and of the fitted gain (line), and each row's residual.",
    ]
    details = [
        "The fit on this page is to this folder alone. The kernel is fitted to all folders of its "
        "sample, D and N together, and results/quality/kernels.html has its state.",
        *(f"Row {row.row + 1:,} was dropped: {row.reason}." for each in diagnoses for row in each.dropped),
    ]
    if folder.examples:
        first, last = folder.examples.window_us
        details.insert(
            0, f"Each FID was projected on the sample's line, from {first:,.0f} to {last:,.0f} µs."
        )
    return Section(
        title,
        # The virtual spectrometer's faults are made on purpose, so they ask for no action.
        paragraphs + (findings if is_virtual else []),
        [Exhibit(figure, " ".join(captions))],
        [Exhibit(table, "Noise and errors are in units of k. Signal to noise is that of one echo.")],
        attention=problems + [f"{folder.folder}: {finding}" for finding in findings if not is_virtual],
        details=details,
    )


def _overview(acquisition: Acquisition, diagnoses: list[Diagnosis]) -> list[str]:
    """Say what the folder holds, and which N it does not determine by itself."""
    rows, inputs = len(acquisition.schedule), f"{acquisition.schedule.components}-component inputs"
    if acquisition.has_fids:
        console = f"at {acquisition.frequency_mhz:g} MHz with {acquisition.scans:,} scans each"
        paragraphs = [f"{rows:,} FIDs of {inputs}, {console}."]
    else:
        paragraphs = [f"{rows:,} integrated values of {inputs}, from schedule.csv."]
    if missing := sum(each.rows_scheduled - each.rows_acquired for each in diagnoses):
        paragraphs.append(f"The run stopped {missing:,} rows before the end of its schedule.")
    return paragraphs + [
        f"This folder alone does not determine the kernel of N = {each.cycles}: "
        f"{each.incomplete.rstrip('.')}."
        for each in diagnoses
        if each.incomplete and not each.refusal and not acquisition.withheld
    ]


def _figures(diagnosis: Diagnosis) -> dict[str, Any]:
    """Return the numbers on one N for the folder's table, by the names of its rows."""
    record: dict[str, Any] = dict(diagnosis.kernel.settings) if diagnosis.kernel else {}
    return (
        {name: getattr(diagnosis, name) for name in _FIGURES_OF_THE_FIT}
        | {
            "signal_to_noise": 1 / diagnosis.noise if diagnosis.noise else None,
            "rows_dropped": len(diagnosis.dropped),
            "largest_shift_deg": max(diagnosis.shift_deg, key=abs, default=None),
        }
        | {name: record.get(name) for name in _SPIN_COUNTS}
    )
