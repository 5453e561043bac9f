"""Which kernel is meant: its source, sample, components and evolution time, and so its name and its file."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Self


class Source(StrEnum):
    """Where a kernel comes from. Files and tables hold the lower-case word."""

    SIMULATED = "simulated"
    MEASURED = "measured"
    """The user's own acquisitions, under `raw_data/`."""
    VIRTUAL = "virtual"
    """The virtual spectrometer, which stands in for the experiment."""
    PUBLISHED = "published"
    """Another laboratory's published measurement, which comes with the library."""

    @property
    def is_experimental(self) -> bool:
        """Whether its kernels are fitted to an experiment, real or virtual, and so are indexed by N."""
        return self is not Source.SIMULATED

    @property
    def description(self) -> str:
        """The source in words, for titles and captions."""
        return {
            Source.SIMULATED: "simulation",
            Source.MEASURED: "experiment",
            Source.VIRTUAL: "virtual spectrometer",
            Source.PUBLISHED: "another laboratory's measurement",
        }[self]

    @property
    def time_symbol(self) -> str:
        """The symbol of the evolution time in figures and text."""
        return "N" if self.is_experimental else "τ"

    @property
    def time_key(self) -> str:
        """The time's symbol in the names of files and columns."""
        return "N" if self.is_experimental else "tau"

    @property
    def folder(self) -> str:
        """The folder of its kernel files, relative to the project folder."""
        return f"results/kernels/{self}"

    @property
    def name_pattern(self) -> str:
        """A regular expression for the `name` of any of its kernels."""
        return r"(?:[^/]+/)?D[12]_N\d+" if self.is_experimental else r"D[12]_tau[\d.e+-]+"


@dataclass(frozen=True, order=True)
class KernelId:
    """The identity of one kernel, from which its name, file and label follow."""

    source: Source
    components: int
    """The number of angles in an input, D."""
    time: float
    """The evolution time: τ in the simulation, and the whole number of cycles N in the experiment."""
    sample: str = ""
    """Its name in `ingest.samples`. Empty for the folders of no named sample."""

    def __post_init__(self) -> None:
        # One kernel has one name, whether its time was typed as 1 or as 1.0.
        object.__setattr__(self, "time", int(self.time) if self.source.is_experimental else float(self.time))

    @classmethod
    def named(cls, source: Source, name: str) -> Self:
        """Parse a `name`, such as `D1_N3`, into the identity of a kernel of this source."""
        if not (parts := re.fullmatch(rf"(?:(.+)/)?D(\d+)_{source.time_key}(.+)", name)):
            raise ValueError(f"{name!r} is not the name of a {source} kernel")
        return cls(source, int(parts[2]), float(parts[3]), parts[1] or "")

    @property
    def time_name(self) -> str:
        """The evolution time as it is written in names, such as `N3` or `tau0.02`."""
        return f"{self.source.time_key}{self.time}"

    @property
    def name(self) -> str:
        """The path below the source's folder, without suffix: `D1_tau0.02`, `D2_N3` or `glycine/D1_N3`."""
        return f"{self.sample}{'/' if self.sample else ''}D{self.components}_{self.time_name}"

    @property
    def path(self) -> str:
        """Its kernel file, relative to the project folder."""
        return f"{self.source.folder}/{self.name}.npz"

    @property
    def label(self) -> str:
        """The text for panels and legends, such as `N = 3, virtual`.

        It marks virtual data and another laboratory's data, so every figure must use it.
        """
        mark = {Source.VIRTUAL: ", virtual", Source.PUBLISHED: ", other lab"}.get(self.source, "")
        return f"{self.source.time_symbol} = {self.time:g}{mark}"
