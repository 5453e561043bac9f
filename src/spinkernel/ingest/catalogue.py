"""Which acquisitions under raw_data/ are used, and so whether the experiment is measured or virtual."""

import unicodedata
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from spinkernel.ingest.folders import Entry, find_entries


@dataclass(frozen=True)
class Catalogue:
    source: str
    """Either "measured" or "virtual"."""
    entries: list[Entry]
    """Those of that source."""
    notes: list[str]
    """What was left out, and why."""


def catalogue(root: Path, *, include: list[str], exclude: list[str]) -> Catalogue:
    found = find_entries(root) if root.is_symlink() or root.exists() else []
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
