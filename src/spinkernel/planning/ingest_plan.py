"""Which acquisitions there are, measured or virtual, and the kernels and pages that they give."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spinkernel.config.fitting import FitSettings
from spinkernel.config.ingest import IngestSettings
from spinkernel.config.whole import part_of
from spinkernel.ingest.absence import measured_folders, refuse_absent_data, stored_kernels
from spinkernel.ingest.catalogue import catalogue
from spinkernel.ingest.folders import Entry
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.planning.virtual_plan import VirtualPlan
from spinkernel.study.inputs import declarable
from spinkernel.study.leftovers import Leftovers

ACQUISITION = "results/acquisitions/{acquisition}.npz"
QUALITY = "results/quality/acquisitions/{acquisition}"
KERNELS_SECTION = "results/quality/kernels.json"


class IngestPlan:
    def __init__(self, settings: IngestSettings, virtual: VirtualPlan) -> None:
        self.settings = settings
        self.fit_settings = part_of(settings, FitSettings)
        found = catalogue(settings)
        self.source = found.source
        self.notes = found.notes
        self.paper_sample = ""
        raw = [replace(entry, files=list(map(declarable, entry.files))) for entry in found.entries]
        self.raw_files = [path for entry in raw for path in entry.files]
        self.entries = {entry.name: entry for entry in raw or _virtual_entries(virtual)}
        self._pools: dict[KernelId, list[str]] = {}
        for name, entry in self.entries.items():
            for components, cycles in entry.kernels or []:
                pool = self._pools.setdefault(KernelId(self.source, components, cycles), [])
                pool.append(name)
        stored = stored_kernels()
        others = set(Path().glob(ACQUISITION.format(acquisition="*"))) - set(
            map(Path, self.acquisition_files)
        )
        earlier = [*measured_folders(others), *(folder for folders in stored.values() for folder in folders)]
        refuse_absent_data(earlier, found, settings)
        self._hold_back(stored, virtual.acquisitions.values())

    def _hold_back(self, stored: dict[KernelId, list[str]], planned: Iterable[KernelId]) -> None:
        """A folder with no schedule to read fails its job. So that nothing is made without it, it joins the
        kernels that may be its own: those that have lost a folder, and the campaign's that have none."""
        if unknown := [name for name, entry in self.entries.items() if entry.kernels is None]:
            held = {replace(kernel, source=self.source) for kernel in planned} - set(self._pools)
            for kernel, folders in stored.items():
                if set(folders) - {self.entries[name].label for name in self._pools.get(kernel, [])}:
                    held.add(replace(kernel, source=self.source))
            for kernel in held:
                self._pools.setdefault(kernel, []).extend(unknown)

    def kernels(self, components: int) -> list[KernelId]:
        """Those of the paper's figures: one for each N that has data. A kernel may be incomplete."""
        return sorted(kernel for kernel in self._pools if kernel.components == components)

    @property
    def kernel_files(self) -> list[str]:
        return [kernel.path for kernel in sorted(self._pools)]

    @property
    def acquisition_files(self) -> list[str]:
        return self._per_acquisition(ACQUISITION)

    @property
    def results(self) -> list[str]:
        """What the target `ingest` makes."""
        return [*self.acquisition_files, *self.kernel_files, *self.quality_sections]

    @property
    def summary_sections(self) -> list[str]:
        """The report's sections on all folders together."""
        return [KERNELS_SECTION]

    @property
    def acquisition_sections(self) -> list[str]:
        return self._per_acquisition(f"{QUALITY}.json")

    @property
    def quality_sections(self) -> list[str]:
        """The report's sections on the data: the state of all kernels, then each acquisition."""
        return self.summary_sections + self.acquisition_sections

    def kernel(self, wildcards: Any) -> KernelId:
        return KernelId.named(self.source, wildcards.kernel)

    def pool(self, wildcards: Any) -> list[str]:
        """The files of the acquisitions that feed a kernel."""
        return [ACQUISITION.format(acquisition=name) for name in self._pools[self.kernel(wildcards)]]

    def entry(self, wildcards: Any) -> Entry:
        return self.entries[wildcards.acquisition]

    @property
    def leftovers(self) -> list[Leftovers]:
        suffixes = ("png", "csv", "json", "html")
        pages = [path for suffix in suffixes for path in self._per_acquisition(f"{QUALITY}.{suffix}")]
        replaced = (
            [Source.VIRTUAL.folder, "results/virtual"]
            if self.source is Source.MEASURED
            else [Source.MEASURED.folder]
        )
        return [
            *(Leftovers(folder, KERNELS_SECTION) for folder in replaced),
            Leftovers(f"{self.source.folder}/*", KERNELS_SECTION, self.kernel_files),
            Leftovers("results/acquisitions/*", KERNELS_SECTION, self.acquisition_files),
            Leftovers("results/quality/acquisitions/*", KERNELS_SECTION, pages),
        ]

    def _per_acquisition(self, pattern: str) -> list[str]:
        return [pattern.format(acquisition=name) for name in self.entries]


def _virtual_entries(virtual: VirtualPlan) -> Iterator[Entry]:
    for folder, kernel in virtual.acquisitions.items():
        schedule = f"{folder}/schedule.csv"
        files = [*virtual.vendor_files(folder), schedule]
        yield Entry(folder, folder, schedule, files, [(kernel.components, int(kernel.time))], virtual=True)
