"""Which acquisitions under raw_data/ are used, and which sample each belongs to."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from spinkernel.config.ingest import IngestSettings
from spinkernel.errors import InputError
from spinkernel.ingest.discovery.folders import Entry, find_entries, is_value_table
from spinkernel.jobs.file_facts import FileFacts
from spinkernel.kernels.identity import Source
from spinkernel.schedules.schedule import scheduled_kernels

RAW_DATA = Path("raw_data")


@dataclass(frozen=True)
class Catalogue:
    """The folders under raw_data/, and those of them that the settings choose."""

    source: Source
    entries: list[Entry]
    """The folders in use, which are all of that source."""
    found: list[Entry]
    """Every folder, in use or not."""
    notes: list[str]
    """What was left out, and why."""
    samples: dict[str, str]
    """The sample of each folder in use that has a named one, by its label."""
    paper_sample: str

    def sample(self, entry: Entry) -> str:
        """Return the name of a folder's sample, which is empty if no sample claims it."""
        return self.samples.get(entry.label, "")


def catalogue(settings: IngestSettings, facts: FileFacts) -> Catalogue:
    """Search raw_data/, and apply `include`, `exclude` and `samples`.

    `facts` saves reading every schedule again. Raises `InputError` if two samples claim one folder.
    """

    def is_table(schedule: Path) -> bool:
        return schedule.exists() and facts.recall(schedule, is_value_table)

    found = find_entries(RAW_DATA, is_table) if RAW_DATA.is_symlink() or RAW_DATA.exists() else []
    named = {f"samples.{name}": patterns for name, patterns in settings.samples.items()}
    notes = [
        f"ingest.{key}: the pattern {pattern!r} matches no acquisition."
        for key, patterns in {"include": settings.include, "exclude": settings.exclude, **named}.items()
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
    notes += [f"{entry.label} has a schedule.csv, but no FIDs yet, and no column value." for entry in waiting]
    acquired = [entry for entry in chosen if entry.data_folder or entry.problem]
    measured = [entry for entry in acquired if entry.source is Source.MEASURED]
    if 0 < len(measured) < len(acquired):
        notes.append(
            f"{len(acquired) - len(measured)} folder(s) of virtual data are left out: there is measured data."
        )
    entries = [_with_kernels(entry, facts) for entry in measured or acquired]
    samples = {entry.label: name for entry in entries if (name := _sample_of(entry, settings))}
    # A stray folder with no schedule must not take the figures from a sample that has data.
    with_data = {
        samples.get(entry.label, "") for entry in [each for each in entries if each.kernels] or entries
    }
    first = next((name for name in ("", *settings.samples) if name in with_data), "")
    paper_sample = (settings.paper_sample or first) if entries else ""
    if len(with_data) > 1 and not settings.paper_sample:
        shown = f"the sample {first}" if first else "the folders of no named sample"
        notes.append(f"The paper's figures show {shown}; ingest.paper_sample chooses another.")
    source = Source.MEASURED if measured else Source.VIRTUAL
    return Catalogue(source, entries, found, notes, samples, paper_sample)


def _with_kernels(entry: Entry, facts: FileFacts) -> Entry:
    """Add the kernels that the folder's schedule names, if it can be read."""
    try:
        kernels = facts.recall(Path(entry.schedule), scheduled_kernels) if entry.schedule else None
    except (InputError, OSError):
        # The folder's job reads the schedule again, and names its fault then.
        kernels = None
    return entry if kernels is None else replace(entry, kernels=list(map(tuple, kernels)))


def _sample_of(entry: Entry, settings: IngestSettings) -> str:
    """Return the sample whose patterns match the folder, or "". Raises `InputError` if two do."""
    names = [name for name, patterns in settings.samples.items() if matches(entry.label, patterns)]
    if len(names) > 1:
        raise InputError(
            f"ingest.samples: {entry.label} matches both {names[0]} and {names[1]}; "
            "narrow their patterns, since a folder holds one sample"
        )
    return names[0] if names else ""


def idle_patterns(patterns: Iterable[str], found: list[Entry]) -> list[str]:
    """Return the patterns that match no folder. They are misspelt, or meant for data still to come."""
    return [
        pattern
        for pattern in patterns
        if pattern != "*" and not any(matches(entry.label, [pattern]) for entry in found)
    ]


def matches(folder: str, patterns: Iterable[str]) -> bool:
    """Return whether a pattern names the folder or one above it.

    It may give the name alone, the path from raw_data/, or the path from the project folder.
    """
    parts = unicodedata.normalize("NFC", folder).split("/")
    paths = ["/".join(parts[start:end]) for start in (0, 1) for end in range(start + 1, len(parts) + 1)]
    wanted = [Path(unicodedata.normalize("NFC", pattern)).as_posix() for pattern in patterns]
    names = {".", *parts[1:], *paths}
    return any(fnmatchcase(name, pattern.replace("[", "[[]")) for pattern in wanted for name in names)
