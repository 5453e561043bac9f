"""Read the `fid` and `procpar` of Varian and Agilent.

A `fid` is a file header and then blocks, each with its own header and one or more FIDs (traces). nmrglue
decodes them. Around it, this module refuses damaged files and drops the blocks that a stopped run did not
finish.
"""

import re
from pathlib import Path
from typing import Any

from nmrglue.fileio import varian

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

_FILE_HEADER_BYTES, _BLOCK_HEADER_BYTES = 32, 28
# A name and ten attributes, then the number of values and the first of them.
_PARAMETER = re.compile(r"^(\w+)(?: +\S+){10} *\n\d+ +(\S+).*\n", flags=re.MULTILINE)


def read(data_set: DataSet) -> Fids:
    """Read the finished FIDs of a Varian data set, or raise `InputError`."""
    path, procpar_path = data_set.files
    # nmrglue's parser fails on text that is not UTF-8, and on a comment of two lines.
    procpar = Parameters(procpar_path, dict(_PARAMETER.findall(parameter_text(procpar_path))))
    if path.stat().st_size < _FILE_HEADER_BYTES:
        raise truncated(path, f"but its header alone takes {_FILE_HEADER_BYTES}")
    with path.open("rb") as file:
        header = varian.fileheader2dic(varian.get_fileheader(file))
        stored, number_type = _stored_blocks(path, header, procpar), varian.find_dtype(header)
        # nmrglue's `read` expects all the planned blocks, which a stopped run lacks.
        block_headers, blocks = varian.get_nblocks(
            file, stored, header["ntraces"] * header["np"], header["nbheaders"], number_type, True
        )
    scans = [block["ctcount"] for block in block_headers[: acquired_rows(blocks)]]
    if len(scans) > 1 and scans[-1] < scans[-2]:
        # The run was stopped during this block.
        scans.pop()
    if len(set(scans)) > 1 or len({block["scale"] for block in block_headers[: len(scans)]}) > 1:
        raise InputError(
            f"the rows of {path.name} cannot be compared: they differ in their scans ({min(scans)} to "
            f"{max(scans)}) or their scaling; acquire with one nt, il='n' and dp='y'"
        )
    return Fids(
        varian.uninterleave_data(blocks[: len(scans)].reshape(-1, header["np"])).astype(complex, copy=False),
        dwell_s=1 / procpar.positive("sw"),
        frequency_mhz=procpar.positive("sfrq"),
        # Programs that rewrite a file leave 0 or 1 in its blocks.
        scans=scans[0] if scans and scans[0] > 1 else procpar.count("nt"),
        full_scale=full_scale(number_type),
    )


def _stored_blocks(path: Path, header: dict[str, Any], procpar: Parameters) -> int:
    """Count the blocks in the file, after checking its header against itself and against the file's size."""
    traces, numbers, headers = header["ntraces"], header["np"], header["nbheaders"]
    block_bytes = headers * _BLOCK_HEADER_BYTES + traces * numbers * varian.find_dtype(header).itemsize
    if min(traces, numbers, headers) < 1 or numbers % 2 or block_bytes != header["bbytes"]:
        raise InputError(f"{path.name} is damaged, or not Varian's: the sizes in its header do not add up")
    if header["S_SPEC"]:
        raise InputError(f"{path.name} holds processed data (a spectrum) in place of raw FIDs")
    count, rest = divmod(path.stat().st_size - _FILE_HEADER_BYTES, block_bytes)
    # A short file is a stopped run only if procpar counts no more finished elements than it holds.
    if rest or count < min(header["nblocks"], procpar.number("celem", header["nblocks"])):
        promised = _FILE_HEADER_BYTES + header["nblocks"] * block_bytes
        raise truncated(path, f"but its header promises {promised} ({header['nblocks']} blocks)")
    return count
