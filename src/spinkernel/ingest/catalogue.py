"""The acquisitions under raw_data/. This runs as the workflow is parsed, so a bad folder raises nothing."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from spinkernel.errors import InputError
from spinkernel.schedules.files import scheduled_kernels
from spinkernel.vendors.locating import DataSet, data_sets

# Spectra that the vendors' programs keep beside raw data, and what archivers and file servers leave.
_IGNORED_FOLDERS = {"pdata", "datdir", "__macosx", "@eadir", "lost+found"}


@dataclass(frozen=True)
class Entry:
    folder: str
    data_folder: str = ""
    schedule: str = ""
    files: list[str] = field(default_factory=list)
    kernels: list[tuple[int, int]] = field(default_factory=list)
    """The components and cycles of each kernel that it feeds."""
    virtual: bool = False
    problem: str = ""
    """What is wrong with the folder, for its job to fail with."""

    @property
    def label(self) -> str:
        """The folder as text. Its name may be in another encoding, as archives from Windows leave it."""
        return os.fsencode(self.folder).decode(errors="backslashreplace")

    @property
    def name(self) -> str:
        """Safe in a path and a wildcard, and the same whichever other folders there are."""
        plain = (
            unicodedata.normalize("NFKD", self.folder.partition("/")[2]).encode("ascii", "ignore").decode()
        )
        digest = hashlib.sha256(os.fsencode(self.folder)).hexdigest()[:8]
        return "-".join([*re.findall(r"\w+", plain[-60:]), digest])


@dataclass(frozen=True)
class Catalogue:
    source: str
    """Either "measured" or "virtual"."""
    entries: list[Entry]
    """Those of that source."""
    notes: list[str]
    """What was left out, and why."""


def catalogue(root: Path, *, include: list[str], exclude: list[str]) -> Catalogue:
    found = list(_entries(root, ())) if root.is_symlink() or root.exists() else []
    notes = [
        f"ingest.{key}: the pattern {pattern!r} matches no acquisition."
        for key, patterns in (("include", include), ("exclude", exclude))
        for pattern in patterns
        if pattern != "*" and not any(_matches(entry, root, [pattern]) for entry in found)
    ]
    chosen = [
        entry for entry in found if _matches(entry, root, include) and not _matches(entry, root, exclude)
    ]
    if len(chosen) < len(found):
        notes.append(f"ingest.include and ingest.exclude leave out {len(found) - len(chosen)} folder(s).")
    waiting = [entry for entry in chosen if not entry.data_folder and not entry.problem]
    notes += [f"{entry.label} has a schedule.csv, but no FIDs yet." for entry in waiting]
    acquired = [entry for entry in chosen if entry.data_folder or entry.problem]
    if not (measured := [entry for entry in acquired if not entry.virtual]):
        return Catalogue("virtual", acquired, notes)
    if len(measured) < len(acquired):
        notes.append(
            f"{len(acquired) - len(measured)} folder(s) of virtual data are left out: there is measured data."
        )
    return Catalogue("measured", measured, notes)


def _matches(entry: Entry, root: Path, patterns: list[str]) -> bool:
    """A pattern may name the folder or one above it: by name, or by its path from the root or the study."""
    path = Path(unicodedata.normalize("NFC", entry.folder))
    inside = Path(*path.parts[len(root.parts) :])
    names = {
        *inside.parts,
        *(part.as_posix() for whole in (path, inside) for part in (whole, *whole.parents)),
    }
    wanted = [Path(unicodedata.normalize("NFC", pattern)).as_posix() for pattern in patterns]
    return any(fnmatchcase(name, pattern.replace("[", "[[]")) for pattern in wanted for name in names)


def _entries(folder: Path, above: tuple[Path, ...]) -> Iterator[Entry]:
    real = Path(os.path.realpath(folder))
    if any(ancestor.is_relative_to(real) for ancestor in above):
        return
    try:
        children = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        own = data_sets(folder)
        schedules = [str(path) for path in children if path.name.lower() == "schedule.csv"]
        entry = _describe(folder, own, schedules) if own else None
        # A dead link may be a disk that is not mounted, whose data must not silently drop out.
        folders = [path for path in children if path.is_dir() or not (own or path.exists())]
    except OSError as error:
        yield Entry(str(folder), problem=f"cannot be read ({error.strerror})")
        return
    below = [
        found
        for path in folders
        if path.name.lower() not in _IGNORED_FOLDERS
        for found in _entries(path, (*above, real))
    ]
    unscheduled = [found for found in below if found.data_folder and not found.schedule]
    spectra = [found for found in unscheduled if data_sets(found.data_folder)[0].processed]
    if own and not own[0].processed:
        below = [found for found in below if found not in spectra]
    elif schedules:
        # The data may keep a folder of its own beside the schedule, as Bruker's 1/ and Varian's NAME.fid/ do.
        raw = [found for found in unscheduled if found not in spectra]
        adopted = [data_set for found in raw or spectra for data_set in data_sets(found.data_folder)]
        entry = _describe(
            folder, adopted or own, schedules, (raw or spectra or [Entry(str(folder))])[0].folder
        )
        below = [found for found in below if found not in unscheduled]
    yield from [entry, *below] if entry else below


def _describe(folder: Path, sets: list[DataSet], schedules: list[str], data_folder: str = "") -> Entry:
    kernels: list[tuple[int, int]] = []
    # The job reads the schedule again, and names its fault then.
    with suppress(InputError):
        kernels = scheduled_kernels(schedules[0]) if schedules else []
    problem = ""
    if len(sets) > 1:
        names = ", ".join(str(data_set.data_files[0].relative_to(folder)) for data_set in sets)
        problem = f"{len(sets)} different data sets ({names}); give each its own folder and schedule.csv"
    elif len(schedules) > 1:
        problem = f"two schedules ({', '.join(schedules)}); keep the one that the data was run with"
    elif not schedules and not sets[0].processed:
        problem = "data with no schedule; copy in its schedule.csv, or add the folder to ingest.exclude"
    return Entry(
        folder=str(folder),
        data_folder=(data_folder or str(folder)) if sets else "",
        schedule=schedules[0] if schedules else "",
        files=[str(path) for data_set in sets for path in data_set.files]
        + [*filter(os.path.exists, schedules)],
        kernels=kernels,
        virtual=bool(sets) and all(data_set.virtual for data_set in sets),
        problem=problem,
    )
