"""The kernels' page: what is complete, what is refused, and how much more time the rest needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import FourierKernel
from spinkernel.report.page import write_page
from spinkernel.report.sections import Exhibit, Section, save_section

VIRTUAL_NOTICE = (
    "Virtual data: the virtual spectrometer made these FIDs from a model. Nothing here was measured."
)
_MOST_FINDINGS_SHOWN = 3
_FIGURES = ("worst_error", "predicted_error", "noise", "repair", "lowest_eigenvalue")


@dataclass(frozen=True)
class StateSettings:
    source: Source
    notes: list[str]
    """On the folders that were left out."""
    recovery_s: float
    """The wait before each scan, which is nearly all of the spectrometer's time."""


def write_kernel_states(
    kernels: Mapping[KernelId, FourierKernel | str],
    settings: StateSettings,
    files: Mapping[str, str],
    refusals: Sequence[str] = (),
) -> None:
    """Write the `table`, `residuals`, `section` and `page` of `files`.

    After a failed run, a kernel that was not made is given as the words for its state, and `refusals` has
    the causes.
    """
    made = {name: kernel for name, kernel in kernels.items() if not isinstance(kernel, str)}
    states = [_identity(name) | _state(kernel, settings) for name, kernel in kernels.items()]
    residuals = [
        _identity(name) | {"acquisition": folder, "residual_over_noise": ratio}
        for name, kernel in made.items()
        for folder, ratio in kernel.settings.get("residual_over_noise", {}).items()
    ]
    write_table(files["table"], columns_of(states) or {"state": ["not acquired"]})
    write_table(files["residuals"], columns_of(residuals) or {"acquisition": ["none"]})

    virtual = settings.source is Source.VIRTUAL
    complete = sum(not kernel.incomplete for kernel in made.values())
    paragraphs = [VIRTUAL_NOTICE] if virtual else []
    paragraphs.append(f"{complete} of {len(kernels)} kernels are complete.")
    if hours := sum(state.get("hours_needed") or 0 for state in states):
        paragraphs.append(f"Those that only lack rows need about {duration(hours)} more on the spectrometer.")
    if refusals:
        paragraphs.append(
            "The run failed. A kernel that was refused, held back or not reached keeps its file from the "
            "last good run, if there was one, and so does all that depends on it."
        )
    shortfalls = [_shortfall(name, kernel, settings) for name, kernel in made.items() if kernel.incomplete]
    findings = named_findings({name.name: _findings(kernel) for name, kernel in made.items()})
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
        attention=[*refusals, *shortfalls, *([] if virtual else _in_brief(findings))],
        details=[*findings, *_method(settings)],
    )
    save_section(files["section"], section)
    write_page(files["page"], section.title, [section])


def named_findings(found: Mapping[str, Sequence[str]]) -> list[str]:
    """Each finding once, after the names of the kernels that have it, unless all of them do."""
    holders: dict[str, list[str]] = {}
    for name, texts in found.items():
        for text in dict.fromkeys(texts):
            holders.setdefault(text, []).append(name)
    return [
        text if len(names) == len(found) else f"{', '.join(names)}: {text}" for text, names in holders.items()
    ]


def duration(hours: float) -> str:
    return f"{hours:,.1f} hours" if hours >= 1.5 else f"{max(1, round(60 * hours))} min"


def _identity(kernel: KernelId) -> dict[str, Any]:
    return {"source": kernel.source, "sample": kernel.sample, "D": kernel.components, "N": kernel.time}


def _state(kernel: FourierKernel | str, settings: StateSettings) -> dict[str, Any]:
    if isinstance(kernel, str):
        return {"state": kernel}
    record = kernel.settings
    return {
        "state": "incomplete" if kernel.incomplete else "complete",
        "rows_acquired": record["rows_acquired"],
        "rows_scheduled": record["rows_scheduled"],
        "rows_needed": record.get("rows_needed"),
        "hours_needed": _hours_needed(kernel, settings),
        **{key: record.get(key) for key in _FIGURES},
        "highest_order": (record.get("highest_orders") or {}).get("q"),
    }


def _hours_needed(kernel: FourierKernel, settings: StateSettings) -> float | None:
    """None where more rows would not help."""
    rows = kernel.settings.get("rows_needed")
    return None if rows is None else rows * kernel.settings["scans"] * settings.recovery_s / 3600


def _shortfall(name: KernelId, kernel: FourierKernel, settings: StateSettings) -> str:
    title = f"{name.sample}{', ' if name.sample else ''}D = {name.components}, {name.label}"
    sentence = f"{title} is incomplete, and nothing is learnt from it: {kernel.incomplete.rstrip('.')}."
    if hours := _hours_needed(kernel, settings):
        sentence += f" It needs about {duration(hours)} more on the spectrometer."
    return sentence


def _findings(kernel: FourierKernel) -> list[str]:
    copies = [f"{folder} is a copy, and is not counted." for folder in kernel.settings["copies"]]
    return [*kernel.settings.get("findings", []), *copies]


def _in_brief(findings: list[str]) -> list[str]:
    """A campaign has several for each folder, which must not bury a refusal or an incomplete kernel."""
    if len(findings) <= _MOST_FINDINGS_SHOWN:
        return findings
    return [
        f"The fits made {len(findings)} findings, such as drift or dropped rows: see the folders' pages in "
        "results/quality/acquisitions/."
    ]


def _method(settings: StateSettings) -> list[str]:
    return [
        "Noise is the standard deviation of one row. The predicted error is the root mean square of the "
        "standard error of k over all angles. The worst error is half the width of the 95% band at the worst "
        "angle, and ingest.error_limit bounds it. Repair is the largest change of k that making it a valid "
        "kernel took.",
        "The time needed is the rows needed, times the scans of a row, times spectrometer.recovery_s "
        f"({settings.recovery_s:g} s).",
        "Each folder has a page of its own in results/quality/acquisitions/.",
    ]
