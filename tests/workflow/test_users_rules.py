"""Rules and handlers that users add to their Snakefile work as they do in any other workflow."""

import os
import signal
import subprocess
import time

import pandas as pd
import pytest
from acquisitions import NEGATIVE, grid, record, schedule_of, write_acquisition
from scratch_project import ScratchProject, jobs_in

pytestmark = pytest.mark.slow


@pytest.fixture
def project(tmp_path):
    return ScratchProject(tmp_path)


def test_their_outputs_get_the_usual_handling_and_the_default_target_stays(project):
    project.add_rules('rule note:\n    output: "note.txt"\n    shell: "printf once >> {output}"\n')
    assert jobs_in(project.run("note")) == {"note": 1}
    project.run("note", "--force")
    assert (project.folder / "note.txt").read_text() == "once"
    assert jobs_in(project.run("--dry-run")).keys() >= {"write_report", "summarise_run"}


def test_a_rule_that_is_killed_halfway_runs_again(project):
    command = "printf half > {output}; test -e go || sleep 600; printf whole > {output}"
    project.add_rules(f'rule note:\n    output: "note.txt"\n    shell: "{command}"\n')
    note = project.folder / "note.txt"
    with subprocess.Popen(project.command("note"), cwd=project.folder, start_new_session=True) as process:
        while not note.exists():
            assert process.poll() is None
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGKILL)
    (project.folder / "go").touch()
    project.run("--unlock")
    project.run("note")
    assert note.read_text() == "whole"


def test_their_handlers_and_files_leave_the_removal_of_obsolete_outputs_alone(project):
    project.add_rules("".join(f'{name}:\n    print("my {name}")\n' for name in ("onstart", "onsuccess")))
    for name, cycles in (("kept", 1), ("dropped", 2)):
        schedule = schedule_of(grid(1, 5), cycles)
        write_acquisition(project.raw_data / name, record(NEGATIVE, schedule, seed=cycles), schedule)
    project.run("ingest")
    kernels = project.results / "kernels/measured"
    for name in ("D1_N2.png", "D1_N2_mine.npz"):
        (kernels / name).touch()
    project.configure({"ingest": {"exclude": ["dropped"]}})
    output = project.run("ingest")
    assert all(words in output for words in ("my onstart", "my onsuccess", "Open "))
    assert sorted(path.name for path in kernels.iterdir()) == ["D1_N1.npz", "D1_N2.png", "D1_N2_mine.npz"]
    assert "Nothing to be done" in project.run("ingest")


def test_a_rule_makes_the_table_and_may_change_its_columns(project):
    project.configure({"own_data": {"file": "table.csv", "target": "y", "task": "regression"}})
    project.add_rules(
        'rule table:\n    input: "source.csv"\n    output: "table.csv"\n    shell: "cp {input} {output}"\n'
    )
    table = pd.DataFrame({"a": [row * 7 % 31 for row in range(40)], "b": [row % 11 for row in range(40)]})
    table.assign(c=table.a % 4, y=table.a + table.b).to_csv(project.folder / "source.csv", index=False)
    assert jobs_in(project.run("table.csv", "--dry-run")) == {"table": 1}
    assert jobs_in(project.run("own_data", "--dry-run")).keys() >= {"table", "predict_own_data"}
    # Each Gram matrix is a job, so only one is tried. With measured data, no virtual campaign is run either.
    schedule = schedule_of(grid(1, 5), 1)
    write_acquisition(project.raw_data / "run", record(NEGATIVE, schedule), schedule)
    project.configure({"own_data": {"phases": "degrees", "taus": [0.3]}})
    project.run("own_data")
    assert "c" in pd.read_csv(project.results / "own_data/test_rows.csv")

    table.assign(y=table.a - table.b).to_csv(project.folder / "source.csv", index=False)
    project.run("own_data")
    tested = pd.read_csv(project.results / "own_data/test_rows.csv")
    assert "c" not in tested
    assert list(tested.y) == list(tested.a - tested.b)
    assert not list(project.results.glob("own_data/grams/*"))
    assert "Nothing to be done" in project.run("own_data")
