"""Arrays with a JSON description, in `.npz` files that open without pickle."""

import json
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from spinkernel.errors import InputError


def save_archive(path: str | PathLike[str], description: dict[str, Any], **arrays: Any) -> None:
    """Write in one move, so that a reader never finds half a file."""
    path = Path(path)
    partial = path.with_name(f".{path.name}.partial")
    with partial.open("wb") as file:
        np.savez(file, allow_pickle=False, description=json.dumps(description), **arrays)
    partial.replace(path)


def load_archive(path: str | PathLike[str]) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        with Path(path).open("rb") as file:
            arrays = dict(np.lib.npyio.NpzFile(file))
        return json.loads(str(arrays.pop("description"))), arrays
    except (BadZipFile, EOFError, KeyError, ValueError) as error:
        raise InputError(f"{path}: damaged, or not a file that spinkernel wrote ({error})") from error
