"""The spin-counting tables of all samples, and their section of the report."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spinkernel.files.spreadsheet import Columns
from spinkernel.ingest.quality.kernel_states import VIRTUAL_NOTICE
from spinkernel.ingest.quality.outcomes import KernelOutcome, SpinCount
from spinkernel.kernels.identity import Source
from spinkernel.report.sections import Exhibit, Section

_COUNT_COLUMNS = (
    "echo_height",
    "cluster_size",
    "cluster_size_error",
    "gaussian_cluster_size",
    "gaussian_cluster_size_error",
    "note",
)
_LEADING_COLUMNS = ("sample", "region", "cycles", "time_us")


@dataclass(frozen=True)
class CountRow:
    """A spin count, with the sample and the time that it belongs to."""

    sample: str
    cycles: int | None
    """None for a refused folder whose schedule cannot be read."""
    time_us: float | None
    """The duration of the forward evolution."""
    count: SpinCount
    time_is_assumed: bool = False
    """The schedules record no length of a cycle."""

    @property
    def region(self) -> str:
        """The name in `regions.csv`, or empty for the whole sample."""
        return self.count.region

    @property
    def name(self) -> str:
        """The sample and the region, as far as they have names."""
        return ", ".join(filter(None, [self.sample, self.region]))


def count_rows(
    outcomes: Sequence[KernelOutcome], cycle_us: float, unscheduled: Sequence[tuple[str, str]] = ()
) -> list[CountRow]:
    """Return a row for each sample, region and N, in that order.

    Args:
        outcomes: the fits of one component. One that was refused gives a row with its cause.
        cycle_us: the length of a cycle, where the schedules record none.
        unscheduled: the sample and the cause of each refused folder whose N are not known.
    """
    rows = []
    for outcome in outcomes:
        cycles, recorded = int(outcome.kernel.time), outcome.record.get("cycle_us")
        time_us = cycles * (recorded or cycle_us) if outcome.has_kernel else None
        counts = outcome.counts or [SpinCount(note=f"refused: {outcome.reason}")]
        is_assumed = outcome.has_kernel and not recorded
        rows += [CountRow(outcome.kernel.sample, cycles, time_us, count, is_assumed) for count in counts]
    rows += [
        CountRow(sample, None, None, SpinCount(note=f"refused: {cause}")) for sample, cause in unscheduled
    ]
    regions = list(dict.fromkeys(["", *(row.region for row in rows)]))
    return sorted(rows, key=lambda row: (row.sample, regions.index(row.region), row.cycles or 0))


def count_table(rows: Sequence[CountRow], source: Source) -> Columns:
    """Return the columns of `spin_counting.csv`."""
    return (
        {name: [getattr(row, name) for row in rows] for name in _LEADING_COLUMNS}
        | {name: [getattr(row.count, name) for row in rows] for name in _COUNT_COLUMNS}
        | {"source": [str(source)] * len(rows)}
    )


def spectrum_table(rows: Sequence[CountRow], source: Source) -> Columns:
    """Return the columns of `multiple_quantum_spectra.csv`: a line for each coherence order.

    The fit is zero at the orders that it leaves out, such as the odd ones of a double-quantum sequence.
    """
    lines: list[tuple[Any, ...]] = []
    for row in rows:
        count, leading = row.count, [getattr(row, name) for name in _LEADING_COLUMNS]
        fitted = dict(
            zip(count.orders, zip(count.intensities, count.intensity_errors, strict=True), strict=True)
        )
        plain = dict(zip(count.plain_orders, count.plain_intensities, strict=True))
        absent = (0.0, 0.0) if fitted else (None, None)
        lines += [
            (*leading, order, *fitted.get(order, absent), plain.get(order), str(source))
            for order in sorted({*fitted, *plain})
        ]
    names = (*_LEADING_COLUMNS, "order", "intensity", "intensity_error", "plain_intensity", "source")
    return {name: [line[index] for line in lines] for index, name in enumerate(names)}


def growth_curves(rows: Sequence[CountRow]) -> Mapping[tuple[str, str], list[CountRow]]:
    """Return the rows that have a time, by sample and region."""
    curves: dict[tuple[str, str], list[CountRow]] = {}
    for row in rows:
        if row.time_us is not None:
            curves.setdefault((row.sample, row.region), []).append(row)
    return curves


def spin_counting_section(
    rows: Sequence[CountRow], source: Source, *, figure: str, table: str, spectra: str
) -> Section:
    """Return the text that goes with the figure and the two tables at these paths."""
    title = f"Spin counting ({source})"
    paragraphs = [VIRTUAL_NOTICE] if source is Source.VIRTUAL else []
    if not rows:
        return Section(title, [*paragraphs, "There is no acquisition of one component yet."])
    counted = [row for row in rows if row.count.cluster_size is not None]
    paragraphs += [
        f"{f'In {last.name}, the' if last.name else 'The'} cluster size is {_size_with_error(last.count)} "
        f"spins after {last.time_us:,.0f} µs (N = {last.cycles})."
        for *_, last in growth_curves(counted).values()
    ]
    if missing := len(rows) - len(counted):
        paragraphs.append(
            f"There is no cluster size in {missing} of the {len(rows)} rows. The table says why."
        )
    if assumed := [
        row.time_us / row.cycles for row in rows if row.time_is_assumed and row.time_us and row.cycles
    ]:
        paragraphs.append(
            f"Where a schedule does not give the length of a cycle, it is taken to be {assumed[0]:g} µs, "
            "as in the section spectrometer of the config."
        )
    caption = (
        "a: The cluster size against time, as the second moment (filled symbols) and from a Gaussian fit "
        "(open). b: The echo's height. c: The last spectrum that has a cluster size, as fitted (line) "
        "and by a plain Fourier transform (crosses)."
    )
    return Section(
        title,
        paragraphs,
        [Exhibit(figure, caption)],
        [Exhibit(table, "Errors are one standard error. The echo's height needs reference rows.")],
        details=[
            "The cluster size is K = 2 Σ m² Iₘ / Σ Iₘ, where Iₘ is the intensity of coherence order m. The "
            "Gaussian cluster size is the K of a fit of Iₘ ∝ exp(−m²/K). They agree if the spectrum "
            "is Gaussian.",
            "The time is that of the forward evolution, and the echo's height is relative to a plain FID.",
            f"All the spectra are in {spectra}.",
        ],
    )


def _size_with_error(count: SpinCount) -> str:
    """Format both to the place of the error's second digit."""
    places = max(0, 1 - math.floor(math.log10(count.cluster_size_error or 1)))
    return f"{count.cluster_size:.{places}f} ± {count.cluster_size_error:.{places}f}"
