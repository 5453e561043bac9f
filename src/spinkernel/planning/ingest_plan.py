"""Which acquisitions there are, and the kernels and pages that they give."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spinkernel.config.ingest import FitSettings, IngestSettings
from spinkernel.config.whole import part_of
from spinkernel.ingest.discovery.absent_data import measured_folders, refuse_absent_data, stored_kernels
from spinkernel.ingest.discovery.catalogue import catalogue
from spinkernel.ingest.discovery.folders import Entry
from spinkernel.ingest.quality.kernel_states import StateSettings
from spinkernel.jobs.file_facts import FileFacts
from spinkernel.jobs.inputs import declarable
from spinkernel.jobs.obsolete import OutputFamily
from spinkernel.jobs.receipts import RECORDS
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.paper.published import SWEEPS_TABLE
from spinkernel.planning.virtual_plan import VirtualPlan

ENTRY_PATTERN = r"(?:[\w-]+-)?[0-9a-f]{8}"
"""A regular expression for the name of any acquisition, which ends in a digest of its path."""
_PUBLISHED = Entry(
    "published/adamantane",
    schedule=str(SWEEPS_TABLE),
    files=[str(SWEEPS_TABLE)],
    source=Source.PUBLISHED,
    is_table=True,
)


class IngestPlan:
    """The acquisitions of the user or, without any, those of the virtual spectrometer.

    The published sweeps go through the same rules, but only when something asks for their kernels. They are
    in none of this plan's lists, and keep the default settings. Raises `InputError` if measured results would
    lose data that are only absent.
    """

    def __init__(self, settings: IngestSettings, virtual: VirtualPlan) -> None:
        """Find the acquisitions, and work out which kernels each one feeds."""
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
        self.virtual_entries = {entry.name: entry for entry in _virtual_entries(virtual)}
        self.entries = {entry.name: entry for entry in raw} or self.virtual_entries
        self.uses_virtual_campaign = not raw
        self.unscheduled = {
            name: found.sample(entry) for name, entry in self.entries.items() if not entry.kernels
        }
        """The sample of each folder that names no kernel, by the folder's name. All of these are refused."""
        self.pools: dict[KernelId, list[str]] = {}
        """The names of the folders that feed each kernel."""
        for name, entry in self.entries.items():
            for components, cycles in entry.kernels or []:
                kernel = KernelId(self.source, components, cycles, found.sample(entry))
                self.pools.setdefault(kernel, []).append(name)
        stored = stored_kernels()
        unlisted = [
            path for path in Path("results/acquisitions").glob("*.npz") if path.stem not in self.entries
        ]
        refuse_absent_data(stored, measured_folders(unlisted), found, settings)
        self._listed = {*self.pools, *(replace(kernel, source=self.source) for kernel in stored)}
        self._hold_back(stored, virtual.acquisitions.values())

    def kernels(self, components: int) -> list[KernelId]:
        """Return the kernels of the paper's figures: one for each N that has data, complete or not."""
        return [kernel for kernel in self.all_kernels(components) if kernel.sample == self.paper_sample]

    def all_kernels(self, *components: int) -> list[KernelId]:
        """Return the kernels of every sample, by default with any number of components."""
        chosen = (kernel for kernel in self.pools if kernel.components in components or not components)
        return sorted(chosen, key=lambda kernel: (kernel.sample, kernel))

    def listed(self, *components: int) -> list[str]:
        """Return the names of the kernels that a schedule names, or that an earlier run made."""
        return [kernel.name for kernel in self.all_kernels(*components) if kernel in self._listed]

    @property
    def summary_sections(self) -> list[str]:
        """The report's sections on all samples together."""
        return ["results/quality/spin_counting.json", "results/quality/kernels.json"]

    @property
    def acquisition_sections(self) -> list[str]:
        """The report's section on each folder."""
        return [f"results/quality/acquisitions/{name}.json" for name in self.entries]

    @property
    def results(self) -> list[str]:
        """The files of the target `ingest`."""
        kernels = [kernel.path for kernel in self.all_kernels() if kernel in self._listed]
        checked = f"{RECORDS}/acquisitions.checked"
        return [*kernels, *self.summary_sections, *self.acquisition_sections, checked]

    def entry(self, wildcards: Any) -> Entry:
        """Return the folder that a rule's wildcard `acquisition` names."""
        return _PUBLISHED if wildcards.acquisition == _PUBLISHED.name else self.entries[wildcards.acquisition]

    def entry_settings(self, wildcards: Any) -> FitSettings:
        """Return the settings for that folder."""
        return self._settings(self.entry(wildcards).source)

    def sample(self, wildcards: Any) -> str:
        """Return the name of that folder's sample."""
        return self._catalogue.sample(self.entry(wildcards))

    def kernel(self, wildcards: Any) -> KernelId:
        """Return the kernel that a rule's wildcards `source` and `kernel` name."""
        return KernelId.named(Source(wildcards.source), wildcards.kernel)

    def kernel_settings(self, wildcards: Any) -> FitSettings:
        """Return the settings for that kernel."""
        return self._settings(Source(wildcards.source))

    def pool(self, wildcards: Any) -> list[str]:
        """Return the names of the acquisitions that feed that kernel."""
        kernel = self.kernel(wildcards)
        return [_PUBLISHED.name] if kernel.source is Source.PUBLISHED else self.pools[kernel]

    @property
    def output_families(self) -> list[OutputFamily]:
        """The outputs of this stage's rules, of which those of other folders and kernels are obsolete."""
        names, kernels = [*self.entries, _PUBLISHED.name], [kernel.name for kernel in self.pools]
        families = [
            _family("results/acquisitions", ENTRY_PATTERN, names, ["npz"]),
            _family("results/acquisitions/fits", ENTRY_PATTERN, names, ["npz"]),
            _family("results/quality/acquisitions", ENTRY_PATTERN, names, ["png", "csv", "json", "html"]),
        ]
        for source in (Source.MEASURED, Source.VIRTUAL):
            current = kernels if source is self.source else []
            families.append(_family(source.folder, source.name_pattern, current, ["npz"]))
            families.append(_family(f"results/pools/{source}", source.name_pattern, current, ["npz", "json"]))
        return [*families, *self._virtual.output_families(in_use=self.uses_virtual_campaign)]

    def _settings(self, source: Source) -> FitSettings:
        return FitSettings() if source is Source.PUBLISHED else self.fit_settings

    def _hold_back(self, stored: dict[KernelId, list[str]], planned: Collection[KernelId]) -> None:
        """Add each folder whose schedule cannot be read to the kernels that may be its own.

        Nothing is then made without it. Those kernels are the stored ones that have lost a folder, and the
        campaign's that have none.
        """
        held: dict[KernelId, list[str]] = {}
        for name, sample in self.unscheduled.items():
            for kernel in {replace(each, source=self.source, sample=sample) for each in planned} - set(
                self.pools
            ):
                held.setdefault(kernel, []).append(name)
        for kernel, folders in stored.items():
            pool = self.pools.get(kernel, [])
            suspects = [
                name
                for name, sample in self.unscheduled.items()
                if sample == kernel.sample or self.entries[name].label in folders
            ]
            if suspects and set(folders) - {self.entries[name].label for name in pool}:
                held[replace(kernel, source=self.source)] = pool + suspects
        self.pools |= held


def _family(folder: str, pattern: str, names: Iterable[str], suffixes: list[str]) -> OutputFamily:
    """Return the files in a folder whose stem matches the pattern, with those of these names as current."""
    current = [f"{folder}/{name}.{suffix}" for name in names for suffix in suffixes]
    return OutputFamily(folder, rf"{pattern}\.({'|'.join(suffixes)})", current)


def _virtual_entries(virtual: VirtualPlan) -> Iterator[Entry]:
    """Describe each folder that the virtual spectrometer will write, as a measured one is described."""
    for folder, kernel in virtual.acquisitions.items():
        schedule = f"{folder}/schedule.csv"
        files = [*(f"{folder}/{name}" for name in virtual.vendor_files), schedule]
        yield Entry(folder, folder, schedule, files, [(kernel.components, int(kernel.time))], Source.VIRTUAL)
