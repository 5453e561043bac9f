"""Obsolete outputs: files that the workflow's rules once made, and that today's config and data replace."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_RESULTS = Path("results")


@dataclass(frozen=True)
class OutputFamily:
    """All the files that one output of a rule can name, and those of them that are wanted now.

    The others are obsolete. A file that does not match the pattern is never touched, so it has to be narrow
    enough that a user's own files beside the outputs do not match.
    """

    folder: str
    """The folder under `results/` that is searched, with its subfolders."""
    pattern: str
    """A regular expression for the whole path from that folder."""
    current: Collection[str] = ()
    """The paths, from the project folder, that today's rules make."""


def obsolete_outputs(families: Iterable[OutputFamily]) -> list[str]:
    """Return the paths of the families' obsolete files. Links are never followed out of `results/`."""
    found = set()
    for family in families:
        if Path(family.folder).resolve().is_relative_to(_RESULTS.resolve()):
            files = (Path(folder, name) for folder, _, names in os.walk(family.folder) for name in names)
            names = (path.relative_to(family.folder).as_posix() for path in files)
            made = {f"{family.folder}/{name}" for name in names if re.fullmatch(family.pattern, name)}
            found |= made - set(family.current)
    return sorted(found)


def remove_outputs(paths: Iterable[str]) -> None:
    """Delete these files, and the folders under `results/` that this leaves empty."""
    for path in map(Path, paths):
        path.unlink(missing_ok=True)
        with suppress(OSError):
            for folder in path.relative_to(_RESULTS).parents[:-1]:
                (_RESULTS / folder).rmdir()


def describe_outputs(paths: Iterable[str]) -> str:
    """Return a list for the terminal, with one line for each folder that holds some of these files."""
    names = defaultdict(list)
    for path in map(Path, paths):
        names[path.parent].append(path.name)
    return "\n".join(f"  {folder}/: {', '.join(inside)}" for folder, inside in names.items())
