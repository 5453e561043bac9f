"""Result files on disk: checksums, atomic writes, and `.npz` archives that open without pickle."""

import hashlib
import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from spinkernel.errors import InputError


def checksum(path: str | Path) -> str:
    """Return the SHA-256 of a file's content, in hexadecimal."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def atomic_write(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield a hidden path to write to, which replaces `path` once the block has ended without an error.

    A reader never finds half a file, and a full disk leaves the old file as it was. The hidden path has the
    same suffix, for libraries that choose the format by it.
    """
    path = Path(path)
    partial = path.with_name(f".partial-{uuid.uuid4().hex}{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def save_archive(path: str | PathLike[str], description: dict[str, Any], **arrays: Any) -> None:
    """Write named arrays to an `.npz` file, with `description` beside them as JSON."""
    with atomic_write(path) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, description=json.dumps(description), **arrays)


def load_archive(path: str | PathLike[str]) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Return the description and the arrays that `save_archive` wrote, or raise `InputError`."""
    try:
        with Path(path).open("rb") as file:
            arrays = dict(np.lib.npyio.NpzFile(file))
        return json.loads(str(arrays.pop("description"))), arrays
    except (BadZipFile, EOFError, KeyError, ValueError) as error:
        raise InputError(f"{path}: damaged, or not a file that spinkernel wrote ({error})") from error
