"""Which acquisitions under raw_data/ are used, and whether data that gave earlier results are absent."""

import json
import os
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from spinkernel.config.ingest import IngestSettings
from spinkernel.errors import InputError
from spinkernel.ingest.discovery.folders import Entry, find_entries, labelled_path
from spinkernel.jobs.file_facts import FileFacts
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.schedules.schedule import scheduled_kernels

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
    samples: dict[str, str]
    """The sample of each folder in use that has a named one, by its label."""
    paper_sample: str

    def sample(self, entry: Entry) -> str:
        return self.samples.get(entry.label, "")


def catalogue(settings: IngestSettings, facts: FileFacts) -> Catalogue:
    """Raises `InputError` if two samples claim one folder. `facts` saves reading every schedule again."""
    found = find_entries(RAW_DATA) if RAW_DATA.is_symlink() or RAW_DATA.exists() else []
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
    notes += [f"{entry.label} has a schedule.csv, but no FIDs yet." for entry in waiting]
    acquired = [entry for entry in chosen if entry.data_folder or entry.problem]
    measured = [entry for entry in acquired if not entry.virtual]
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
    try:
        kernels = facts.recall(Path(entry.schedule), scheduled_kernels) if entry.schedule else None
    except (InputError, OSError):
        # The folder's job reads the schedule again, and names its fault then.
        kernels = None
    return entry if kernels is None else replace(entry, kernels=list(map(tuple, kernels)))


def _sample_of(entry: Entry, settings: IngestSettings) -> str:
    names = [name for name, patterns in settings.samples.items() if matches(entry.label, patterns)]
    if len(names) > 1:
        raise InputError(
            f"ingest.samples: {entry.label} matches both {names[0]} and {names[1]}; "
            "narrow their patterns, since a folder holds one sample"
        )
    return names[0] if names else ""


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


def stored_kernels() -> dict[KernelId, list[str]]:
    """The measured kernels under results/, each with the folders that it was made from."""
    folder, stored = Path(Source.MEASURED.folder), {}
    for path in folder.rglob("D[12]_N*.npz"):
        if path.stem.partition("_N")[2].isdecimal():
            kernel = KernelId.named(Source.MEASURED, path.relative_to(folder).with_suffix("").as_posix())
            record = _description(path).get("settings", {})
            stored[kernel] = [*record.get("acquisitions", []), *record.get("copies", [])]
    return stored


def measured_folders(acquisition_files: Iterable[Path]) -> list[str]:
    """The folders of measured data that these files were made from."""
    descriptions = map(_description, acquisition_files)
    return [each["folder"] for each in descriptions if each.get("source") == Source.MEASURED]


def refuse_absent_data(
    kernels: dict[KernelId, list[str]], other_folders: Iterable[str], now: Catalogue, settings: IngestSettings
) -> None:
    """Raise `InputError` if a folder that gave measured results has dropped out by what may be an accident.

    It is no accident if `exclude` names it, or if it has gone from among other acquisitions that remain.
    `kernels` are the stored ones, and `other_folders` have results too.
    """
    earlier = {*other_folders, *(folder for folders in kernels.values() for folder in folders)}
    in_use = {entry.label for entry in now.entries if entry.data_folder and not entry.virtual}
    lost = sorted(folder for folder in earlier - in_use if not matches(folder, settings.exclude))
    causes = [cause for folder in lost if (cause := _accident(folder, now, settings))]
    if lost and not causes and now.source is Source.VIRTUAL:
        causes = [f"{lost[0]} gave measured results, and now no measured folder is in use"]
    for kernel, folders in kernels.items():
        strayed = any(now.samples.get(folder) != kernel.sample for folder in in_use.intersection(folders))
        if strayed and (idle := idle_patterns(settings.samples.get(kernel.sample, ()), now.found)):
            causes.append(_misspelt(f"samples.{kernel.sample}", idle[0]))
    if causes:
        advice = (
            "Nothing was changed. Bring the data back, or mend the setting. To do without a folder, add it "
            'to ingest.exclude. To go back to virtual data, set ingest.exclude to ["*"]. '
            "The next run then deletes the results that came from those folders."
        )
        heading = "results/ holds measured results whose data are absent:"
        raise InputError("\n  ".join([heading, *dict.fromkeys(causes)]) + f"\n{advice}")


def _accident(folder: str, now: Catalogue, settings: IngestSettings) -> str:
    """Why the folder seems to be missing by accident. Empty if it does not."""
    path = labelled_path(folder)
    nearest = next((place for place in (path, *path.parents[:-1]) if os.path.lexists(place)), None)
    if nearest is None:
        return f"{RAW_DATA} is missing"
    if not nearest.exists():
        return f"{nearest} is a link that leads nowhere; is its disk mounted?"
    if not os.access(nearest, os.R_OK | os.X_OK):
        return f"{nearest} cannot be read"
    if not any(Path(entry.data_folder).is_relative_to(nearest) for entry in now.found if entry.data_folder):
        return f"{nearest} holds no FIDs any more; is it an empty mount point? If you emptied it, remove it"
    if not matches(folder, settings.include) and (idle := idle_patterns(settings.include, now.found)):
        return _misspelt("include", idle[0])
    return ""


def _misspelt(key: str, pattern: str) -> str:
    return f"ingest.{key}: the pattern {pattern!r} matches no acquisition; is it misspelt?"


def _description(path: Path) -> dict[str, Any]:
    """Without reading the arrays. A damaged file has nothing to protect."""
    try:
        with path.open("rb") as file:
            return json.loads(str(np.lib.npyio.NpzFile(file)["description"]))
    except (BadZipFile, EOFError, KeyError, OSError, ValueError):
        return {}
