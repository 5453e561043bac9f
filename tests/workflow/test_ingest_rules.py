import csv
import html
import os
import shutil
from dataclasses import replace

import pytest
from acquisitions import NEGATIVE, grid, largest_error, record, schedule_of, wave_kernel, write_acquisition
from scratch_project import ScratchProject, jobs_in

from spinkernel import load_kernel
from spinkernel.files.spreadsheet import read_table
from spinkernel.report.sections import load_section
from spinkernel.schedules.schedule import write_schedule

BROAD = wave_kernel({0: 1, 2: 1})
AWKWARD = "März 2/{run} it's \"<b>$1"
SUMMARIES = {"list_kernel_states", "count_spins", "check_acquisitions", "summarise_run", "ingest"}
OWN_JOBS = dict.fromkeys(
    {"ingest_acquisition", "draw_quality_page", "fit_kernel", "accept_kernel", *SUMMARIES}, 1
)

pytestmark = pytest.mark.slow


def add(project, name, cycles, truth=NEGATIVE, rows=None, **recording):
    schedule = schedule_of(grid(1, 5), cycles)
    return write_acquisition(project.raw_data / name, record(truth, schedule[:rows], **recording), schedule)


def made(project, pattern):
    return sorted(path.relative_to(project.results).as_posix() for path in project.results.glob(pattern))


def test_only_what_an_acquisition_feeds_runs_again(tmp_path):
    project = ScratchProject(tmp_path)
    add(project, AWKWARD, 1)
    add(project, os.fsdecode(b"stopp\xe9"), 3, rows=5)
    add(project, "barely begun", 3, rows=1, seed=3)
    assert "acquire_virtually" not in jobs_in(project.run("ingest"))
    states = read_table(project.results / "quality/kernels.csv")
    assert states.texts("state") == ["complete", "incomplete"]
    assert (states.texts("rows_acquired"), states.texts("rows_scheduled")) == (["40", "4"], ["40", "80"])
    assert "D = 1, N = 3 is incomplete" in load_section(project.results / "quality/kernels.json").attention[0]
    assert read_table(project.results / "tables/spin_counting.csv").texts("cycles") == ["1", "3"]
    (page,) = project.results.glob("quality/acquisitions/Marz*.html")
    assert "&lt;b&gt;$1 (measured)" in page.read_text(encoding="utf-8")

    data = add(project, "new {x}", 2, seed=1) / "fids.opd"
    assert jobs_in(project.run("ingest")) == OWN_JOBS
    assert largest_error(load_kernel(project.results / "kernels/measured/D1_N2.npz"), NEGATIVE) < 0.01

    before = data.stat()
    add(project, "new {x}", 2, BROAD, seed=2)
    for path in data.parent.iterdir():
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert jobs_in(project.run("ingest")) == OWN_JOBS
    assert largest_error(load_kernel(project.results / "kernels/measured/D1_N2.npz"), BROAD) < 0.01

    shutil.rmtree(data.parent)
    assert jobs_in(project.run("ingest")).keys() == {*SUMMARIES, "remove_obsolete_outputs"}
    assert made(project, "kernels/*/*") == ["kernels/measured/D1_N1.npz", "kernels/measured/D1_N3.npz"]
    assert made(project, "**/acquisitions/**/new-*") == made(project, "pools/*/D1_N2.*") == []

    shutil.rmtree(project.results / "kernels")
    assert jobs_in(project.run("ingest", "-n"))["accept_kernel"] == 2


def test_the_source_switches_and_leaves_nothing_of_the_old_one(tmp_path):
    project = ScratchProject(tmp_path)
    add(project, "rehearsal", 1, virtual=True)
    project.run("ingest")
    assert load_kernel(project.results / "kernels/virtual/D1_N1.npz").source == "virtual"
    assert read_table(project.results / "tables/spin_counting.csv").texts("source") == ["virtual"]
    assert "Nothing here was measured" in (project.results / "quality/kernels.html").read_text(
        encoding="utf-8"
    )

    add(project, "real", 1, BROAD, seed=1)
    project.run("ingest")
    assert made(project, "kernels/*/*") == ["kernels/measured/D1_N1.npz"]
    assert made(project, "**/acquisitions/rehearsal-*") == []
    assert largest_error(load_kernel(project.results / "kernels/measured/D1_N1.npz"), BROAD) < 0.01

    shutil.rmtree(project.raw_data / "real")
    assert "no measured folder is in use" in project.run("ingest", succeeds=False)
    project.configure({"ingest": {"exclude": ["real"]}})
    project.run("ingest")
    assert made(project, "kernels/*/*") == ["kernels/virtual/D1_N1.npz"]
    assert made(project, "**/acquisitions/real-*") == []


def test_bad_folders_fail_alone_and_can_be_excluded(tmp_path):
    project = ScratchProject(tmp_path, {"ingest": {"samples": {"faulty": ["bad"]}}})
    add(project, "good", 1)
    (add(project, "bad/bare", 2) / "schedule.csv").unlink()
    (add(project, "bad/garbled", 2) / "schedule.csv").write_text("cycles,forward1_deg,backward1_deg\n2,x,0\n")
    os.truncate(add(project, "bad/cut", 2) / "fids.opd", 5000)
    (add(project, "bad/spectrum", 2) / "fids.opd").rename(project.raw_data / "bad/spectrum/1r")
    add(project, "bad/contradicts", 4, seed=1)
    add(project, "bad/this one", 4, BROAD, seed=2)
    output = project.run("ingest", succeeds=False)
    page = html.unescape((project.results / "quality/kernels.html").read_text(encoding="utf-8"))
    table = (project.results / "tables/spin_counting.csv").read_text(encoding="utf-8")
    good, *others = csv.DictReader(table.splitlines(keepends=True))
    assert float(good["cluster_size"]) == pytest.approx(18, rel=0.05)
    assert {(row["sample"], row["cluster_size"]) for row in others} == {("faulty", "")}
    for message in (
        "bare: data with no",
        "garbled/schedule.csv, line 2: 'x'",
        "cut: ",
        "spectrum: processed data",
    ):
        assert f"raw_data/bad/{message}" in output
        assert f"refused: raw_data/bad/{message}" in table or f"\nraw_data/bad/{message}" in table
        assert f"raw_data/bad/{message}" in page
    states = read_table(project.results / "quality/kernels.csv").texts("state")
    assert states == ["complete", "held back by a refused folder", "refused"]
    (bare,) = project.results.glob("quality/acquisitions/bad-bare-*.html")
    assert all(part in bare.read_text(encoding="utf-8") for part in ("data with no schedule", "<img"))
    assert made(project, "kernels/*/*") == ["kernels/measured/D1_N1.npz"]
    assert len(made(project, "quality/acquisitions/*.html")) == 7

    project.configure({"ingest": {"exclude": ["bad"]}})
    assert jobs_in(project.run("ingest")).keys() == {*SUMMARIES, "remove_obsolete_outputs"}


def contents(project):
    files = (path for path in project.results.rglob("*") if path.is_file() and "logs" not in path.parts)
    return {path: path.read_bytes() for path in files}


def test_results_outlast_a_bad_cell_and_an_absent_disk(tmp_path):
    project = ScratchProject(tmp_path / "project")
    add(project, "local", 1)
    schedule = add(project, "../../disk/run", 3, seed=1) / "schedule.csv"
    (project.raw_data / "nas").symlink_to(tmp_path / "disk")
    project.run("ingest", "results/figures/fig1.png")
    kept = {path: content for path, content in contents(project).items() if path.stem in ("fig1", "D1_N3")}
    kept = {path: content for path, content in kept.items() if "pools" not in path.parts}

    schedule.write_text(schedule.read_text().replace("\n3,", "\nthree,", 1))
    output = project.run("ingest", "results/figures/fig1.png", "--keep-going", succeeds=False)
    assert "'three'" in output
    assert len(kept) == 4
    assert kept.items() <= contents(project).items()
    assert "'three'" in (project.results / "tables/spin_counting.csv").read_text(encoding="utf-8")

    before = contents(project)
    shutil.rmtree(tmp_path / "disk")
    shutil.rmtree(project.folder / ".snakemake")
    assert "raw_data/nas is a link that leads nowhere" in project.run("simulation", "-n", succeeds=False)
    assert contents(project) == before

    project.configure({"ingest": {"exclude": ["*"]}})
    assert "results/kernels/measured" in project.run("ingest", "-n")
    assert contents(project) == before


def test_each_sample_has_its_own_kernels_and_counts(tmp_path):
    name = "CaF₂ (5% it's $1) [b]"
    project = ScratchProject(
        tmp_path, {"ingest": {"samples": {name: ["caf*"]}}, "spectrometer": {"gap_us": 4.5}}
    )
    add(project, "caf 1", 2, BROAD)
    # The other sample is a table of integrals, with no FIDs.
    schedule = schedule_of(grid(1, 5), 2)
    values = 500 * NEGATIVE(schedule.forward_deg, schedule.backward_deg) * 0.9**schedule.cycles
    (project.raw_data / "other").mkdir()
    write_schedule(project.raw_data / "other/schedule.csv", replace(schedule, values=values))
    project.run("ingest")
    assert largest_error(load_kernel(project.results / f"kernels/measured/{name}/D1_N2.npz"), BROAD) < 0.01
    assert largest_error(load_kernel(project.results / "kernels/measured/D1_N2.npz"), NEGATIVE) < 0.01
    with (project.results / "tables/spin_counting.csv").open(encoding="utf-8") as file:
        counts = {row["sample"]: row for row in csv.DictReader(file)}
    # Twice the mean square order of the weights that made the data, and two cycles of 12 × (4.5 + 1.5) µs.
    for sample, size in ((name, 4), ("", 18)):
        assert float(counts[sample]["cluster_size"]) == pytest.approx(size, rel=0.05)
        assert float(counts[sample]["echo_height"]) == pytest.approx(0.81, abs=0.03)
        assert float(counts[sample]["time_us"]) == 144

    project.config["ingest"]["samples"] = {"renamed": ["caf*"]}
    project.configure({})
    assert "ingest_acquisition" not in jobs_in(project.run("ingest"))
    assert made(project, "kernels/measured/*") == ["kernels/measured/D1_N2.npz", "kernels/measured/renamed"]
