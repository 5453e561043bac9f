"""Write FIDs as a spectrometer would."""

from os import PathLike
from pathlib import Path

import numpy as np

from spinkernel.errors import InputError
from spinkernel.files.storage import atomic_write
from spinkernel.vendors.fids import Fids
from spinkernel.vendors.locating import VIRTUAL_MARK

WRITTEN_FILES = {"opencore": ("fids.opd", "fids.opp"), "bruker": ("ser", "acqus", "acqu2s")}
_BRUKER_POINTS_PER_BLOCK = 64


def write_fids(folder: str | PathLike[str], fids: Fids, vendor: str) -> None:
    """Write the files of `WRITTEN_FILES[vendor]`, from which `read_fids` gives the same numbers back."""
    if vendor not in WRITTEN_FILES:
        raise InputError(f"cannot write {vendor!r} files, only {' and '.join(WRITTEN_FILES)}")
    data, *texts = _opencore(fids) if vendor == "opencore" else _bruker(fids)
    data_path, *text_paths = (Path(folder, name) for name in WRITTEN_FILES[vendor])
    data_path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(data_path) as partial:
        partial.write_bytes(np.asarray(data, dtype="<c16").tobytes())
    for path, text in zip(text_paths, texts, strict=True):
        with atomic_write(path) as partial:
            partial.write_text(text, encoding="ascii")


def _opencore(fids: Fids) -> tuple[np.ndarray, str]:
    """Return the points for an `.opd` and the text of its `.opp`."""
    if fids.group_delay:
        raise InputError(f"Opencore's files have no place for a filter delay ({fids.group_delay} points)")
    lines = [
        f"point={fids.data.shape[1]}",
        f"dw={fids.dwell_s * 1e6:.12g}",
        f"sf1={fids.frequency_mhz:.12g}",
        "#",
        VIRTUAL_MARK if fids.virtual else "",
        "[Log]",
        f"actualNA={fids.scans}",
    ]
    return fids.data, "\n".join(lines) + "\n"


def _bruker(fids: Fids) -> tuple[np.ndarray, str, str]:
    """Return the points for a `ser`, and the texts of `acqus` and `acqu2s`.

    The layout is TopSpin 4's for a pseudo-2-D run: little-endian doubles, each row padded to 1,024 bytes.
    """
    rows, points = fids.data.shape
    acqus = {
        "AQ_mod": 3,
        "BF1": fids.frequency_mhz,
        "BYTORDA": 0,
        "DECIM": 20 / (fids.dwell_s * 1e6),
        "DIGMOD": int(fids.group_delay > 0),
        "DSPFVS": 20,
        "DTYPA": 2,
        "GRPDLY": fids.group_delay,
        "NC": 0,
        "NS": fids.scans,
        "NUC1": "<1H>",
        "O1": 0,
        "PARMODE": 1,
        "SFO1": fids.frequency_mhz,
        "SW": 1 / (fids.dwell_s * fids.frequency_mhz),
        "SW_h": 1 / fids.dwell_s,
        "TD": 2 * points,
    }
    padded = np.pad(fids.data, ((0, 0), (0, -points % _BRUKER_POINTS_PER_BLOCK)))
    return padded, _jcamp(acqus, fids.virtual), _jcamp({"FnMODE": 1, "TD": rows}, fids.virtual)


def _jcamp(parameters: dict[str, object], virtual: bool) -> str:
    """Format parameters as a JCAMP-DX file, with the mark of virtual data as a comment."""
    lines = [
        "##TITLE= Parameter file",
        "##JCAMPDX= 5.0",
        "##DATATYPE= Parameter Values",
        "##ORIGIN= spinkernel",
        *([f"$$ {VIRTUAL_MARK}"] if virtual else []),
        *(f"##${name}= {value}" for name, value in parameters.items()),
        "##END=",
    ]
    return "\n".join(lines) + "\n"
