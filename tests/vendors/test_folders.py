"""Finding a folder's data set, and reading back what `write_fids` wrote."""

import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import nmrglue
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinkernel import InputError, read_fids
from spinkernel.vendors.fids import Fids
from spinkernel.vendors.locating import data_sets
from spinkernel.vendors.writing import WRITTEN_FILES, write_fids

FIDS = Fids(np.arange(1, 301).reshape(3, 100) * (0.1 + 1j), dwell_s=2e-6, frequency_mhz=400.281, scans=4)
vendors = st.sampled_from(list(WRITTEN_FILES))


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


@given(vendor=vendors, rows=st.integers(1, 5), points=st.integers(1, 200), virtual=st.booleans())
def test_what_is_written_is_read_back(tmp_path_factory, vendor, rows, points, virtual):
    folder = tmp_path_factory.mktemp("fids") / "día 1 [new]"
    data = np.random.default_rng(points).normal(size=(rows, 2 * points)).view(complex)
    written = replace(FIDS, data=data, virtual=virtual, group_delay=67.985 * (vendor == "bruker"))
    write_fids(folder, written, vendor)
    read = vars(read_fids(folder)).copy()
    np.testing.assert_array_equal(read.pop("data"), data)
    assert read == pytest.approx({name: getattr(written, name) for name in read})
    (data_set,) = data_sets(folder)
    assert (data_set.vendor, data_set.virtual) == (vendor, virtual)
    assert set(data_set.files) == set(folder.iterdir())


def test_nmrglue_reads_our_bruker_files_unaided(tmp_path):
    write_fids(tmp_path, replace(FIDS, virtual=True), "bruker")
    parameters, data = nmrglue.bruker.read(str(tmp_path), read_pulseprogram=False, read_procs=False)
    np.testing.assert_array_equal(data[:, :100], FIDS.data)
    assert "VIRTUAL" in parameters["acqus"]["_comments"][0]


@pytest.mark.parametrize(("vendor", "cause"), [("opencore", "filter delay"), ("varian", "cannot write")])
def test_what_a_format_cannot_hold_is_refused(tmp_path, vendor, cause):
    with pytest.raises(InputError, match=cause):
        write_fids(tmp_path, replace(FIDS, group_delay=1.5), vendor)


@pytest.mark.parametrize("vendor", WRITTEN_FILES)
def test_capitals_and_other_files_change_nothing(tmp_path, vendor):
    write_fids(tmp_path, FIDS, vendor)
    for path in list(tmp_path.iterdir()):
        path.rename(path.with_name(path.name.upper()))
    touch(tmp_path, "._fids.opd", ".old.tnt", "notes.txt", "other.jdf", "pdata/1/2rr", "earlier/fid")
    np.testing.assert_array_equal(read_fids(tmp_path).data, FIDS.data)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["acqus", "schedule.csv"], "no raw data"),
        (["acqus", "pdata/1/2rr"], "processed data (pdata/1/2rr)"),
        (["1r", "procs"], "processed data (1r)"),
        (["procpar", "datdir/phasefile"], "processed data"),
        (["a-1-1.jdf", "b-1-1.jdf"], "a-1-1.jdf is JEOL data, a format that spinkernel does not read"),
        (["acqu.par", "data.2d"], "data.2d is Magritek data"),
        (["acq", "acq_2", "data"], "data is Chemagnetics data"),
        (["nmrpipe.fid"], "no raw data"),
        (["a.tnt", "b.tnt"], "2 different data sets (a.tnt, b.tnt)"),
        (["ser", "fid", "acqus"], "2 different data sets (ser, fid)"),
        (["fid", "procpar", "run.sm2d"], "2 different data sets (fid, run.sm2d)"),
        (["ser", "acqu"], "ser has no parameter file beside it: acqus"),
        (["run.opd", "other.opp"], "run.opd has no parameter file beside it: run.opp"),
    ],
)
def test_the_error_names_the_folder_and_the_cause(tmp_path, names, cause):
    touch(tmp_path, *names)
    with pytest.raises(InputError, match=re.escape(f"{tmp_path}: {cause}")):
        read_fids(tmp_path)


def test_simpson_is_told_by_its_first_line(tmp_path):
    (tmp_path / "echo.fid").write_text("SIMP\nNP=1\nSW=20000\nTYPE=FID\nDATA\n1 0\nEND\n")
    with pytest.raises(InputError, match=r"echo\.fid is SIMPSON data"):
        read_fids(tmp_path)


def test_a_file_in_place_of_a_folder_is_refused(tmp_path):
    touch(tmp_path, "run.tnt")
    with pytest.raises(InputError, match="not a folder"):
        read_fids(tmp_path / "run.tnt")


@given(vendor=vendors, which=st.integers(0, 1), start=st.integers(0, 300), patch=st.binary(max_size=20))
def test_damage_gives_finite_fids_or_an_input_error(tmp_path_factory, vendor, which, start, patch):
    folder = tmp_path_factory.mktemp("damaged")
    write_fids(folder, FIDS, vendor)
    path = folder / WRITTEN_FILES[vendor][which]
    path.write_bytes(path.read_bytes()[:start] + patch + path.read_bytes()[start + 8 :])
    with suppress(InputError):
        assert np.isfinite(read_fids(folder).data).all()


def test_locating_imports_nothing_heavy():
    code = "import sys, spinkernel.vendors.locating; print({'numpy', 'nmrglue', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
