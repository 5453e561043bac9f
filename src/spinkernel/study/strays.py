"""Delete results whose source has gone."""

import shutil
from collections.abc import Iterable
from pathlib import Path


def delete_strays(pattern: str, keep: Iterable[str]) -> None:
    """Links are never followed out of `results/`."""
    results, wanted = Path("results").resolve(), set(map(Path, keep))
    for path in list(Path().glob(pattern)):
        if path in wanted or not path.parent.resolve().is_relative_to(results):
            continue
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
