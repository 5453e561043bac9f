import struct

import numpy as np
import pytest
from nmrglue.fileio import varian

from spinkernel import InputError, read_fids

ROWS = np.arange(1, 41).reshape(4, 10) * (1 - 2j)
TYPE_BITS = {">i2": 0, ">i4": 4, ">f4": 8}


def write(folder, rows=ROWS, *, dtype=">f4", scans=(4, 4, 4, 4), planned=None, status=1, traces=1, celem=4):
    width, numbers = np.dtype(dtype).itemsize, 2 * rows.shape[1]
    blocks = rows.view(float).astype(dtype).reshape(-1, traces * numbers)
    status |= TYPE_BITS[dtype]
    sizes = (planned or len(blocks), traces, numbers, width, numbers * width, blocks[0].nbytes + 28)
    content = struct.pack(">6lhhl", *sizes, 0, status, 1)
    for index, block in enumerate(blocks):
        content += struct.pack(">4hl4f", 0, status, index + 1, 0, scans[index], 0, 0, 0, 0) + block.tobytes()
    (folder / "fid").write_bytes(content)
    values = {"sw1": 1, "sw": 50000, "sfrq": 399.7, "nt": 4, "celem": celem}
    text = 'comment 2 2 8 0 0 2 1 0 1 64\n1 "25 °C,\nsecond line"\n0 \n'
    text += "".join(f"{name} 1 1 1e+09 0 0 2 1 0 1 64\n1 {value} \n0 \n" for name, value in values.items())
    (folder / "procpar").write_bytes(text.encode("cp1252"))
    return folder


@pytest.mark.parametrize("traces", [1, 2])
@pytest.mark.parametrize("dtype", TYPE_BITS)
def test_width_and_frequency_come_from_procpar(tmp_path, dtype, traces):
    fids = read_fids(write(tmp_path, dtype=dtype, traces=traces))
    np.testing.assert_array_equal(fids.data, ROWS)
    assert (fids.dwell_s, fids.frequency_mhz, fids.scans, fids.group_delay) == (2e-5, 399.7, 4, 0)


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({"rows": ROWS * [[1], [1], [0], [0]], "scans": (4, 4, 0, 0)}, id="empty blocks"),
        pytest.param({"rows": ROWS[:3], "scans": (4, 4, 1)}, id="a block that lacks scans"),
        pytest.param({"rows": ROWS[:2], "planned": 4}, id="short file"),
    ],
)
def test_a_stopped_run_gives_the_rows_acquired(tmp_path, changes):
    fids = read_fids(write(tmp_path, celem=2, **changes))
    np.testing.assert_array_equal(fids.data, ROWS[:2])
    assert fids.scans == 4


@pytest.mark.parametrize(
    ("size", "sizes"), [(10, "10 bytes.* 32"), (400, "400 bytes.* 464"), (248, "248.* 464")]
)
def test_a_truncated_fid_is_refused_with_its_sizes(tmp_path, size, sizes):
    fid = write(tmp_path) / "fid"
    fid.write_bytes(fid.read_bytes()[:size])
    with pytest.raises(InputError, match=f"fid is truncated.* {sizes}"):
        read_fids(tmp_path)


def test_procpar_cut_inside_a_number_is_refused(tmp_path):
    procpar = write(tmp_path) / "procpar"
    procpar.write_bytes(procpar.read_bytes().partition(b"9.7")[0])
    with pytest.raises(InputError, match=r"procpar is truncated.* sfrq"):
        read_fids(tmp_path)


@pytest.mark.parametrize(
    ("changes", "cause"), [({"status": 3}, "processed data"), ({"scans": (8, 8, 4, 4)}, r"scans \(4 to 8\)")]
)
def test_rows_that_are_not_comparable_fids_are_refused(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        read_fids(write(tmp_path, **changes))


# Why the reader has code of its own. Where one of these tests fails, nmrglue has improved and ours can go.


@pytest.mark.parametrize(("encoding", "error"), [("cp1252", UnicodeDecodeError), ("utf-8", IndexError)])
def test_nmrglue_alone_fails_on_a_comment_in_procpar(tmp_path, encoding, error):
    procpar = write(tmp_path) / "procpar"
    procpar.write_bytes(procpar.read_text("cp1252").encode(encoding))
    with pytest.raises(error):
        varian.read_procpar(procpar)


def test_nmrglue_alone_fails_on_a_stopped_run(tmp_path):
    with pytest.raises(ValueError, match="broadcast"):
        varian.read_fid(write(tmp_path, ROWS[:2], planned=4, celem=2) / "fid", as_2d=True)
