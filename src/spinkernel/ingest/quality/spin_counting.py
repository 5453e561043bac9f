"""Spin counting: the cluster size, echo height and multiple-quantum spectrum of each complete 1-D kernel."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from spinkernel.ingest.quality.kernel_states import VIRTUAL_NOTICE
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import FourierKernel
from spinkernel.report.sections import Exhibit, Section

_COUNT_COLUMNS = (
    "sample",
    "cycles",
    "time_us",
    "echo_height",
    "cluster_size",
    "cluster_size_error",
    "source",
)
_SPECTRUM_COLUMNS = ("sample", "cycles", "time_us", "order", "intensity", "intensity_error", "source")


@dataclass(frozen=True)
class SpinCount:
    """Of one sample after one number of cycles."""

    source: Source
    sample: str
    cycles: int
    time_us: float
    """Of the forward evolution alone."""
    time_is_assumed: bool
    """The schedules record no sequence, so the length of a cycle is the config's."""
    echo_height: float | None
    """Relative to the reference FID, where there is one."""
    cluster_size: float
    cluster_size_error: float
    intensities: list[float]
    """I_m for m = 0, 2, 4, …, as fitted. They sum to 1 over m of both signs."""
    intensity_errors: list[float]

    @property
    def orders(self) -> range:
        return range(0, 2 * len(self.intensities), 2)


def spin_counts(kernels: Mapping[KernelId, FourierKernel], cycle_us: float) -> list[SpinCount]:
    """Those of the complete kernels, sample by sample. `cycle_us` serves where a kernel records none."""
    return [
        SpinCount(
            name.source,
            name.sample,
            int(name.time),
            name.time * (kernel.settings.get("cycle_us") or cycle_us),
            not kernel.settings.get("cycle_us"),
            kernel.settings["echo_height"],
            kernel.settings["cluster_size"],
            kernel.settings["cluster_size_error"],
            kernel.settings["intensities"],
            kernel.settings["intensity_errors"],
        )
        for name, kernel in sorted(kernels.items(), key=lambda item: (item[0].sample, item[0].time))
        if not kernel.incomplete
    ]


def count_table(counts: list[SpinCount]) -> dict[str, list[Any]]:
    return {name: [getattr(count, name) for count in counts] for name in _COUNT_COLUMNS}


def spectrum_table(counts: list[SpinCount]) -> dict[str, list[Any]]:
    rows = [
        (count.sample, count.cycles, count.time_us, *line, count.source)
        for count in counts
        for line in zip(count.orders, count.intensities, count.intensity_errors, strict=True)
    ]
    return {name: [row[index] for row in rows] for index, name in enumerate(_SPECTRUM_COLUMNS)}


def spin_counting_section(
    counts: list[SpinCount], source: Source, *, figure: str, table: str, spectra: str
) -> Section:
    title = f"Spin counting ({source})"
    paragraphs = [VIRTUAL_NOTICE] if source is Source.VIRTUAL else []
    if not counts:
        return Section(title, [*paragraphs, "No kernel of one component is complete yet."])
    paragraphs += [
        f"{f'In {last.sample}, the' if last.sample else 'The'} cluster size is {_size_with_error(last)} "
        f"spins after {last.time_us:,.0f} µs (N = {last.cycles})."
        for last in longest(counts)
    ]
    if assumed := [count for count in counts if count.time_is_assumed]:
        paragraphs.append(
            f"Where a schedule records no sequence, a cycle is taken to last "
            f"{assumed[0].time_us / assumed[0].cycles:g} µs, as the section spectrometer of the config says."
        )
    return Section(
        title,
        paragraphs,
        [Exhibit(figure, "Cluster size and echo height against time, and each sample's last spectrum.")],
        [Exhibit(table, "Errors are one standard error. The echo's height needs reference rows.")],
        details=[
            "The cluster size is K = 2 Σ m² Iₘ / Σ Iₘ, where Iₘ is the intensity of coherence order m. "
            "This is the K of a Gaussian spectrum, Iₘ ∝ exp(−m²/K). It comes from the fit before any repair.",
            "The time is that of the forward evolution, and the echo's height is relative to a plain FID.",
            f"All the spectra are in {spectra}.",
        ],
    )


def longest(counts: list[SpinCount]) -> list[SpinCount]:
    """Each sample's count with the most cycles."""
    return list({count.sample: count for count in counts}.values())


def _size_with_error(count: SpinCount) -> str:
    """Both to the place of the error's second digit."""
    places = max(0, 1 - math.floor(math.log10(count.cluster_size_error or 1)))
    return f"{count.cluster_size:.{places}f} ± {count.cluster_size_error:.{places}f}"
