import re

import numpy as np
import pytest

from spinkernel.errors import InputError
from spinkernel.schedules.regions import read_regions
from spinkernel.schedules.schedule import (
    RecordedSequence,
    Schedule,
    holds_values,
    read_schedule,
    scheduled_kernels,
    write_schedule,
)

HEADER = "cycles,forward1_deg,backward1_deg"
SEQUENCE = RecordedSequence(61.5, 1.125, 0.05, "--++++--")


def read(tmp_path, text):
    (tmp_path / "schedule.csv").write_text(text, encoding="utf-8")
    return read_schedule(tmp_path / "schedule.csv")


@pytest.mark.parametrize("sequence", [None, RecordedSequence(72), SEQUENCE])
@pytest.mark.parametrize("components", [1, 2])
def test_a_schedule_comes_back_exactly(tmp_path, components, sequence):
    angles = np.random.default_rng(0).uniform(-90, 90, (2, 20, components))
    schedule = Schedule(np.arange(20) % 2 * 3, *angles, np.arange(20) == 7, sequence)
    write_schedule(tmp_path / "schedule.csv", schedule)
    again = read_schedule(tmp_path / "schedule.csv")
    for name in ("cycles", "forward_deg", "backward_deg", "skip"):
        np.testing.assert_array_equal(getattr(again, name), getattr(schedule, name))
    assert again.sequence == again[5:].sequence == sequence
    assert again[5:].skip.argmax() == 2
    # Nothing that a spreadsheet would run, or show with a quote.
    assert not re.search(r",['=+]|,-\D", (tmp_path / "schedule.csv").read_text())
    assert scheduled_kernels(tmp_path / "schedule.csv") == [(components, 3)]


def test_echoes_and_references_of_a_typed_schedule(tmp_path):
    text = "Tuesday\nBackward1 (deg);Cycles;Forward1 (deg)\n0;0;0\n22,5;2;22,5\n-90;2;90\n0;1,0;5,625\n"
    (tmp_path / "schedule.csv").write_text(text)
    schedule = read_schedule(tmp_path / "schedule.csv")
    assert schedule.forward_deg.ravel().tolist() == [0, 22.5, 90, 5.625]
    assert schedule.is_reference.tolist() == [True, False, False, False]
    assert schedule.is_echo.tolist() == [False, True, True, False]
    assert (schedule.skip.tolist(), schedule.sequence) == ([False] * 4, None)


@pytest.mark.parametrize("name", ["skip", "Skip?", "SKIPPED"])
def test_rows_to_skip_as_people_mark_them(tmp_path, name):
    marked, unmarked = (
        ["x", "X", " x ", "1", "1.0", "yes", "TRUE", "True", "WAHR", "✓"],
        ["", " ", "0", "0.0", "No", "FALSE"],
    )
    rows = "".join(f"\n1,0,0,{mark}" for mark in marked + unmarked)
    schedule = read(tmp_path, f"{HEADER},{name}{rows}\n1,0,0")
    assert schedule.skip.tolist() == [True] * len(marked) + [False] * (len(unmarked) + 1)


def test_the_sequence_survives_a_spreadsheet(tmp_path):
    header = "Pattern;cycles;forward1_deg;backward1_deg;Cycle (us);pulse_us;dipolar_share"
    rows = ";1;5,625;0;;;\n(--++++--);1;0;0;61,50;1,125;0,05\n'--++++--;1;9;0;61,5;1,125;0,050"
    assert read(tmp_path, f"{header}\n{rows}").sequence == SEQUENCE
    assert str(SEQUENCE) == "cycles of 61.5 µs, pulses of 1.125 µs, dipolar share 0.05, pattern --++++--"


def test_notes_that_share_a_name_with_the_sequence_are_only_notes(tmp_path):
    assert read(tmp_path, f"{HEADER},pattern,pulse_us\n1,0,0,good,about 2\n1,9,0,odd,3").sequence is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cycles,forward1_deg,backward1_deg\n1.5,0,0", "line 2: cycles must be a whole number"),
        ("cycles,forward1_deg,backward1_deg\n-1,0,0", "line 2: cycles must be a whole number"),
        ("cycles,forward1_rad,backward1_rad\n1,0,0", "no column 'forward1_deg'"),
        ("cycles,forward1_deg,backward1_deg,forward2,backward2\n1,0,0,0,0", "no column 'forward2_deg'"),
        ("cycles,forward1_deg,backward1_deg,forward3_deg\n1,0,0,0", "3 components"),
        *(
            (f"{HEADER},skip\n1,0,0,\n1,9,0,{mark}", "line 3: .* in column skip is unclear")
            for mark in ["?", "2", "-", "0.5", "maybe"]
        ),
        (f"{HEADER},cycle_us\n1,0,0,60\n1,9,0,61", "line 3: cycle_us is 61.0 here and 60.0 above"),
        (f"{HEADER},cycle_us\n1,0,0,sixty", "line 2: 'sixty' in column cycle_us is not a number"),
        (f"{HEADER},value\n1,0,0,1\n1,9,0,", "line 3: column value is empty; to leave the row out"),
        (f"{HEADER},value,value_error\n1,0,0,1,-1", "line 2: value_error cannot be negative"),
        (f"{HEADER},orders\n1,0,0,odd", "line 2: 'odd' in column orders is unclear"),
        (f"{HEADER},orders\n1,0,0,all\n1,9,0,even", "line 3: orders is even here and all above"),
        (f"{HEADER},cycle_us\n1,0,0,0", "cycle_us must be above 0"),
        (f"{HEADER},cycle_us\n1,0,0,1e999", "not a number"),
    ],
)
def test_a_wrong_schedule_is_refused(tmp_path, text, message):
    (tmp_path / "schedule.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_schedule(tmp_path / "schedule.csv")


def test_values_and_orders_as_a_spreadsheet_saves_them(tmp_path):
    header = "cycles;forward1_deg;backward1_deg;Value;Value error;Orders;skip"
    schedule = read(tmp_path, f"{header}\n1;0;0;1,5e3;2,5;All;\n1;90;0;#N/A;;;x\n1;180;0;−20;3;;")
    write_schedule(tmp_path / "again.csv", schedule)
    for each in (schedule, read_schedule(tmp_path / "again.csv")):
        assert (each.values.tolist(), each.value_errors.tolist()) == ([1500, 0, -20], [2.5, 0, 3])
        assert (each.period_deg, each.is_echo.tolist(), each[2:].values.tolist()) == (360, [1, 0, 0], [-20])


def test_an_empty_column_of_values_is_none(tmp_path):
    assert read(tmp_path, f"{HEADER},value,value_error\n1,0,0,,\n1,9,0,,").values is None
    assert not holds_values(tmp_path / "schedule.csv")


def test_regions_of_one_name_are_joined_and_their_ends_may_come_in_either_order(tmp_path):
    path = tmp_path / "regions.csv"
    path.write_text("Name;From (kHz);To (kHz)\nCH2;1,5;-0,5\n2;3;4\nCH2;9,5;11,5")
    assert read_regions(path) == {"CH2": [(-0.5, 1.5), (9.5, 11.5)], "2": [(3, 4)]}
    for row, message in ((",1,2", "line 2: the region has no name"), ("a,1,1.0", "line 2: .* no width")):
        path.write_text(f"name,from_khz,to_khz\n{row}")
        with pytest.raises(InputError, match=message):
            read_regions(path)
