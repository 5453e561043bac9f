"""The kernels' page: what is complete, what is refused, and how much more time the rest needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.files.storage import atomic_write
from spinkernel.ingest.quality.outcomes import KernelOutcome, State
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.report.page import write_page
from spinkernel.report.sections import Exhibit, Section, save_section

VIRTUAL_NOTICE = (
    "Virtual data: the virtual spectrometer made these FIDs from a model. Nothing here was measured."
)
_MOST_FINDINGS_SHOWN = 3
_FIGURES = ("worst_error", "predicted_error", "noise", "repair", "lowest_eigenvalue")


@dataclass(frozen=True)
class StateSettings:
    """What the kernels' page needs besides the fits."""

    source: Source
    notes: list[str]
    """On the folders that were left out."""
    recovery_s: float
    """The wait before each scan, which is nearly all of the spectrometer's time."""


def write_kernel_states(
    outcomes: Sequence[KernelOutcome],
    settings: StateSettings,
    files: Mapping[str, str],
    folder_refusals: Sequence[str] = (),
) -> None:
    """Write the state of every kernel.

    Args:
        outcomes: the fit of each kernel.
        settings: what the page says besides.
        files: the paths of the `table`, the `residuals`, the list of `refusals`, the `section` and the
            `page`.
        folder_refusals: why folders were refused that may feed none of these kernels.
    """
    made = [outcome for outcome in outcomes if outcome.has_kernel]
    causes = [*folder_refusals, *(outcome.reason for outcome in outcomes if not outcome.has_kernel)]
    refusals = list(dict.fromkeys(line for cause in causes for line in cause.splitlines()))
    with atomic_write(files["refusals"]) as partial:
        partial.write_text("".join(f"{line}\n" for line in refusals), "utf-8", errors="backslashreplace")
    states = [_identity(outcome.kernel) | _state(outcome, settings) for outcome in outcomes]
    residuals = [
        _identity(outcome.kernel) | {"acquisition": folder, "residual_over_noise": ratio}
        for outcome in made
        for folder, ratio in outcome.record.get("residual_over_noise", {}).items()
    ]
    write_table(files["table"], columns_of(states) or {"state": ["not acquired"]})
    write_table(files["residuals"], columns_of(residuals) or {"acquisition": ["none"]})

    virtual = settings.source is Source.VIRTUAL
    complete = sum(outcome.state is State.COMPLETE for outcome in made)
    paragraphs = [VIRTUAL_NOTICE] if virtual else []
    paragraphs.append(f"{complete} of {len(outcomes)} kernels are complete.")
    if hours := sum(state.get("hours_needed") or 0 for state in states):
        paragraphs.append(f"Those that only lack rows need about {duration(hours)} more on the spectrometer.")
    if refusals:
        paragraphs.append(
            "The run failed. A kernel that is refused or held back keeps its file from the last good run, if "
            "there was one, and so does all that is learnt or drawn from it."
        )
    incomplete = [_why_incomplete(outcome, settings) for outcome in made if outcome.state is State.INCOMPLETE]
    findings = named_findings({outcome.kernel.name: _findings(outcome) for outcome in made})
    section = Section(
        f"State of the {settings.source} kernels",
        paragraphs + settings.notes,
        tables=[
            Exhibit(files["table"], "Noise, errors and repair are in units of k."),
            Exhibit(
                files["residuals"], "Each acquisition against the pooled fit. Noise alone gives about 1."
            ),
        ],
        # The virtual spectrometer's faults are made on purpose, so they ask for no action.
        attention=[*refusals, *incomplete, *([] if virtual else _in_brief(findings))],
        details=[*findings, *_method(settings)],
    )
    save_section(files["section"], section)
    write_page(files["page"], section.title, [section])


def named_findings(found: Mapping[str, Sequence[str]]) -> list[str]:
    """Return each finding once, after the names of the kernels that have it, unless all of them do."""
    holders: dict[str, list[str]] = {}
    for name, texts in found.items():
        for text in dict.fromkeys(texts):
            holders.setdefault(text, []).append(name)
    return [
        text if len(names) == len(found) else f"{', '.join(names)}: {text}" for text, names in holders.items()
    ]


def duration(hours: float) -> str:
    """Format a time in hours or, if it is short, in minutes."""
    return f"{hours:,.1f} hours" if hours >= 1.5 else f"{max(1, round(60 * hours))} min"


def _identity(kernel: KernelId) -> dict[str, Any]:
    """Return the cells that name a kernel in the page's tables."""
    return {"source": kernel.source, "sample": kernel.sample, "D": kernel.components, "N": kernel.time}


def _state(outcome: KernelOutcome, settings: StateSettings) -> dict[str, Any]:
    """Return a kernel's cells of the table."""
    if not outcome.has_kernel:
        return {"state": outcome.state}
    record = outcome.record
    return {
        "state": outcome.state,
        "rows_acquired": record["rows_acquired"],
        "rows_scheduled": record["rows_scheduled"],
        "rows_needed": record.get("rows_needed"),
        "hours_needed": _hours_needed(outcome, settings),
        **{key: record.get(key) for key in _FIGURES},
        "highest_order": (record.get("highest_orders") or {}).get("q"),
    }


def _hours_needed(outcome: KernelOutcome, settings: StateSettings) -> float | None:
    """Return the time for the rows needed. None if more rows would not help, or the scans are unknown."""
    rows, scans = outcome.record.get("rows_needed"), outcome.record["scans"]
    return None if rows is None or not scans else rows * scans * settings.recovery_s / 3600


def _why_incomplete(outcome: KernelOutcome, settings: StateSettings) -> str:
    """Say why a kernel is incomplete and, if more rows would help, how long they would take."""
    name = outcome.kernel
    title = f"{name.sample}{', ' if name.sample else ''}D = {name.components}, {name.label}"
    sentence = f"{title} is incomplete, and nothing is learnt from it: {outcome.reason.rstrip('.')}."
    if hours := _hours_needed(outcome, settings):
        sentence += f" It needs about {duration(hours)} more on the spectrometer."
    return sentence


def _findings(outcome: KernelOutcome) -> list[str]:
    """Return the sentences on the artefacts that a kernel's fit found, and on the copies that it left out."""
    copies = [f"{folder} is a copy, and is not counted." for folder in outcome.record["copies"]]
    return [*outcome.record.get("findings", []), *copies]


def _in_brief(findings: list[str]) -> list[str]:
    """Replace many findings by one sentence, since they must not bury a refusal or an incomplete kernel."""
    if len(findings) <= _MOST_FINDINGS_SHOWN:
        return findings
    return [
        f"The fits made {len(findings)} findings, such as drift or dropped rows: see the folders' pages in "
        "results/quality/acquisitions/."
    ]


def _method(settings: StateSettings) -> list[str]:
    """Return the paragraphs that explain the page's table."""
    return [
        "Noise is the standard deviation of one row. The predicted error is the root mean square of the "
        "standard error of k over all angles. The worst error is half the width of the 95% band at the worst "
        "angle, and ingest.error_limit bounds it. Repair is the largest change of k by the projection onto "
        "positive semidefinite kernels.",
        "The time needed is the rows needed, times the scans of a row, times spectrometer.recovery_s "
        f"({settings.recovery_s:g} s).",
        "Each folder has a page of its own in results/quality/acquisitions/.",
    ]
