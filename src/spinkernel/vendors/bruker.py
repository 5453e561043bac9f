"""Bruker's `fid` and `ser`, from XWIN-NMR to TopSpin 4."""

import math
import re
from pathlib import Path

import numpy as np

from spinkernel.errors import InputError
from spinkernel.vendors.fids import (
    Fids,
    Parameters,
    acquired_rows,
    as_complex,
    full_scale,
    parameter_text,
    truncated,
)
from spinkernel.vendors.locating import DataSet

_ROW_ALIGNMENT = 1024
_INT32, _FLOAT64 = 0, 2
_QUADRATURE_MODES = (1, 3)


def read(data_set: DataSet) -> Fids:
    path = data_set.data_files[0]
    if not (acqus_path := data_set.parameter_file("acqus")):
        raise InputError(f"{path.name} has no parameter file beside it: acqus (Varian: procpar) is missing")
    acqus = _parameters(acqus_path)
    rows = _stored_rows(path, acqus)[: _finished_rows(data_set, acqus)]
    return Fids(
        as_complex(rows[: acquired_rows(rows)]),
        dwell_s=1 / acqus.positive("SW_h"),
        frequency_mhz=acqus.positive("SFO1"),
        scans=acqus.count("NS", least=0) if "NS" in acqus.values else 1,
        group_delay=_group_delay(acqus),
        full_scale=full_scale(rows.dtype),
    )


def _parameters(path: Path) -> Parameters:
    """Single values only. nmrglue stops at a blank line, and never returns from an unclosed value."""
    text = parameter_text(path)
    if "##END" not in text:
        raise InputError(f"{path.name} is truncated or damaged: it lacks its last line, ##END=")
    return Parameters(path, dict(re.findall(r"^##\$(\w+)=[ \t]*([^\s$]+)", text, flags=re.MULTILINE)))


def _stored_rows(path: Path, acqus: Parameters) -> np.ndarray:
    """The numbers of each row, without the padding that follows them."""
    if (mode := acqus.number("AQ_mod", 3)) not in _QUADRATURE_MODES:
        raise InputError(f"{path.name} holds no complex points (AQ_mod = {mode:g}); acquire with DQD or qsim")
    if (number_type := acqus.number("DTYPA", _INT32)) not in (_INT32, _FLOAT64):
        raise acqus.impossible("DTYPA")
    if (byte_order := acqus.number("BYTORDA")) not in (0, 1):
        raise acqus.impossible("BYTORDA")
    length = acqus.count("TD", least=2)
    width = 8 if number_type == _FLOAT64 else 4
    stride = math.ceil(length * width / _ROW_ALIGNMENT) * _ROW_ALIGNMENT
    size = path.stat().st_size
    if path.name.lower() == "fid" and size > stride and size % (2 * width) == 0:
        # TopSpin's addfid leaves a longer FID than TD says.
        length, stride = size // width, size
    count, rest = divmod(size, stride)
    # The last row may lack its padding.
    if rest >= length * width and rest % width == 0:
        count += 1
    elif rest or not count:
        raise truncated(path, f"but TD = {length} makes rows of {stride} bytes")
    numbers = np.fromfile(path, (">" if byte_order else "<") + ("f8" if number_type == _FLOAT64 else "i4"))
    return np.ndarray((count, length // 2 * 2), numbers.dtype, buffer=numbers, strides=(stride, width))


def _finished_rows(data_set: DataSet, acqus: Parameters) -> int | None:
    """The rows that got all their scans, if the status files of the other dimensions are there to tell."""
    dimensions = max(1, min(int(acqus.number("PARMODE", 1)), 4))
    paths = [data_set.parameter_file(f"acqu{2 + index}s") for index in range(dimensions)]
    if not all(paths):
        return None
    return math.prod(_parameters(path).count("TD", least=0) for path in paths if path) or None


def _group_delay(acqus: Parameters) -> float:
    if acqus.number("DIGMOD", 1) == 0:
        return 0.0
    if (stated := acqus.number("GRPDLY", -1)) > 0:
        return stated
    # Older firmware states no delay, which follows from its version and the decimation.
    version, decimation = acqus.number("DSPFVS", 0), acqus.number("DECIM", 1)
    if decimation == 1:
        return 0.0
    # nmrglue takes most of a second to import.
    from nmrglue.fileio.bruker import bruker_dsp_table

    if version not in bruker_dsp_table:
        return 0.0
    if decimation not in bruker_dsp_table[version]:
        raise InputError(f"acqus: no filter delay is known for DSPFVS = {version:g}, DECIM = {decimation:g}")
    return float(bruker_dsp_table[version][decimation])
