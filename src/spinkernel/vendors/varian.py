"""The `fid` and `procpar` of Varian and Agilent."""

import re
from pathlib import Path

import numpy as np
from nmrglue.fileio import varian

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

_FILE_HEADER_BYTES, _BLOCK_HEADER_BYTES = 32, 28
# A name and ten attributes, then the number of values and the first of them.
_PARAMETER = re.compile(r"^(\w+)(?: +\S+){10} *\n\d+ +(\S+).*\n", flags=re.MULTILINE)


def read(data_set: DataSet) -> Fids:
    path, procpar_path = data_set.files
    # nmrglue's parser fails on any text that is not UTF-8.
    procpar = Parameters(procpar_path, dict(_PARAMETER.findall(parameter_text(procpar_path))))
    blocks = _blocks(path, procpar)
    blocks = blocks[: acquired_rows(blocks["traces"])]
    scans = blocks["scans"]
    if len(blocks) > 1 and scans[-1] < scans[-2]:
        blocks, scans = blocks[:-1], scans[:-1]
    if len(set(scans)) > 1 or len(set(blocks["scale"])) > 1:
        raise InputError(
            f"the rows of {path.name} cannot be compared: they differ in their scans ({scans.min()} to "
            f"{scans.max()}) or their scaling; acquire with one nt, il='n' and dp='y'"
        )
    traces = blocks["traces"]
    return Fids(
        as_complex(traces).reshape(-1, traces.shape[-1] // 2),
        dwell_s=1 / procpar.positive("sw"),
        frequency_mhz=procpar.positive("sfrq"),
        # Programs that rewrite a file leave 0 or 1 in its blocks.
        scans=int(scans[0]) if len(scans) and scans[0] > 1 else procpar.count("nt"),
        full_scale=full_scale(traces.dtype),
    )


def _blocks(path: Path, procpar: Parameters) -> np.ndarray:
    size = path.stat().st_size
    if size < _FILE_HEADER_BYTES:
        raise truncated(path, f"but its header alone takes {_FILE_HEADER_BYTES}")
    with path.open("rb") as file:
        header = varian.fileheader2dic(varian.get_fileheader(file))
    number_type = varian.find_dtype(header)
    shape = (header["ntraces"], header["np"])
    start = header["nbheaders"] * _BLOCK_HEADER_BYTES
    block_bytes = start + shape[0] * shape[1] * number_type.itemsize
    if min(*shape, start) < 1 or shape[1] % 2 or block_bytes != header["bbytes"]:
        raise InputError(f"{path.name} is damaged, or not Varian's: the sizes in its header do not add up")
    if header["S_SPEC"]:
        raise InputError(f"{path.name} holds processed data (a spectrum) in place of raw FIDs")
    count, rest = divmod(size - _FILE_HEADER_BYTES, block_bytes)
    # A short file is a stopped run only if procpar counts no more finished elements than it holds.
    if rest or count < min(header["nblocks"], procpar.number("celem", header["nblocks"])):
        promised = _FILE_HEADER_BYTES + header["nblocks"] * block_bytes
        raise truncated(path, f"but its header promises {promised} ({header['nblocks']} blocks)")
    block = np.dtype(
        {
            "names": ["scale", "scans", "traces"],
            "formats": [">i2", ">i4", (number_type, shape)],
            "offsets": [0, 8, start],
        }
    )
    return np.fromfile(path, block, count=count, offset=_FILE_HEADER_BYTES)
