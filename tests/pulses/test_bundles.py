import re

import numpy as np
import pytest

from spinkernel.config.whole import part_of
from spinkernel.errors import InputError
from spinkernel.figures.pulse_sequence import cycle_table
from spinkernel.pulses.campaign import plan_campaign
from spinkernel.pulses.limits import check_hardware
from spinkernel.pulses.replay.checking import READINGS
from spinkernel.pulses.sequence import Sequence
from spinkernel.schedules.schedule import Schedule
from spinkernel.schedules.schedule_file import read_schedule


def job_name(folder):
    return re.search(r"nameLineEdit=(.*)", (folder / "opencore/job.nmrjob").read_text())[1]


@pytest.mark.parametrize(("console", "read"), READINGS)
def test_every_phase_step_is_played_exactly(spectrometer, write_part, tmp_path, console, read):
    angles = np.arange(1024)[:, None] * 360 / 1024
    write_part(tmp_path, spectrometer(), schedule=Schedule(np.ones(1024, int), angles, -angles))
    inverted = np.array([0, 0, 180, 180, 180, 180, 0, 0])
    for angle, scans in zip(angles[:, 0], read(tmp_path / console), strict=True):
        for step, scan in enumerate(scans):
            phases = [phase for train in scan.trains for _, phase in train.segments if phase is not None]
            assert phases == [*(angle + inverted) % 360, *(90 - angle + inverted) % 360, 90 * step]
            assert scan.receiver_deg == 90 * step


@pytest.mark.parametrize(("console", "read"), READINGS)
def test_the_figure_shows_the_cycle_that_is_played(spectrometer, write_part, tmp_path, console, read):
    settings = spectrometer(pulse_us=2, gap_us=3, pattern="++++----")
    table = cycle_table(part_of(settings, Sequence))
    assert table["length_us"] == [1.5, 2, 8, 2, 3, 2, 8, 2, 3, 2, 8, 2, 3, 2, 8, 2, 1.5]
    echo = read(write_part(tmp_path, settings) / console)[0][0]
    seconds, phases = zip(*next(t for t in echo.trains if len(t.segments) > 16).segments[:17], strict=True)
    assert np.array(seconds) * 1e6 == pytest.approx(table["length_us"])
    assert list(phases) == table["phase_deg"]


def test_the_config_reaches_both_consoles_and_the_sheet(spectrometer, write_part, tmp_path):
    settings = spectrometer(
        frequency_mhz=90.5,
        scans=16,
        recovery_s=9,
        dwell_us=4,
        points=100,
        opencore={"channel": 1, "amplitude_percent": 55, "intermediate_mhz": -180},
        bruker={"channel": 2, "power_w": 120},
    )
    rows = len(read_schedule(write_part(tmp_path, settings) / "schedule.csv"))
    wanted = {
        "opencore/program.ppg": [
            "F1Freq=#+180;",
            "=90.5;",
            "aPulse=55;",
            "NA=16;",
            "DW=4u;",
            "AL=100;",
            "(ch1;",
        ],
        "bruker/program.txt": ["pl2:f2", "(p1 ph1):f2", '"d1=9s"', '"acqt0='],
        "bruker/parameters.txt": [
            "2 td 200",
            f"1 td {rows}",
            "ns 16",
            "digmod digital",
            "swh 250000",
            "sfo2 90.5",
            "plw2 120",
        ],
        "README.md": [f"{rows} FIDs", f"{rows * 16 * 9 / 3600:.1f} hours", "has run on hardware"],
    }
    for path, pieces in wanted.items():
        text = (tmp_path / path).read_text(encoding="utf-8")
        assert [piece for piece in [*pieces, job_name(tmp_path)] if piece not in text] == []
        assert not re.search("F3|:f1", text)
        assert path == "README.md" or text.isascii()


def test_a_job_s_name_follows_its_content(spectrometer, write_part, tmp_path):
    first, again = (job_name(write_part(tmp_path, spectrometer())) for _ in range(2))
    backwards = read_schedule(tmp_path / "schedule.csv")[::-1]
    stronger = job_name(write_part(tmp_path, spectrometer(opencore={"amplitude_percent": 11})))
    reordered = job_name(write_part(tmp_path, spectrometer(), schedule=backwards))
    assert first == again
    assert len({first, stronger, reordered}) == 3


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"pulse_us": 1.503}, r"pulse_us: 1.503 µs .* nearest is 1.5$"),
        ({"pulse_us": 0.0125}, "nearest is 0.05"),
        ({"gap_us": 3.5125}, "gap_us: .* multiple of 25 ns"),
        ({"gap_us": 0.5}, "below limits.shortest_gap_us"),
        ({"dwell_us": 0.33}, "dwell_us"),
        ({"pattern": "+++++---"}, "does not average"),
        ({"pattern": "+-+-+-+-"}, "does not average"),
        ({"recovery_s": 0.01}, "D1_N6 has a duty cycle of 0.0124"),
        ({"campaign": {"grids_1d": [{"cycles": 90, "points": 8}]}}, "D1_N90 pulses for 10.8 ms"),
    ],
)
def test_what_cannot_be_played_is_refused(spectrometer, changes, cause):
    settings = spectrometer(**changes)
    with pytest.raises(InputError, match=cause):
        check_hardware(settings, plan_campaign(settings))
