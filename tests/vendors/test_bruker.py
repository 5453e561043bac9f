import io

import numpy as np
import pytest
from nmrglue.fileio import bruker

from spinkernel import InputError, read_fids

ROWS = np.arange(1, 301).reshape(3, 100) * (1 - 2j)
ACQUS = {
    "AQ_mod": 3,
    "BYTORDA": 0,
    "D": "(0..3)\n0 1\n0 0",
    "DECIM": 24,
    "DIGMOD": 1,
    "DSPFVS": 20,
    "DTYPA": 0,
    "GRPDLY": 67.985,
    "NS": 8,
    "PARMODE": 1,
    "PROBHD": "<5 mm probe\n>",
    "SFO1": 400.13,
    "SW_h": 5e5,
    "TD": 200,
}


def jcamp(parameters):
    lines = [f"##${name}= {value}" for name, value in parameters.items() if value is not None]
    return "\n".join(["##TITLE= Parameter file", *lines, "##END=", ""]).encode()


def write(folder, rows=ROWS, *, dtype="<i4", status=(3,), name="ser", **changes):
    """The padding is not zero, and neither is it in real files."""
    padding = np.full((len(rows), -200 % (1024 // np.dtype(dtype).itemsize)), 7)
    np.hstack([rows.view(float), padding]).astype(dtype).tofile(folder / name)
    (folder / "acqus").write_bytes(jcamp(ACQUS | changes))
    for dimension, count in enumerate(status, start=2):
        (folder / f"acqu{dimension}s").write_bytes(jcamp({"TD": count}))
    return folder


def cut(path, size):
    path.write_bytes(path.read_bytes()[:size])


@pytest.mark.parametrize("dtype", ["<i4", ">i4", "<f8", ">f8"])
def test_padding_is_dropped(tmp_path, dtype):
    fids = read_fids(write(tmp_path, dtype=dtype, BYTORDA=int(">" in dtype), DTYPA=2 * ("f" in dtype)))
    np.testing.assert_array_equal(fids.data, ROWS)
    assert (fids.dwell_s, fids.frequency_mhz, fids.scans) == (2e-6, 400.13, 8)
    assert fids.full_scale == (None if "f" in dtype else 2**31 - 1)


def test_a_lone_fid_may_lack_its_padding(tmp_path):
    cut(write(tmp_path, ROWS[:1], name="fid", status=(), PARMODE=0) / "fid", 800)
    np.testing.assert_array_equal(read_fids(tmp_path).data, ROWS[:1])


@pytest.mark.parametrize("points", [129, 256, 300])
def test_a_fid_that_is_longer_than_td_is_one_fid(tmp_path, points):
    fid = ROWS.reshape(1, -1)[:, :points]
    fid.view(float).astype("<i4").tofile(write(tmp_path, name="fid", status=(), PARMODE=0) / "fid")
    np.testing.assert_array_equal(read_fids(tmp_path).data, fid)


def test_acqus_need_not_count_the_scans(tmp_path):
    assert read_fids(write(tmp_path, NS=None)).scans == 1


@pytest.mark.parametrize(
    ("stored", "status"),
    [
        pytest.param(np.vstack([ROWS, 0 * ROWS]), (6,), id="rows of zeros"),
        pytest.param(np.vstack([ROWS, ROWS[:1], 0 * ROWS]), (3,), id="a row that lacks scans"),
        pytest.param(ROWS, (64,), id="short ser"),
        pytest.param(np.vstack([ROWS, 0 * ROWS]), (), id="no acqu2s"),
    ],
)
def test_a_stopped_run_gives_the_rows_acquired(tmp_path, stored, status):
    np.testing.assert_array_equal(read_fids(write(tmp_path, stored, status=status)).data, ROWS)


def test_the_planes_of_three_dimensions_follow_each_other(tmp_path):
    rows = np.vstack([ROWS, -ROWS])
    np.testing.assert_array_equal(read_fids(write(tmp_path, rows, status=(3, 2), PARMODE=2)).data, rows)


@pytest.mark.parametrize(
    "insertion",
    [
        "$$ 25 °C, Müller\n".encode("cp1252"),
        "$$ アダマンタン　試料\n".encode("shift_jis"),
        b"\n",
        b"##$X= <open\n",
    ],
)
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_foreign_text_and_blank_lines_change_nothing(tmp_path, insertion, line_end):
    acqus = write(tmp_path) / "acqus"
    acqus.write_bytes(acqus.read_bytes().replace(b"##$NS", insertion + b"##$NS").replace(b"\n", line_end))
    fids = read_fids(tmp_path)
    np.testing.assert_array_equal(fids.data, ROWS)
    assert fids.scans == 8


def test_acqus_cut_anywhere_is_refused(tmp_path):
    acqus = write(tmp_path) / "acqus"
    for size in reversed(range(acqus.read_bytes().index(b"##END"))):
        cut(acqus, size)
        with pytest.raises(InputError, match="acqus is truncated"):
            read_fids(tmp_path)


@pytest.mark.parametrize(
    ("changes", "delay"),
    [
        ({}, 67.985),
        ({"DIGMOD": 0}, 0),
        ({"GRPDLY": -1, "DSPFVS": 10}, 61 + 1 / 48),
        ({"GRPDLY": None, "DSPFVS": 12}, 70 + 1 / 6),
        ({"GRPDLY": None, "DSPFVS": None, "DIGMOD": None, "DECIM": None}, 0),
    ],
)
def test_filter_delay(tmp_path, changes, delay):
    fids = read_fids(write(tmp_path, **changes))
    assert fids.group_delay == pytest.approx(delay)
    np.testing.assert_array_equal(fids.data, ROWS)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"TD": None}, "it lacks TD"),
        ({"TD": 0}, "TD cannot be '0'"),
        ({"TD": 10**12}, "ser is truncated"),
        ({"SW_h": "nan"}, "SW_h cannot be 'nan'"),
        ({"DTYPA": 5}, "DTYPA cannot be '5'"),
        ({"AQ_mod": 2}, "no complex points"),
        ({"GRPDLY": -1, "DSPFVS": 10, "DECIM": 7}, "no filter delay is known"),
    ],
)
def test_impossible_parameters_are_named(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        read_fids(write(tmp_path, **changes))


@pytest.mark.parametrize("size", [0, 500, 2500])
def test_ser_cut_inside_a_row_is_refused(tmp_path, size):
    cut(write(tmp_path) / "ser", size)
    with pytest.raises(InputError, match=f"ser is truncated.* {size} bytes.* rows of 1024"):
        read_fids(tmp_path)


def test_a_run_stopped_before_its_first_row_is_refused(tmp_path):
    with pytest.raises(InputError, match="no signal"):
        read_fids(write(tmp_path, 0 * ROWS))


# Why the reader has code of its own. Where one of these tests fails, nmrglue has improved and ours can go.


def nmrglue_alone(folder):
    return bruker.read(str(folder), read_pulseprogram=False, read_procs=False)[1]


def test_nmrglue_alone_returns_padding_and_rows_that_were_not_acquired(tmp_path):
    assert nmrglue_alone(write(tmp_path, np.vstack([ROWS, 0 * ROWS]), status=(6,))).shape == (6, 128)


def test_nmrglue_alone_fails_on_a_ser_that_ends_early(tmp_path):
    with pytest.raises(ZeroDivisionError):
        nmrglue_alone(write(tmp_path, status=(64,)))


def test_nmrglue_alone_loses_the_parameters_after_a_blank_line(tmp_path):
    acqus = write(tmp_path) / "acqus"
    acqus.write_bytes(acqus.read_bytes().replace(b"##$NS", b"\n##$NS"))
    assert "TD" not in bruker.read_jcamp(acqus)


def test_nmrglue_alone_never_returns_from_a_file_that_ends_inside_a_value():
    class Ended(io.StringIO):
        reads = 0

        def readline(self):
            self.reads += 1
            if self.reads > 1000:
                raise TimeoutError
            return ""

    with pytest.raises(TimeoutError):
        bruker.parse_jcamp_line("##$PROBHD= <5 mm", Ended())
