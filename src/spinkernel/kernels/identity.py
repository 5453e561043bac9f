"""Which kernel is meant: its source, sample, components and evolution time, and so its name and its file."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Self


class Source(StrEnum):
    """Where a kernel comes from. Files and tables hold the lower-case word."""

    SIMULATED = "simulated"
    MEASURED = "measured"
    VIRTUAL = "virtual"
    """The virtual spectrometer, which stands in for the experiment."""

    @property
    def is_experimental(self) -> bool:
        """Whether its kernels are fitted to FIDs, real or virtual."""
        return self is not Source.SIMULATED

    @property
    def time_symbol(self) -> str:
        return "N" if self.is_experimental else "τ"

    @property
    def time_key(self) -> str:
        """The time's symbol in the names of files and columns."""
        return "N" if self.is_experimental else "tau"

    @property
    def folder(self) -> str:
        return f"results/kernels/{self}"

    @property
    def name_pattern(self) -> str:
        """A regular expression for the `name` of any of its kernels."""
        return r"(?:[^/]+/)?D[12]_N\d+" if self.is_experimental else r"D[12]_tau[\d.e+-]+"


@dataclass(frozen=True, order=True)
class KernelId:
    source: Source
    components: int
    time: float
    """The evolution time: τ in the simulation, and the whole number of cycles N in the experiment."""
    sample: str = ""
    """Its name in `ingest.samples`. Empty for the folders of no named sample."""

    def __post_init__(self) -> None:
        # One kernel has one name, whether its time was typed as 1 or as 1.0.
        object.__setattr__(self, "time", int(self.time) if self.source.is_experimental else float(self.time))

    @classmethod
    def named(cls, source: Source, name: str) -> Self:
        """The kernel of this source that has this `name`."""
        if not (parts := re.fullmatch(rf"(?:(.+)/)?D(\d+)_{source.time_key}(.+)", name)):
            raise ValueError(f"{name!r} is not the name of a {source} kernel")
        return cls(source, int(parts[2]), float(parts[3]), parts[1] or "")

    @property
    def time_name(self) -> str:
        """Such as `N3` or `tau0.02`."""
        return f"{self.source.time_key}{self.time}"

    @property
    def name(self) -> str:
        """Such as `D1_tau0.02`, `D2_N3` or `glycine/D1_N3`."""
        return f"{self.sample}{'/' if self.sample else ''}D{self.components}_{self.time_name}"

    @property
    def path(self) -> str:
        return f"{self.source.folder}/{self.name}.npz"

    @property
    def label(self) -> str:
        """For readers. It marks virtual data, so every panel and legend must use it."""
        mark = ", virtual" if self.source is Source.VIRTUAL else ""
        return f"{self.source.time_symbol} = {self.time:g}{mark}"
