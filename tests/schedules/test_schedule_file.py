import numpy as np
import pytest
from acquisitions import scattered, schedule_of

from spinkernel.errors import InputError
from spinkernel.schedules.schedule_file import read_schedule, scheduled_kernels, write_schedule


@pytest.mark.parametrize("components", [1, 2])
def test_a_schedule_comes_back_exactly(tmp_path, components):
    schedule = schedule_of(scattered(components, 20), cycles=3)
    write_schedule(tmp_path / "schedule.csv", schedule)
    read = read_schedule(tmp_path / "schedule.csv")
    for name in ("cycles", "forward_deg", "backward_deg"):
        np.testing.assert_array_equal(getattr(read, name), getattr(schedule, name))
    assert scheduled_kernels(tmp_path / "schedule.csv") == [(components, 3)]


def test_echoes_and_references_of_a_typed_schedule(tmp_path):
    text = "Tuesday\nBackward1 (deg);Cycles;Forward1 (deg)\n0;0;0\n22,5;2;22,5\n-90;2;90\n0;1,0;5,625\n"
    (tmp_path / "schedule.csv").write_text(text)
    schedule = read_schedule(tmp_path / "schedule.csv")
    assert schedule.forward_deg.ravel().tolist() == [0, 22.5, 90, 5.625]
    assert schedule.is_reference.tolist() == [True, False, False, False]
    assert schedule.is_echo.tolist() == [False, True, True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cycles,forward1_deg,backward1_deg\n1.5,0,0", "line 2: cycles must be a whole number"),
        ("cycles,forward1_deg,backward1_deg\n-1,0,0", "line 2: cycles must be a whole number"),
        ("cycles,forward1_rad,backward1_rad\n1,0,0", "no column 'forward1_deg'"),
        ("cycles,forward1_deg,backward1_deg,forward2,backward2\n1,0,0,0,0", "no column 'forward2_deg'"),
        ("cycles,forward1_deg,backward1_deg,forward3_deg\n1,0,0,0", "3 components"),
    ],
)
def test_a_wrong_schedule_is_refused(tmp_path, text, message):
    (tmp_path / "schedule.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_schedule(tmp_path / "schedule.csv")
