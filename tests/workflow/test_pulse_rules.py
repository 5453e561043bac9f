import csv

import pytest
from scratch_project import ScratchProject, jobs_in

pytestmark = pytest.mark.slow


def test_programs_follow_the_config_and_an_edited_one_is_written_anew(tmp_path):
    project = ScratchProject(tmp_path)
    programs = project.results / "pulse_programs"
    project.run("pulse_programs")
    with (programs / "replay.csv").open() as file:
        replayed = {row["part"] for row in csv.DictReader(file)}
    assert replayed == {"/".join(path.parts[-3:-1]) for path in programs.rglob("schedule.csv")} != set()
    assert {path.suffix for path in project.results.glob("figures/figS1.*")} == {".csv", ".pdf", ".png"}

    project.configure({"spectrometer": {"bruker": {"power_w": 80}, "dummy_scans": 4}})
    assert set(jobs_in(project.run("pulse_programs"))) == {
        "write_pulse_programs",
        "replay_pulse_programs",
        "summarise_run",
        "pulse_programs",
    }

    program = programs / "D1_N1/part01/bruker/program.txt"
    program.write_text(program.read_text().replace("long=8.5u", "long=7u"))
    assert "replay_pulse_programs" in jobs_in(project.run("pulse_programs"))
    assert "fwdlong=8.5u" in program.read_text()


def test_too_high_a_duty_cycle_is_refused_before_any_job(tmp_path):
    project = ScratchProject(tmp_path, {"spectrometer": {"recovery_s": 0.001}})
    assert "duty cycle" in project.run("pulse_programs", succeeds=False)
    assert not project.results.exists()
