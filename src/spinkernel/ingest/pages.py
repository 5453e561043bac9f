"""The words and tables of the quality pages."""

from collections.abc import Iterable
from typing import Any

from spinkernel.ingest.acquisition import Acquisition
from spinkernel.ingest.diagnosis import Diagnosis
from spinkernel.kernels.series import FourierKernel
from spinkernel.report.sections import Exhibit, Section

_VIRTUAL = "Virtual data: the virtual spectrometer made these FIDs from a model. Nothing here was measured."
_KERNEL_FIGURES = ("rows_acquired", "rows_scheduled", "noise", "repair", "predicted_error", "worst_error")


def acquisition_table(acquisition: Acquisition, diagnoses: list[Diagnosis]) -> dict[str, list[Any]]:
    names = ["rows_scheduled", "rows_acquired", "noise", "gain_drift", "echo_height", "residual_over_noise"]
    return {"figure": names} | {
        f"N = {each.cycles} ({acquisition.source})": [getattr(each, name) for name in names]
        for each in diagnoses
    }


def acquisition_section(acquisition: Acquisition, *, figure: str, table: str) -> Section:
    first, last = acquisition.window_us
    paragraphs = [
        f"{len(acquisition.schedule):,} FIDs of {acquisition.schedule.components}-component inputs, "
        f"each projected on the common line shape from {first:.0f} to {last:.0f} µs."
    ]
    if missing := sum(rows - acquisition.rows_acquired(n) for n, rows in acquisition.rows_scheduled.items()):
        paragraphs.append(f"The run stopped {missing:,} rows before the end of its schedule.")
    paragraphs.append(
        f"Clipping: {acquisition.clipped_rows:,} FIDs reach the receiver's limit. Their flat start was "
        "skipped, at a cost in noise. Lower the receiver's gain."
        if acquisition.clipped_rows
        else "Clipping: none found."
    )
    fitted = (
        "The lower panels show a fit to this acquisition alone. One part of a larger schedule resolves only "
        "low orders and leaves a large residual; the table of kernels has the figures of the pooled fit."
    )
    return Section(
        f"Quality of {acquisition.folder} ({acquisition.source})",
        [_VIRTUAL, *paragraphs] if acquisition.source == "virtual" else paragraphs,
        [
            Exhibit(
                figure, f"FIDs (the projected stretch is shaded), drift, and rows that must agree. {fitted}"
            )
        ],
        [Exhibit(table, "Noise and differences are in units of k. Signal to noise is that of one echo.")],
    )


def kernel_table(kernels: list[FourierKernel]) -> dict[str, list[Any]]:
    rows = [
        _identity(kernel)
        | {"state": "incomplete" if kernel.incomplete else "complete"}
        | {key: kernel.settings.get(key) for key in (*_KERNEL_FIGURES, "lowest_eigenvalue")}
        | {"highest_order": kernel.settings.get("highest_orders", {}).get("q")}
        for kernel in kernels
    ]
    return _columns(rows) or {"state": ["not acquired"]}


def residual_table(kernels: list[FourierKernel]) -> dict[str, list[Any]]:
    rows = [
        _identity(kernel) | {"acquisition": folder, "residual_over_noise": ratio}
        for kernel in kernels
        for folder, ratio in kernel.settings.get("residual_over_noise", {}).items()
    ]
    return _columns(rows) or {"acquisition": ["none"]}


def kernels_section(
    kernels: list[FourierKernel], source: str, notes: list[str], *, table: str, residuals: str
) -> Section:
    paragraphs = [_VIRTUAL] if source == "virtual" else []
    paragraphs.append(
        f"{sum(not kernel.incomplete for kernel in kernels)} of {len(kernels)} kernels are complete."
    )
    for kernel in kernels:
        name = f"D = {kernel.components}, N = {kernel.settings['cycles']}"
        if kernel.incomplete:
            paragraphs.append(f"{name} is incomplete, and nothing is learnt from it: {kernel.incomplete}.")
        paragraphs += [
            f"{name}: {folder} is a copy, and is not counted." for folder in kernel.settings["copies"]
        ]
    return Section(
        f"State of the {source} kernels",
        paragraphs + notes,
        tables=[
            Exhibit(
                table,
                "Noise is that of one row. Repair is the largest change of k that making it valid took.",
            ),
            Exhibit(residuals, "Each acquisition against the pooled fit. Noise alone gives 1 or less."),
        ],
    )


def _identity(kernel: FourierKernel) -> dict[str, Any]:
    return {"source": kernel.source, "D": kernel.components, "N": kernel.settings["cycles"]}


def _columns(rows: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    listed = list(rows)
    return {
        name: [row.get(name) for row in listed] for name in {name: None for row in listed for name in row}
    }
