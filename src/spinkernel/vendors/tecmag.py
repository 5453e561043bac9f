"""Read Tecmag's `.tnt`, which nmrglue decodes."""

import numpy as np
from nmrglue.fileio import tecmag

from spinkernel.errors import InputError
from spinkernel.vendors.fids import Fids, Parameters, acquired_rows, truncated
from spinkernel.vendors.locating import DataSet


def read(data_set: DataSet) -> Fids:
    """Read the finished FIDs of a Tecmag file, or raise `InputError`."""
    path = data_set.data_files[0]
    try:
        header, points_first = tecmag.read(path)
        rows = points_first.T.reshape(-1, len(points_first))
    except (AssertionError, KeyError, ValueError) as error:
        raise truncated(path, "and not the sections of a whole TNMR file") from error
    if header["fft_flag"].any():
        raise InputError(f"{path.name} holds processed data (a spectrum) in place of raw FIDs")
    count, scans = acquired_rows(rows), int(header["actual_scans"])
    # The count of scans is that of the row at which the run ended.
    if count > 1 and scans < header["scans"]:
        count, scans = count - (scans > 0), int(header["scans"])
    parameters = Parameters(path, {name: str(header[name][0]) for name in ("dwell", "ob_freq")})
    return Fids(
        np.array(rows[:count], dtype=complex),
        dwell_s=parameters.positive("dwell"),
        frequency_mhz=parameters.positive("ob_freq"),
        scans=scans,
    )
