import csv
import html
import os
import shutil

import numpy as np
import pytest
from acquisitions import NEGATIVE, grid, largest_error, record, schedule_of, wave_kernel, write_acquisition
from scratch_project import ScratchProject, jobs_in

from spinkernel import load_kernel
from spinkernel.files.spreadsheet import read_table
from spinkernel.report.sections import load_section

BROAD = wave_kernel({0: 1, 2: 1})
AWKWARD = "März 2/{run} it's \"<b>$1"
OWN_JOBS = {
    "ingest_acquisition": 1,
    "draw_quality_page": 1,
    "fit_kernel": 1,
    "list_kernel_states": 1,
    "count_spins": 1,
    "ingest": 1,
}
SUMMARIES = {"list_kernel_states": 1, "count_spins": 1, "ingest": 1}


def add(study, name, cycles, truth=NEGATIVE, rows=None, **recording):
    schedule = schedule_of(grid(1, 5), cycles)
    return write_acquisition(study.raw_data / name, record(truth, schedule[:rows], **recording), schedule)


def made(study, pattern):
    return sorted(path.relative_to(study.results).as_posix() for path in study.results.glob(pattern))


def test_only_what_an_acquisition_feeds_runs_again(tmp_path):
    study = ScratchProject(tmp_path)
    add(study, AWKWARD, 1)
    add(study, os.fsdecode(b"stopp\xe9"), 3, rows=5)
    add(study, "barely begun", 3, rows=1, seed=3)
    assert "acquire_virtually" not in jobs_in(study.run("ingest"))
    states = read_table(study.results / "quality/kernels.csv")
    assert states.texts("state") == ["complete", "incomplete"]
    assert (states.texts("rows_acquired"), states.texts("rows_scheduled")) == (["40", "4"], ["40", "80"])
    assert "D = 1, N = 3 is incomplete" in load_section(study.results / "quality/kernels.json").attention[0]
    assert read_table(study.results / "tables/spin_counting.csv").texts("cycles") == ["1"]
    (page,) = study.results.glob("quality/acquisitions/Marz*.html")
    assert "&lt;b&gt;$1 (measured)" in page.read_text(encoding="utf-8")

    data = add(study, "new {x}", 2, seed=1) / "fids.opd"
    assert jobs_in(study.run("ingest")) == OWN_JOBS
    assert largest_error(load_kernel(study.results / "kernels/measured/D1_N2.npz"), NEGATIVE) < 0.01

    before = data.stat()
    add(study, "new {x}", 2, BROAD, seed=2)
    for path in data.parent.iterdir():
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert jobs_in(study.run("ingest")) == OWN_JOBS
    assert largest_error(load_kernel(study.results / "kernels/measured/D1_N2.npz"), BROAD) < 0.01

    shutil.rmtree(data.parent)
    assert jobs_in(study.run("ingest")) == SUMMARIES
    assert made(study, "kernels/*/*") == ["kernels/measured/D1_N1.npz", "kernels/measured/D1_N3.npz"]
    assert made(study, "**/acquisitions/new-*") == []

    shutil.rmtree(study.results / "kernels")
    assert jobs_in(study.run("ingest", "-n"))["fit_kernel"] == 2


def test_the_source_switches_and_leaves_nothing_of_the_old_one(tmp_path):
    study = ScratchProject(tmp_path)
    add(study, "rehearsal", 1, virtual=True)
    study.run("ingest")
    assert load_kernel(study.results / "kernels/virtual/D1_N1.npz").source == "virtual"
    assert read_table(study.results / "tables/spin_counting.csv").texts("source") == ["virtual"]
    assert "Nothing here was measured" in (study.results / "quality/kernels.html").read_text(encoding="utf-8")

    add(study, "real", 1, BROAD, seed=1)
    study.run("ingest")
    assert made(study, "kernels/*/*") == ["kernels/measured/D1_N1.npz"]
    assert made(study, "**/acquisitions/rehearsal-*") == []
    assert largest_error(load_kernel(study.results / "kernels/measured/D1_N1.npz"), BROAD) < 0.01

    shutil.rmtree(study.raw_data / "real")
    assert "no measured folder is in use" in study.run("ingest", succeeds=False)
    study.configure({"ingest": {"exclude": ["real"]}})
    study.run("ingest")
    assert made(study, "kernels/*/*") == ["kernels/virtual/D1_N1.npz"]
    assert made(study, "**/acquisitions/real-*") == []


def test_the_virtual_campaign_gives_back_its_model(tmp_path):
    study = ScratchProject(tmp_path)
    study.run("results/quality/kernels.json")
    models = sorted(study.results.glob("virtual/model/*.npz"))
    assert {path.name[:2] for path in models} == {"D1", "D2"}
    for path in models:
        kernel = load_kernel(study.results / "kernels/virtual" / path.name)
        samples = np.random.default_rng(0).uniform(-2, 2, (100, kernel.components))
        np.testing.assert_allclose(kernel(samples), load_kernel(path)(samples), atol=0.03)


def test_bad_folders_fail_alone_and_can_be_excluded(tmp_path):
    study = ScratchProject(tmp_path)
    add(study, "good", 1)
    (add(study, "bad/bare", 2) / "schedule.csv").unlink()
    (add(study, "bad/garbled", 2) / "schedule.csv").write_text("cycles,forward1_deg,backward1_deg\n2,x,0\n")
    os.truncate(add(study, "bad/cut", 2) / "fids.opd", 5000)
    (add(study, "bad/spectrum", 2) / "fids.opd").rename(study.raw_data / "bad/spectrum/1r")
    add(study, "bad/contradicts", 4, seed=1)
    add(study, "bad/this one", 4, BROAD, seed=2)
    output = study.run("ingest", succeeds=False)
    page = html.unescape((study.results / "quality/kernels.html").read_text(encoding="utf-8"))
    for message in (
        "bare: data with no",
        "garbled/schedule.csv, line 2: 'x'",
        "cut: ",
        "spectrum: processed data",
    ):
        assert f"Error: raw_data/bad/{message}" in output
        assert f"raw_data/bad/{message}" in page
    states = read_table(study.results / "quality/kernels.csv").texts("state")
    assert states == ["complete", "held back by a refused folder", "refused"]
    (bare,) = study.results.glob("quality/acquisitions/bad-bare-*.html")
    assert all(part in bare.read_text(encoding="utf-8") for part in ("data with no schedule", "<img"))
    assert made(study, "kernels/*/*") == ["kernels/measured/D1_N1.npz"]
    assert len(made(study, "quality/acquisitions/*.html")) == 7

    study.configure({"ingest": {"exclude": ["bad"]}})
    assert jobs_in(study.run("ingest")) == SUMMARIES


def contents(study):
    files = (path for path in study.results.rglob("*") if path.is_file() and "logs" not in path.parts)
    return {path: path.read_bytes() for path in files}


def test_results_outlast_a_bad_cell_and_an_absent_disk(tmp_path):
    study = ScratchProject(tmp_path / "study")
    add(study, "local", 1)
    schedule = add(study, "../../disk/run", 3, seed=1) / "schedule.csv"
    (study.raw_data / "nas").symlink_to(tmp_path / "disk")
    study.run("ingest", "results/figures/fig1.png")
    kept = {path: content for path, content in contents(study).items() if "quality" not in path.parts}

    schedule.write_text(schedule.read_text().replace("\n3,", "\nthree,", 1))
    output = study.run("ingest", "results/figures/fig1.png", "--keep-going", succeeds=False)
    assert "'three'" in output
    assert kept.items() <= contents(study).items()

    before = contents(study)
    shutil.rmtree(tmp_path / "disk")
    shutil.rmtree(study.folder / ".snakemake")
    assert "raw_data/nas is a link that leads nowhere" in study.run("simulation", "-n", succeeds=False)
    assert contents(study) == before

    study.configure({"ingest": {"exclude": ["*"]}})
    assert "results/kernels/measured" in study.run("ingest", "-n")
    assert contents(study) == before


def test_each_sample_has_its_own_kernels_and_counts(tmp_path):
    name = "CaF₂ (5% it's $1) [b]"
    study = ScratchProject(
        tmp_path, {"ingest": {"samples": {name: ["caf*"]}}, "spectrometer": {"gap_us": 4.5}}
    )
    add(study, "caf 1", 2, BROAD)
    add(study, "other", 2, seed=1)
    study.run("ingest")
    assert largest_error(load_kernel(study.results / f"kernels/measured/{name}/D1_N2.npz"), BROAD) < 0.01
    assert largest_error(load_kernel(study.results / "kernels/measured/D1_N2.npz"), NEGATIVE) < 0.01
    with (study.results / "tables/spin_counting.csv").open(encoding="utf-8") as file:
        counts = {row["sample"]: row for row in csv.DictReader(file)}
    # Twice the mean square order of the weights that made the data, and two cycles of 12 × (4.5 + 1.5) µs.
    for sample, size in ((name, 4), ("", 18)):
        assert float(counts[sample]["cluster_size"]) == pytest.approx(size, rel=0.05)
        assert float(counts[sample]["echo_height"]) == pytest.approx(0.81, abs=0.03)
        assert float(counts[sample]["time_us"]) == 144

    study.config["ingest"]["samples"] = {"renamed": ["caf*"]}
    study.configure({})
    assert "ingest_acquisition" not in jobs_in(study.run("ingest"))
    assert made(study, "kernels/measured/*") == ["kernels/measured/D1_N2.npz", "kernels/measured/renamed"]
