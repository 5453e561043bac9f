"""Read the raw FIDs in a folder, whoever made the spectrometer."""

from dataclasses import replace
from os import PathLike

import numpy as np

from spinkernel.errors import InputError
from spinkernel.memory import require_memory
from spinkernel.vendors.fids import Fids
from spinkernel.vendors.locating import DataSet, only_data_set

# While nmrglue converts four-byte numbers, they are held as stored and twice as complex doubles.
_MEMORY_PER_STORED_BYTE = 5


def read_fids(folder: str | PathLike[str]) -> Fids:
    """Read the one Bruker, Varian, Tecmag or Opencore data set in a folder, as far as its run went.

    `folder` holds the spectrometer's files themselves, such as `ser` and `acqus`, whose names tell the
    vendor. The result's `data` is complex, with a row for each FID, and is neither scaled nor shifted.

    Raises `InputError`, naming the file and the cause, if the folder holds no raw data, several data sets,
    a spectrum, a damaged file, or a format that is not read.
    """
    data_set = only_data_set(folder)
    try:
        size = sum(path.stat().st_size for path in data_set.data_files)
        require_memory(_MEMORY_PER_STORED_BYTE * size, "reading it")
        # Damaged numbers get their own message below.
        with np.errstate(all="ignore"):
            fids = _decode(data_set)
        _check_points(fids.data, data_set.data_files[0].name)
        return replace(fids, virtual=data_set.virtual)
    except (InputError, OSError) as error:
        raise InputError(f"{folder}: {error}") from error


def _decode(data_set: DataSet) -> Fids:
    """Call the reader of the data set's vendor."""
    # nmrglue imports SciPy, which planning a run must not wait for.
    from spinkernel.vendors import bruker, opencore, tecmag, varian

    readers = {"bruker": bruker.read, "opencore": opencore.read, "tecmag": tecmag.read, "varian": varian.read}
    return readers[data_set.vendor](data_set)


def _check_points(data: np.ndarray, name: str) -> None:
    """Raise `InputError` if there is no FID, or one whose numbers cannot be a signal."""
    if not len(data):
        raise InputError(f"{name} holds no signal: all is zero, as when a run stops before its first FID")
    # No receiver comes near this, but bytes that are not FIDs do when they are read as floating point.
    parts = data.view(float)
    is_plausible = (parts.max(axis=1) < 1e30) & (parts.min(axis=1) > -1e30)
    if not is_plausible.all():
        raise InputError(
            f"{name} is damaged: FID {is_plausible.argmin() + 1} holds NaN, infinite or absurd values"
        )
