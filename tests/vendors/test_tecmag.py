import struct

import numpy as np
import pytest
from nmrglue.fileio.tecmag import TNTTMAG, TNTTMG2

from spinkernel import InputError, read_fids

ROWS = np.arange(1, 61).reshape(6, 10) * (1 - 2j)


def write(folder, rows=ROWS, *, shape=(10, 6, 1, 1), actual_scans=4, transformed=0):
    acquisition, processing = np.zeros(1, TNTTMAG), np.zeros(1, TNTTMG2)
    # TNMR's sw is the distance from the middle of the spectrum to its edge.
    fields = {"actual_npts": shape, "scans": 4, "actual_scans": actual_scans, "sw": 2500, "dwell": 2e-4}
    for name, value in (fields | {"ob_freq": (14.9, 0, 0, 0)}).items():
        acquisition[name] = value
    processing["fft_flag"] = (transformed, 0, 0, 0)
    sections = {b"TMAG": acquisition, b"DATA": rows.astype("<c8"), b"TMG2": processing}
    body = b"".join(
        struct.pack("<4sII", tag, 1, part.nbytes) + part.tobytes() for tag, part in sections.items()
    )
    (folder / "run.tnt").write_bytes(b"TNT1.005" + body)
    return folder


@pytest.mark.parametrize("shape", [(10, 6, 1, 1), (10, 2, 3, 1)])
def test_rows_come_first_and_dwell_is_the_true_one(tmp_path, shape):
    fids = read_fids(write(tmp_path, shape=shape))
    np.testing.assert_array_equal(fids.data, ROWS)
    assert (fids.dwell_s, fids.frequency_mhz, fids.scans, fids.group_delay) == (2e-4, 14.9, 4, 0)


@pytest.mark.parametrize(("actual_scans", "rows"), [(4, 3), (0, 3), (1, 2)])
def test_a_stopped_run_gives_its_whole_rows(tmp_path, actual_scans, rows):
    fids = read_fids(write(tmp_path, np.vstack([ROWS[:3], 0 * ROWS[3:]]), actual_scans=actual_scans))
    np.testing.assert_array_equal(fids.data, ROWS[:rows])
    assert fids.scans == 4


@pytest.mark.parametrize("size", [0, 8, 500, 1300, 2000])
def test_a_truncated_file_is_refused(tmp_path, size):
    path = write(tmp_path) / "run.tnt"
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(InputError, match=rf"run\.tnt is truncated.* {size} bytes"):
        read_fids(tmp_path)


def test_a_spectrum_is_refused(tmp_path):
    with pytest.raises(InputError, match="processed data"):
        read_fids(write(tmp_path, transformed=1))
