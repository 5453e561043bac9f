"""Old results that new ones replace. They go only once a run has succeeded in making the new ones."""

import shutil
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Leftovers:
    pattern: str
    """A glob under `results/`."""
    replaced_by: str
    """An output. Only a run whose targets need this file deletes anything."""
    keep: Collection[str] = ()
    """The matches that are current."""


def superseded(kinds: Iterable[Leftovers], in_use: Collection[str]) -> list[Path]:
    """What a run with these outputs replaces. Links are never followed out of `results/`."""
    results = Path("results").resolve()
    needed = {place for path in map(Path, in_use) for place in (path, *path.parents)}
    found = {
        path
        for kind in kinds
        if kind.replaced_by in in_use
        for path in set(Path().glob(kind.pattern)) - set(map(Path, kind.keep)) - needed
        # Hidden files are those that some job is still writing.
        if path.parent.resolve().is_relative_to(results) and not path.name.startswith(".")
    }
    return sorted(path for path in found if found.isdisjoint(path.parents))


def delete(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
