"""The user's own files as inputs of a rule."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path


def declarable(path: str) -> str:
    """Snakemake takes {this} for a wildcard and <this> for a variable, so such a file is input by a link."""
    if path.isprintable() and not re.search(r"[{}<>]", path):
        return path
    target = Path(path).absolute()
    plain = re.sub(r"[^A-Za-z0-9.]", "_", path[-120:])
    link = Path(".snakemake/links", f"{hashlib.sha256(os.fsencode(target)).hexdigest()[:8]}-{plain}")
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(target)
    return str(link)


def users_file(path: str | None) -> list[str]:
    """The inputs for a file that the config may name."""
    return [declarable(path)] if path else []
