import numpy as np
import pytest

from spinkernel import InputError, read_fids

ROWS = np.arange(1, 41).reshape(4, 10) * (0.1 - 0.2j)
UNFINISHED = np.vstack([ROWS[:2], ROWS[2] / 8])


def write(folder, name="run", rows=ROWS, *, scans=8, line_end="\n", more=""):
    rows.astype("<c16").tofile(folder / f"{name}.opd")
    text = f"point=10\ndw=2.5\nsf1=400.281\n#\ndw=99 was too slow, 25 °C\n[Log]\nactualNA={scans}\n{more}\n"
    (folder / f"{name}.opp").write_bytes(text.replace("\n", line_end).encode("cp1252"))
    return folder


def write_single_precision(folder, name="run", rows=ROWS):
    rows.astype("<c8").tofile(folder / f"{name}.sm2d")
    (folder / f"{name}.sm2p").write_text("point = 10\nDW=2.5\nsf1=400.281\n#\n")


def write_job(folder, option=""):
    (folder / "run.nmrjob").write_text(f"[Variables]\nNA=8\n[Acquisition]\n{option}\n")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n"])
def test_double_precision_is_preferred(tmp_path, line_end):
    write_single_precision(tmp_path)
    fids = read_fids(write(tmp_path, line_end=line_end, more="p0 = 70.000"))
    np.testing.assert_array_equal(fids.data, ROWS)
    assert (fids.dwell_s, fids.frequency_mhz, fids.scans, fids.group_delay) == (2.5e-6, 400.281, 8, 0)


def test_single_precision_takes_its_scans_from_the_job(tmp_path):
    write_single_precision(tmp_path)
    write_job(tmp_path)
    fids = read_fids(tmp_path)
    np.testing.assert_array_equal(fids.data, ROWS.astype("c8"))
    assert fids.scans == 8


@pytest.mark.parametrize(
    ("stages", "rows"),
    [
        ({"run_array": ROWS[:2]}, 2),
        ({"run_unfinished": UNFINISHED}, 2),
        ({"run_array": ROWS[:2], "run_unfinished": UNFINISHED}, 2),
        ({"run_array": ROWS[:3], "run_unfinished": UNFINISHED}, 3),
        ({"run_array": ROWS[:3], "run_unfinished": UNFINISHED, "run": ROWS}, 4),
    ],
)
def test_a_run_is_used_as_far_as_it_went(tmp_path, stages, rows):
    write_job(tmp_path)
    for name, stored in stages.items():
        write(tmp_path, name, stored, scans=1 if "unfinished" in name else 8)
    fids = read_fids(tmp_path)
    np.testing.assert_array_equal(fids.data, ROWS[:rows])
    assert fids.scans == 8


@pytest.mark.parametrize("name", ["run_array", "run_1", "other"])
def test_a_second_run_is_another_data_set(tmp_path, name):
    write(tmp_path, name, ROWS[:2] * 1.01)
    with pytest.raises(InputError, match=rf"2 different data sets .*{name}\.opd"):
        read_fids(write(tmp_path))


@pytest.mark.parametrize("option", ["FFTCheckBox", "replaceRealWithAbsCheckBox"])
@pytest.mark.parametrize("name", ["run", "run_array", "run_2", "renamed"])
def test_a_job_that_processes_its_scans_is_refused(tmp_path, option, name):
    write_job(tmp_path, f"{option}=true")
    with pytest.raises(InputError, match=f"processed data.*{option}"):
        read_fids(write(tmp_path, name))


def test_a_saved_spectrum_is_refused(tmp_path):
    with pytest.raises(InputError, match="processed data"):
        read_fids(write(tmp_path, more="[XAxis]\nisCustom=false\nxAxisUnitSymbol=Hz"))


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("run.opd", 0, "has 0 bytes"),
        ("run.opd", 496, "has 496 bytes.* rows of 160"),
        ("run.opp", 9, "lacks"),
        ("run.opp", 22, "lacks sf1"),
    ],
)
def test_a_truncated_file_is_refused(tmp_path, name, size, cause):
    path = write(tmp_path) / name
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(InputError, match=f"{name} is truncated.*{cause}"):
        read_fids(tmp_path)


@pytest.mark.parametrize("value", [np.nan, -np.inf, 1e200])
def test_points_that_no_receiver_gives_are_refused(tmp_path, value):
    rows = ROWS.copy()
    rows[2, 5] = value
    with pytest.raises(InputError, match="damaged: FID 3"):
        read_fids(write(tmp_path, rows=rows))
