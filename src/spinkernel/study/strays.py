"""Delete results whose source has gone."""

import shutil
from collections.abc import Iterable
from pathlib import Path


def delete_strays(strays: Iterable[tuple[str, Iterable[str]]], in_use: Iterable[str]) -> None:
    """Each stray is a glob, with its matches to keep. Links are never followed out of `results/`."""
    results = Path("results").resolve()
    needed = {place for path in map(Path, in_use) for place in (path, *path.parents)}
    for pattern, keep in strays:
        for path in set(Path().glob(pattern)) - set(map(Path, keep)) - needed:
            if not path.parent.resolve().is_relative_to(results):
                continue
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
