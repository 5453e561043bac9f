"""Which acquisitions there are, measured or virtual, and the kernels and pages that they give."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spinkernel.config.ingest import FitSettings, IngestSettings
from spinkernel.config.whole import part_of
from spinkernel.ingest.discovery.catalogue import (
    catalogue,
    measured_folders,
    refuse_absent_data,
    stored_kernels,
)
from spinkernel.ingest.discovery.folders import Entry
from spinkernel.ingest.quality.kernel_states import StateSettings
from spinkernel.jobs.file_facts import FileFacts
from spinkernel.jobs.inputs import declarable
from spinkernel.jobs.obsolete import OutputFamily
from spinkernel.jobs.receipts import RECORDS
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.planning.virtual_plan import VirtualPlan

ACQUISITION = "results/acquisitions/{acquisition}.npz"
QUALITY = "results/quality/acquisitions/{acquisition}"
STATE_FILES = {
    "table": "results/quality/kernels.csv",
    "residuals": "results/quality/residuals.csv",
    "section": "results/quality/kernels.json",
    "page": "results/quality/kernels.html",
}
SPIN_COUNTING_SECTION = "results/quality/spin_counting.json"
ENTRY_PATTERN = r"(?:[\w-]+-)?[0-9a-f]{8}"
"""A regular expression for the name of any acquisition, which ends in a digest of its path."""


class IngestPlan:
    """It raises `InputError` if measured results would lose data that are only absent."""

    def __init__(self, settings: IngestSettings, virtual: VirtualPlan) -> None:
        self._virtual = virtual
        self.fit_settings = part_of(settings, FitSettings)
        facts = FileFacts(RECORDS / "schedule_facts.json")
        self._catalogue = found = catalogue(settings, facts)
        facts.save()
        self.source, self.notes, self.paper_sample = found.source, found.notes, found.paper_sample
        self.cycle_us = virtual.campaign.sequence.cycle_us
        self.state_settings = StateSettings(self.source, self.notes, virtual.campaign.settings.recovery_s)
        raw = [replace(entry, files=list(map(declarable, entry.files))) for entry in found.entries]
        self.raw_files = [path for entry in raw for path in entry.files]
        self.entries = {entry.name: entry for entry in raw or _virtual_entries(virtual)}
        self.uses_virtual_campaign = not raw
        # The names of the entries that feed each kernel.
        self.pools: dict[KernelId, list[str]] = {}
        for name, entry in self.entries.items():
            for components, cycles in entry.kernels or []:
                kernel = KernelId(self.source, components, cycles, found.sample(entry))
                self.pools.setdefault(kernel, []).append(name)
        stored = stored_kernels()
        unlisted = set(Path().glob(ACQUISITION.format(acquisition="*"))) - set(
            map(Path, self._each(ACQUISITION))
        )
        refuse_absent_data(stored, measured_folders(unlisted), found, settings)
        self._hold_back(stored, virtual.acquisitions.values())

    def kernels(self, components: int) -> list[KernelId]:
        """Those of the paper's figures: one for each N that has data. A kernel may be incomplete."""
        return [kernel for kernel in self.all_kernels(components) if kernel.sample == self.paper_sample]

    def all_kernels(self, *components: int) -> list[KernelId]:
        """Of every sample, and by default of any number of components."""
        chosen = (kernel for kernel in self.pools if kernel.components in components or not components)
        return sorted(chosen, key=lambda kernel: (kernel.sample, kernel))

    @property
    def kernel_files(self) -> list[str]:
        return [kernel.path for kernel in self.all_kernels()]

    @property
    def summary_sections(self) -> list[str]:
        """The report's sections on all samples together."""
        return [SPIN_COUNTING_SECTION, STATE_FILES["section"]]

    @property
    def acquisition_sections(self) -> list[str]:
        return self._each(f"{QUALITY}.json")

    @property
    def quality_sections(self) -> list[str]:
        return self.summary_sections + self.acquisition_sections

    @property
    def results(self) -> list[str]:
        """An output of every job of the target `ingest`."""
        return [*self._each(ACQUISITION), *self.kernel_files, *self.quality_sections]

    def entry(self, wildcards: Any) -> Entry:
        """Return the folder that a rule's wildcard `acquisition` names."""
        return self.entries[wildcards.acquisition]

    def sample(self, wildcards: Any) -> str:
        """Return the name of that folder's sample."""
        return self._catalogue.sample(self.entry(wildcards))

    def kernel(self, wildcards: Any) -> KernelId:
        """Return the kernel that a rule's wildcards `source` and `kernel` name."""
        return KernelId.named(Source(wildcards.source), wildcards.kernel)

    def pool(self, wildcards: Any) -> list[str]:
        """Return the names of the acquisitions that feed that kernel."""
        return self.pools[self.kernel(wildcards)]

    def is_scheduled(self, kernel: KernelId) -> bool:
        """False if it is listed only because a folder with no schedule to read may feed it."""
        return any(self.entries[name].kernels for name in self.pools[kernel])

    @property
    def output_families(self) -> list[OutputFamily]:
        suffixes = ("png", "csv", "json", "html")
        pages = [path for suffix in suffixes for path in self._each(f"{QUALITY}.{suffix}")]
        return [
            *(
                OutputFamily(source.folder, rf"{source.name_pattern}\.npz", self.kernel_files)
                for source in (Source.MEASURED, Source.VIRTUAL)
            ),
            OutputFamily("results/acquisitions", rf"{ENTRY_PATTERN}\.npz", self._each(ACQUISITION)),
            OutputFamily("results/quality/acquisitions", rf"{ENTRY_PATTERN}\.({'|'.join(suffixes)})", pages),
            *self._virtual.output_families(in_use=self.uses_virtual_campaign),
        ]

    def _each(self, pattern: str) -> list[str]:
        return [pattern.format(acquisition=name) for name in self.entries]

    def _hold_back(self, stored: dict[KernelId, list[str]], planned: Collection[KernelId]) -> None:
        """A folder with no schedule to read fails its job. So that nothing is made without it, it joins the
        kernels that may be its own: those that have lost a folder, and the campaign's that have none."""
        held: dict[KernelId, list[str]] = {}
        unknown = [name for name, entry in self.entries.items() if entry.kernels is None]
        for name in unknown:
            sample = self._catalogue.sample(self.entries[name])
            for kernel in {replace(each, source=self.source, sample=sample) for each in planned} - set(
                self.pools
            ):
                held.setdefault(kernel, []).append(name)
        for kernel, folders in stored.items():
            pool = self.pools.get(kernel, [])
            if unknown and set(folders) - {self.entries[name].label for name in pool}:
                held[replace(kernel, source=self.source)] = pool + unknown
        self.pools |= held


def _virtual_entries(virtual: VirtualPlan) -> Iterator[Entry]:
    for folder, kernel in virtual.acquisitions.items():
        schedule = f"{folder}/schedule.csv"
        files = [*(f"{folder}/{name}" for name in virtual.vendor_files), schedule]
        yield Entry(folder, folder, schedule, files, [(kernel.components, int(kernel.time))], virtual=True)
