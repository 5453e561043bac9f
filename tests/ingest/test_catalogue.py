import os
import shutil
import unicodedata
from pathlib import Path

import pytest
from acquisitions import NEGATIVE, grid, record, schedule_of, write_acquisition

from spinkernel import InputError
from spinkernel.config.ingest import IngestSettings
from spinkernel.config.validation import checked_config
from spinkernel.ingest.discovery.absent_data import refuse_absent_data
from spinkernel.ingest.discovery.catalogue import catalogue
from spinkernel.jobs.file_facts import FileFacts
from spinkernel.kernels.identity import KernelId, Source

SCHEDULE = schedule_of(grid(1, 45), cycles=3)
ROOT = Path("raw_data")


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def add(name, vendor="opencore", virtual=False):
    return write_acquisition(ROOT / name, record(NEGATIVE, SCHEDULE, virtual=virtual), SCHEDULE, vendor)


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()


def listed(**settings):
    return catalogue(IngestSettings(**settings), FileFacts(Path("facts.json")))


def problems(**patterns):
    return {entry.folder.removeprefix("raw_data/"): entry.problem for entry in listed(**patterns).entries}


def test_acquisitions_are_found_at_any_depth_under_any_name():
    names = ["a b", "a-b", 'März/{x} it\'s "2"/deep', "試料"]
    for name in names:
        add(name, "bruker")
    add(".hidden")
    touch(ROOT / "a b/pdata/1/1r")
    touch(ROOT / "a b/processed by hand/1r")
    touch(ROOT / "a b/._ser")
    touch(ROOT / "notes/plan.txt")
    assert problems() == dict.fromkeys(names, "")
    assert len({entry.name for entry in listed().entries}) == len(names)
    assert {(entry.kernels[0], len(entry.files)) for entry in listed().entries} == {((1, 3), 4)}


def test_links_are_followed_but_not_in_circles_and_a_dead_one_is_a_fault(tmp_path):
    add("../disk/run")
    (ROOT / "linked").symlink_to(tmp_path / "disk")
    (tmp_path / "disk/back").symlink_to(tmp_path / "raw_data")
    (ROOT / "project").symlink_to(tmp_path)
    assert problems() == {"linked/run": ""}
    shutil.rmtree(tmp_path / "disk")
    assert "cannot be read" in problems()["linked"]
    assert listed().source == "measured"


def test_data_may_keep_its_own_folder_beside_the_schedule():
    (add("sample/1", "bruker") / "schedule.csv").rename(ROOT / "sample/Schedule.CSV")
    (entry,) = listed().entries
    assert (entry.folder, entry.data_folder, entry.problem) == ("raw_data/sample", "raw_data/sample/1", "")
    (add("sample/2", "bruker") / "schedule.csv").unlink()
    assert "2 different data sets (1/ser, 2/ser)" in problems()["sample"]


def test_bad_folders_are_listed_with_their_fault():
    (add("bare") / "schedule.csv").unlink()
    add("both")
    add("both", "bruker")
    (add("garbled") / "schedule.csv").write_text("?")
    found = problems()
    assert "data with no schedule" in found["bare"]
    assert "2 different data sets" in found["both"]
    assert listed(include=["garbled"]).entries[0].kernels is None


def test_a_schedule_that_awaits_its_data_is_only_noted():
    touch(ROOT / "next/schedule.csv")
    assert (listed().source, listed().entries) == ("virtual", [])
    assert listed().notes == ["raw_data/next has a schedule.csv, but no FIDs yet, and no column value."]


def test_a_schedule_with_values_is_an_acquisition_even_beside_a_spectrum_or_if_it_is_garbled():
    for name, rows in (("table", "3,0,0,1"), ("beside", "3,0,0,1"), ("garbled", "3,0,0,0,5")):
        touch(path := ROOT / name / "schedule.csv")
        path.write_text(f"cycles,forward1_deg,backward1_deg,value\n{rows}")
    touch(ROOT / "beside/1r")
    touch(add("fids") / "Regions.csv")
    found = {entry.folder.removeprefix("raw_data/"): entry for entry in listed().entries}
    assert [name for name, entry in found.items() if entry.is_table] == ["beside", "garbled", "table"]
    assert (listed().source, found["table"].kernels, found["garbled"].kernels) == ("measured", [(1, 3)], None)
    assert found["fids"].regions in found["fids"].files
    check_presence("table", "beside")


@pytest.mark.parametrize("pattern", ["été", "raw_data/été/", "été/*", "run [*", "été/run [2]", "run [2]"])
def test_patterns_choose_among_folders(pattern):
    # As macOS spells accents.
    chosen = unicodedata.normalize("NFD", "été/run [2]")
    add(chosen)
    add("winter/run 2")
    assert list(problems(exclude=[pattern])) == ["winter/run 2"]
    assert list(problems(include=[pattern])) == [chosen]
    assert listed(exclude=["sumer"]).notes == ["ingest.exclude: the pattern 'sumer' matches no acquisition."]


def test_virtual_files_serve_only_until_there_is_measured_data():
    add("rehearsal", virtual=True)
    assert (listed().source, list(problems())) == ("virtual", ["rehearsal"])
    add("real")
    assert (listed().source, list(problems())) == ("measured", ["real"])
    assert listed(exclude=["real"]).source == "virtual"


def test_other_formats_are_listed_unless_they_lie_inside_an_acquisition():
    touch(ROOT / "jeol/run-1-1.jdf")
    touch(add("good") / "for comparison/run-1-1.jdf")
    assert list(problems()) == ["good", "jeol"]


def check_presence(*earlier, **settings):
    refuse_absent_data(
        {}, [f"raw_data/{name}" for name in earlier], listed(**settings), IngestSettings(**settings)
    )


@pytest.mark.parametrize("others", [[], ["local/run"]])
@pytest.mark.parametrize(
    ("leave", "cause"),
    [
        (lambda path: path.symlink_to("../unmounted"), "raw_data/nas is a link that leads nowhere"),
        (Path.mkdir, "raw_data/nas holds no FIDs any more"),
        (lambda path: touch(path / "NOT MOUNTED"), "raw_data/nas holds no FIDs any more"),
        (lambda path: touch(path / "may/run/schedule.csv"), "raw_data/nas/may/run holds no FIDs any more"),
    ],
)
def test_absent_data_stop_the_run_until_they_are_excluded(others, leave, cause):
    ROOT.mkdir()
    for name in others:
        add(name)
    leave(ROOT / "nas")
    with pytest.raises(InputError, match=f"(?s){cause}.*virtual data, set ingest.exclude"):
        check_presence("nas/may/run", *others)
    check_presence("nas/may/run", *others, exclude=["nas"])
    check_presence("nas/may/run", *others, exclude=["*"])


def test_a_mount_point_may_have_a_name_in_another_encoding():
    add("local")
    (ROOT / os.fsdecode(b"m\xe4rz")).mkdir()
    with pytest.raises(InputError, match="empty mount point"):
        check_presence(r"m\xe4rz/run", "local")


def test_the_last_measured_folder_cannot_just_go():
    with pytest.raises(InputError, match="raw_data is missing"):
        check_presence("run")
    add("rehearsal", virtual=True)
    with pytest.raises(InputError, match="no measured folder is in use"):
        check_presence("run")


def test_include_may_be_narrowed_but_not_misspelt():
    add("march/run")
    add("april/run")
    for include in (["mrach"], ["april", "mrach"]):
        with pytest.raises(InputError, match="'mrach' matches no acquisition"):
            check_presence("march/run", "april/run", include=include)
    check_presence("march/run", "april/run", include=["april"])
    check_presence("march/run", "april/run", include=["march", "april", "may, still to come"])


def test_a_folder_may_go_or_be_renamed_among_its_siblings():
    add("march/new name")
    check_presence("march/old name", "march/removed", "february/run")


def test_samples_claim_their_folders_and_one_goes_into_the_figures():
    for name in ("March/gly 1", "March/gly 2", "caf"):
        add(name)
    samples = {"to come": ["later"], "glycine": ["March/gly*"], "CaF2": ["caf"]}
    found = listed(samples=samples)
    assert list(map(found.sample, found.entries)) == ["glycine", "glycine", "CaF2"]
    assert found.paper_sample == "glycine"
    assert "ingest.samples.to come: the pattern 'later' matches no acquisition." in found.notes
    assert listed(samples=samples, paper_sample="CaF2").paper_sample == "CaF2"
    schedule = (add("other") / "schedule.csv").rename("schedule.csv")
    assert listed(samples=samples).paper_sample == "glycine"
    schedule.rename(ROOT / "other/schedule.csv")
    assert listed(samples=samples).paper_sample == ""
    with pytest.raises(InputError, match="raw_data/March/gly 2 matches both glycine and second"):
        listed(samples=samples | {"second": ["* 2"]})


def test_a_misspelt_pattern_does_not_cost_a_sample_its_kernels():
    add("gly")
    stored = {KernelId(Source.MEASURED, 1, 3, "glycine"): ["raw_data/gly"]}

    def check(**samples):
        refuse_absent_data(stored, [], listed(samples=samples), IngestSettings(samples=samples))

    with pytest.raises(InputError, match=r"samples\.glycine: the pattern 'gyl' matches no"):
        check(glycine=["gyl"])
    check(glycine=["gly", "still to come"])
    check(renamed=["gly"])


@pytest.mark.parametrize(
    "name", ["", "..", "a/b", "a\\b", "{x}", "<x>", "=1", "a\n", "a ", "D1_N3.npz", "x" * 61]
)
def test_a_sample_name_that_is_no_safe_folder_name_is_refused(name):
    with pytest.raises(InputError, match=r"ingest\.samples: .* cannot name a folder"):
        checked_config({"ingest": {"samples": {name: ["*"]}}})


def test_sample_names_must_differ_and_the_papers_must_be_one_of_them():
    with pytest.raises(InputError, match="one folder on some disks"):
        checked_config({"ingest": {"samples": {"CaF2": ["a"], "caf2": ["b"]}}})
    with pytest.raises(InputError, match="'CaF' is not among"):
        checked_config({"ingest": {"samples": {"CaF2": ["a"]}, "paper_sample": "CaF"}})
