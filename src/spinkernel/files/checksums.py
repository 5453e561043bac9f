"""The SHA-256 of a file."""

import hashlib
from pathlib import Path


def checksum(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
