"""The user's own files as inputs of a rule."""

import hashlib
import os
import re
import time
from contextlib import suppress
from pathlib import Path

from spinkernel.jobs.receipts import RECORDS


def declarable(path: str) -> str:
    """Return the path by which a rule can declare this file as an input: its own, or that of a link to it.

    Snakemake takes {this} for a wildcard and <this> for a variable. It also fails a job whose input is dated
    in the future, as a spectrometer's clock may do, but for a link it goes by the link's own time. A link
    stays in use once it is made, because a change of path would run the job again.
    """
    target = Path(path).absolute()
    plain = re.sub(r"[^A-Za-z0-9.]", "_", path[-120:])
    link = RECORDS / "links" / f"{hashlib.sha256(os.fsencode(target)).hexdigest()[:8]}-{plain}"
    has_plain_name = path.isprintable() and not re.search(r"[{}<>]", path)
    if has_plain_name and not _is_dated_ahead(target) and not link.is_symlink():
        return path
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(target)
    return str(link)


def users_file(path: str | None) -> list[str]:
    """Return the inputs for a file that the config may name: none if `path` is None, and else one."""
    return [declarable(path)] if path else []


def _is_dated_ahead(path: Path) -> bool:
    return os.path.lexists(path) and path.lstat().st_mtime > time.time()
