"""The stamp, without Snakemake: it keeps its value exactly as long as a job's result is current."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

from spinkernel.jobs import running as job_runner
from spinkernel.jobs.receipts import RUN_MARKER, RUN_VARIABLE
from spinkernel.jobs.tracking import Tracker, start_run


class Params(dict):
    __getattr__ = dict.__getitem__


@dataclass(frozen=True)
class Settings:
    scale: float = 1


class Workflow:
    """One run of a workflow whose rule `first` copies `raw` to `middle`, and `second` that to `last`."""

    def __init__(self, scale=1, temporary=False):
        assert start_run()
        self.tracker = Tracker(Path.cwd(), leads_the_run=False)
        self.params = {
            "first": self.tracker.tracked("first", temporary=temporary, settings=lambda _: Settings(scale)),
            "second": self.tracker.tracked("second"),
        }

    def stamp(self, rule):
        return self.params[rule]["stamp"]({})

    def run(self, rule, body=lambda: None):
        source, target = {"first": ("raw", "middle"), "second": ("middle", "last")}[rule]
        params = Params(
            {key: value({}) if callable(value) else value for key, value in self.params[rule].items()}
        )
        job = SimpleNamespace(
            rule=rule,
            params=params,
            wildcards={},
            resources={},
            input=[RUN_MARKER, source],
            output=[target],
            log=["log"],
        )
        with job_runner.running(job):
            Path(target).write_text(Path(source).read_text())
            body()
        return params.stamp


@pytest.fixture
def first_stamp(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        os, "environ", {key: value for key, value in os.environ.items() if key != RUN_VARIABLE}
    )
    # These would outlast the test.
    monkeypatch.setattr(job_runner, "_exit_when_superseded", lambda _: None)
    monkeypatch.setattr(job_runner.gc, "freeze", lambda: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    for name, text in {"first.py": "x = 1", "second.py": "", "raw": "data"}.items():
        Path(name).write_text(text)
    workflow = Workflow()
    stamp = workflow.run("first")
    workflow.run("second")
    return stamp


def test_rewritten_files_and_comments_change_nothing(first_stamp):
    Path("raw").write_text("data")
    Path("first.py").write_text("x = 1  # A comment.")
    assert Workflow().stamp("first") == first_stamp
    assert Workflow().tracker.is_up_to_date("last")


@pytest.mark.parametrize("name", ["raw", "middle", "first.py"])
def test_another_input_output_or_script_gives_a_new_stamp_in_every_run(first_stamp, name):
    Path(name).write_text("other")
    assert len({first_stamp, Workflow().stamp("first"), Workflow().stamp("first")}) == 3
    assert not Workflow().tracker.is_up_to_date("last")


def test_other_settings_give_a_new_stamp_until_they_are_taken_back(first_stamp):
    assert Workflow(scale=2).stamp("first") != first_stamp
    assert Workflow().stamp("first") == first_stamp


def test_only_a_temporary_output_may_be_missing(first_stamp):
    Path("middle").unlink()
    assert Workflow().stamp("first") != first_stamp
    assert Workflow(temporary=True).stamp("first") == first_stamp


@pytest.mark.parametrize("body", [lambda: 1 / 0, lambda: Path("raw").write_text("swapped")])
def test_a_job_that_fails_or_whose_input_changes_under_it_is_not_finished(first_stamp, body):
    with pytest.raises(SystemExit):
        Workflow().run("first", body)
    Path("raw").write_text("data")
    assert Workflow().stamp("first") != first_stamp
