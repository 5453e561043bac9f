"""Which acquisitions under raw_data/ are used, and so whether the experiment is measured or virtual."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from spinkernel.config.ingest import IngestSettings
from spinkernel.ingest.folders import Entry, find_entries
from spinkernel.kernels.identity import Source

RAW_DATA = Path("raw_data")


@dataclass(frozen=True)
class Catalogue:
    source: Source
    entries: list[Entry]
    """The folders in use, which are all of that source."""
    found: list[Entry]
    """Every folder, in use or not."""
    notes: list[str]
    """What was left out, and why."""


def catalogue(settings: IngestSettings) -> Catalogue:
    found = find_entries(RAW_DATA) if RAW_DATA.is_symlink() or RAW_DATA.exists() else []
    notes = [
        f"ingest.{key}: the pattern {pattern!r} matches no acquisition."
        for key, patterns in (("include", settings.include), ("exclude", settings.exclude))
        for pattern in idle_patterns(patterns, found)
    ]
    chosen = [
        entry
        for entry in found
        if matches(entry.label, settings.include) and not matches(entry.label, settings.exclude)
    ]
    if len(chosen) < len(found):
        notes.append(f"ingest.include and ingest.exclude leave out {len(found) - len(chosen)} folder(s).")
    waiting = [entry for entry in chosen if not entry.data_folder and not entry.problem]
    notes += [f"{entry.label} has a schedule.csv, but no FIDs yet." for entry in waiting]
    acquired = [entry for entry in chosen if entry.data_folder or entry.problem]
    if not (measured := [entry for entry in acquired if not entry.virtual]):
        return Catalogue(Source.VIRTUAL, acquired, found, notes)
    if len(measured) < len(acquired):
        notes.append(
            f"{len(acquired) - len(measured)} folder(s) of virtual data are left out: there is measured data."
        )
    return Catalogue(Source.MEASURED, measured, found, notes)


def idle_patterns(patterns: Iterable[str], found: list[Entry]) -> list[str]:
    """Those that match no folder: misspelt, or meant for data that are still to come."""
    return [
        pattern
        for pattern in patterns
        if pattern != "*" and not any(matches(entry.label, [pattern]) for entry in found)
    ]


def matches(folder: str, patterns: Iterable[str]) -> bool:
    """A pattern may name the folder or one above it: by name, or by its path from raw_data/ or the study."""
    parts = unicodedata.normalize("NFC", folder).split("/")
    paths = ["/".join(parts[start:end]) for start in (0, 1) for end in range(start + 1, len(parts) + 1)]
    wanted = [Path(unicodedata.normalize("NFC", pattern)).as_posix() for pattern in patterns]
    names = {".", *parts[1:], *paths}
    return any(fnmatchcase(name, pattern.replace("[", "[[]")) for pattern in wanted for name in names)
