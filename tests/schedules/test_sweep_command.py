import csv
import sys

import pytest

from spinkernel.cli import main
from spinkernel.schedules.schedule import RecordedSequence, read_schedule


@pytest.fixture
def command(monkeypatch, tmp_path):
    def run(line):
        monkeypatch.setattr(sys, "argv", ["spinkernel", "schedule", *line.split()])
        main()

    monkeypatch.chdir(tmp_path)
    return run


def rows_of(path):
    with path.open() as file:
        return [tuple(map(float, row)) for row in list(csv.reader(file))[1:]]


def test_the_phase_runs_fastest_by_default(command, tmp_path):
    command("--cycles 1-10 --steps 128 --span-deg 360")
    assert rows_of(tmp_path / "schedule.csv") == [
        (n, 2.8125 * i, 0) for n in range(1, 11) for i in range(128)
    ]


@pytest.mark.parametrize("cycles", ["4 0 1 2", "4,0,1,2", "4, 0..2", "4 --cycles 0-2"])
def test_the_cycles_may_run_fastest_in_the_order_given(command, tmp_path, cycles):
    command(f"--cycles {cycles} --steps 3 --span-deg 180 --inner cycles -o sweep.csv")
    assert rows_of(tmp_path / "sweep.csv") == [(n, shift, 0) for shift in (0, 60, 120) for n in (4, 0, 1, 2)]


@pytest.mark.parametrize(
    ("options", "phases"),
    [
        ("--steps 33 --span-deg 360 --include-end", [11.25 * i for i in range(33)]),
        ("--steps 4 --span-deg 180 --start-deg -90", [-90, -45, 0, 45]),
        ("--steps 48 --span-deg 1080", [22.5 * i for i in range(48)]),
        ("--steps 3 --span-deg -180 --start-deg 180 --include-end", [180, 90, 0]),
    ],
)
def test_a_sweep_may_hold_its_end_start_anywhere_and_take_several_turns(command, tmp_path, options, phases):
    command(f"--cycles 1 {options}")
    assert rows_of(tmp_path / "schedule.csv") == [(1, phase, 0) for phase in phases]


def test_a_single_quantum_sweep_has_no_echo_at_180_degrees(command, tmp_path):
    command("--cycles 1 --steps 5 --span-deg 360 --include-end --orders all")
    assert read_schedule(tmp_path / "schedule.csv").is_echo.tolist() == [True, False, False, False, True]


def test_a_folder_gets_a_schedule_that_records_the_cycle(command, tmp_path):
    (tmp_path / "run.1").mkdir()
    command("--cycles 2 --steps 7 --span-deg 180 --cycle-us 57.6 --output run.1")
    schedule = read_schedule(tmp_path / "run.1/schedule.csv")
    assert schedule.sequence == RecordedSequence(57.6)
    assert schedule.is_echo.tolist() == [True] + [False] * 6


def test_nothing_is_overwritten(command, tmp_path):
    (tmp_path / "schedule.csv").write_text("mine")
    (tmp_path / "link.csv").symlink_to("elsewhere.csv")
    for output in (".", "schedule.csv", "link.csv"):
        with pytest.raises(SystemExit, match="is already there"):
            command(f"--cycles 1 --steps 8 --span-deg 180 -o {output}")
    assert (tmp_path / "schedule.csv").read_text() == "mine"
    assert not (tmp_path / "elsewhere.csv").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("--cycles 1.5", "'1.5' is not a number of cycles"),
        ("--cycles 6-1", "rising range"),
        ("--cycles 200000", "from 0 to 100,000"),
        ("", "an N above 0"),
        ("--cycles 1 --steps 1", "2 steps or more"),
        ("--cycles 1 --steps 9999999999", "the most is 1,000,000"),
        ("--cycles 1 --span-deg 6.28", "90 degrees or more"),
        ("--cycles 1 --start-deg nan", "90 degrees or more"),
        ("--cycles 1 --start-deg 10", "no phase of this sweep is the echo"),
        ("--cycles 1 --span-deg 1440", "every phase of this sweep is an echo"),
        ("--cycles 1 --cycle-us nan", "above 0 µs"),
        ("--cycles 1 -o absent/schedule.csv", "no folder absent"),
    ],
)
def test_a_wrong_sweep_is_refused_and_writes_nothing(command, tmp_path, capsys, change, cause):
    with pytest.raises(SystemExit) as stop:
        command(f"--cycles 0 --steps 8 --span-deg 180 {change}")
    assert cause in f"{stop.value.code} {capsys.readouterr().err}"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("output", "advice"),
    [
        ("raw_data/a", "run snakemake"),
        ("raw_data/a/b.csv", "as schedule.csv"),
        (".", "copy that into raw_data/"),
    ],
)
def test_the_next_step_depends_on_where_the_schedule_is(command, tmp_path, capsys, output, advice):
    (tmp_path / "raw_data/a").mkdir(parents=True)
    command(f"--cycles 1 --steps 8 --span-deg 180 -o {output}")
    assert advice in capsys.readouterr().out
