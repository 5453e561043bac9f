"""Read Bruker's `fid` and `ser`, from XWIN-NMR to TopSpin 4.

nmrglue decodes the data. Around it, this module refuses damaged files and drops the padding and the rows that
were never acquired. The tests show where nmrglue alone fails.
"""

import math
import re
from pathlib import Path

import numpy as np
from nmrglue.fileio import bruker

from spinkernel.errors import InputError
from spinkernel.vendors.fids import (
    Fids,
    Parameters,
    acquired_rows,
    full_scale,
    parameter_text,
    truncated,
)
from spinkernel.vendors.locating import DataSet

# The values of DTYPA.
_INT32, _FLOAT64 = 0, 2
# The values of AQ_mod that store complex points: qsim and DQD.
_QUADRATURE_MODES = (1, 3)


def read(data_set: DataSet) -> Fids:
    """Read the finished FIDs of a Bruker data set, or raise `InputError`."""
    path = data_set.data_files[0]
    if not (acqus_path := data_set.parameter_file("acqus")):
        raise InputError(f"{path.name} has no parameter file beside it: acqus (Varian: procpar) is missing")
    acqus = _parameters(acqus_path)
    rows = _stored_rows(path, acqus)[: _finished_rows(data_set, acqus)]
    return Fids(
        bruker.complexify_data(rows[: acquired_rows(rows)]),
        dwell_s=1 / acqus.positive("SW_h"),
        frequency_mhz=acqus.positive("SFO1"),
        scans=acqus.count("NS", least=0) if "NS" in acqus.values else 1,
        group_delay=_group_delay(acqus),
        full_scale=full_scale(rows.dtype),
    )


def _parameters(path: Path) -> Parameters:
    """Read the single-valued parameters of a JCAMP-DX file, such as `acqus`.

    nmrglue's parser stops at a blank line, and never returns from a file that ends inside a value.
    """
    text = parameter_text(path)
    if "##END" not in text:
        raise InputError(f"{path.name} is truncated or damaged: it lacks its last line, ##END=")
    return Parameters(path, dict(re.findall(r"^##\$(\w+)=[ \t]*([^\s$]+)", text, flags=re.MULTILINE)))


def _stored_rows(path: Path, acqus: Parameters) -> np.ndarray:
    """Return the file's numbers as (row, TD), with real and imaginary parts alternating.

    On disk each row is padded to a multiple of 1,024 bytes. The padding is left out.
    """
    if (mode := acqus.number("AQ_mod", 3)) not in _QUADRATURE_MODES:
        raise InputError(f"{path.name} holds no complex points (AQ_mod = {mode:g}); acquire with DQD or qsim")
    if (number_type := acqus.number("DTYPA", _INT32)) not in (_INT32, _FLOAT64):
        raise acqus.impossible("DTYPA")
    if (byte_order := acqus.number("BYTORDA")) not in (0, 1):
        raise acqus.impossible("BYTORDA")
    length, size = acqus.count("TD", least=2), path.stat().st_size
    width = 8 if number_type == _FLOAT64 else 4
    (stride,), _ = bruker.guess_shape({"acqus": {"TD": length, "DTYPA": number_type}, "FILE_SIZE": size})
    stored, stray_bytes = divmod(size, width)
    if path.name.lower() == "fid" and stored > stride and stored % 2 == 0:
        # TopSpin's addfid leaves a longer FID than TD says.
        length = stride = stored
    # The last row may lack its padding, but none of its points.
    if stray_bytes or not stored or 0 < stored % stride < length:
        raise truncated(path, f"but TD = {length} makes rows of {stride * width} bytes")
    _, numbers = bruker.read_binary(
        path, shape=(stored,), cplex=False, big=byte_order == 1, isfloat=number_type == _FLOAT64
    )
    if stored % stride:
        numbers = np.pad(numbers, (0, -stored % stride))
    return numbers.reshape(-1, stride)[:, : length // 2 * 2]


def _finished_rows(data_set: DataSet, acqus: Parameters) -> int | None:
    """Count the rows that got all their scans, from `acqu2s` and further status files; None without them."""
    # PARMODE is the number of indirect dimensions.
    dimensions = max(1, min(int(acqus.number("PARMODE", 1)), 4))
    paths = [data_set.parameter_file(f"acqu{2 + index}s") for index in range(dimensions)]
    if not all(paths):
        return None
    return math.prod(_parameters(path).count("TD", least=0) for path in paths if path) or None


def _group_delay(acqus: Parameters) -> float:
    """Return the delay of the digital filter, in points."""
    if acqus.number("DIGMOD", 1) == 0:
        return 0.0
    if (stated := acqus.number("GRPDLY", -1)) > 0:
        return stated
    # Older firmware states no delay, which follows from its version and the decimation.
    version, decimation = acqus.number("DSPFVS", 0), acqus.number("DECIM", 1)
    if decimation == 1 or version not in bruker.bruker_dsp_table:
        return 0.0
    if decimation not in bruker.bruker_dsp_table[version]:
        raise InputError(f"acqus: no filter delay is known for DSPFVS = {version:g}, DECIM = {decimation:g}")
    return float(bruker.bruker_dsp_table[version][decimation])
