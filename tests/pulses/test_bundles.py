import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from spinkernel.config.whole import part_of
from spinkernel.errors import InputError
from spinkernel.figures.pulse_sequence import cycle_table, draw_sequence
from spinkernel.pulses.campaign import plan_campaign
from spinkernel.pulses.limits import check_hardware
from spinkernel.pulses.replay.checking import READINGS
from spinkernel.pulses.replay.scans import segments_of
from spinkernel.pulses.sequence import Console, Sequence, loading_seconds, part_hours
from spinkernel.schedules.schedule import Schedule, read_schedule

SIXTEEN = "++----++--++++--"


def pulse_phases(scan):
    return [phase for _, phase in segments_of(scan.trains) if phase is not None]


def job_name(folder):
    return re.search(r"nameLineEdit=(.*)", (folder / "opencore/job.nmrjob").read_text())[1]


@pytest.mark.slow
@pytest.mark.parametrize(("console", "read"), READINGS)
def test_every_phase_step_is_played_exactly(spectrometer, write_part, tmp_path, console, read):
    angles = np.arange(1024)[:, None] * 360 / 1024
    write_part(tmp_path, spectrometer(dummy_scans=0), schedule=Schedule(np.ones(1024, int), angles, -angles))
    inverted = np.array([0, 0, 180, 180, 180, 180, 0, 0])
    for angle, scans in zip(angles[:, 0], read(tmp_path / console), strict=True):
        cycles = [*(angle + inverted) % 360, *(90 - angle + inverted) % 360]
        assert [pulse_phases(scan) for scan in scans] == [[0, 180, *cycles, 0], [0, 0, *cycles, 0]]
        assert [scan.receiver_deg for scan in scans] == [0, 180]


@pytest.mark.parametrize(("console", "read"), READINGS)
@pytest.mark.parametrize("scans", [2, 4, 6, 8])
def test_the_phase_cycle_leaves_only_the_starting_magnetisation(
    spectrometer, write_part, tmp_path, console, read, scans
):
    """Bloch's equations with 10% too strong pulses, a T₁ of 5 ms, ring-down and a receiver offset."""

    def reference_fid(start):
        total = 0
        for scan in reference:
            vector, segments = np.array([0.0, 0, start]), list(segments_of(scan.trains))
            first_pulse = next(index for index, (_, phase) in enumerate(segments) if phase is not None)
            for seconds, phase in segments[first_pulse:]:
                if phase is None:
                    kept = np.exp(-seconds / np.array([30e-6, 30e-6, 5e-3]))
                    vector = vector * kept + [0, 0, 1 - kept[2]]
                else:
                    axis = np.exp(1j * np.radians(phase))
                    vector = Rotation.from_rotvec([99 * axis.real, 99 * axis.imag, 0], degrees=True).apply(
                        vector
                    )
            total += (1j * vector[0] - vector[1] + (0.7 + 2j) * axis + 0.3) / np.exp(
                1j * np.radians(scan.receiver_deg)
            )
        return total / scans

    reference = read(write_part(tmp_path, spectrometer(scans=scans), components=1) / console)[1]
    assert abs(reference_fid(0)) < 0.001
    assert reference_fid(1) == pytest.approx(0.72, abs=0.03)
    assert reference_fid(0.5) == pytest.approx(reference_fid(1) / 2, abs=0.001)


@pytest.mark.parametrize(
    ("share", "long", "forward", "backward"), [(0, 8.5, 3.5, 3.5), (0.05, 8, 4, 2.5), (0.1, 7.5, 4.5, 1.5)]
)
def test_the_gaps_of_a_dipolar_share(spectrometer, share, long, forward, backward):
    sequence = part_of(spectrometer(dipolar_share=share), Sequence)
    assert sequence.gaps_us("forward") == {"half": forward / 2, "short": forward, "long": long}
    assert sequence.gaps_us("backward") == {"half": backward / 2, "short": backward, "long": long}
    assert (sequence.cycle_us, sequence.backward_cycle_us) == (60, 4 * (backward + long) + 12)
    assert sequence.anisotropy == (-1, 1 - 2 * share, 2 * share)


@pytest.mark.parametrize(("console", "read"), READINGS[:2])
@pytest.mark.parametrize("changes", [{"pattern": "++++----"}, {"pattern": SIXTEEN, "dipolar_share": 0.05}])
def test_the_figure_shows_the_cycles_that_are_played(
    spectrometer, write_part, tmp_path, console, read, changes
):
    settings = spectrometer(pulse_us=2, gap_us=3, **changes)
    sequence = part_of(settings, Sequence)
    table = cycle_table(sequence)
    echo = read(write_part(tmp_path, settings, components=1) / console)[0][1]
    cycles = [train.shape.segments for train in echo.trains if train.shape.pulses == len(sequence.pattern)]
    shown = cycles if sequence.dipolar_share else cycles[:1]
    seconds, phases = zip(
        *(event for cycle in shown for event in cycle[: 2 * len(sequence.pattern) + 1]), strict=True
    )
    assert np.array(seconds) * 1e6 == pytest.approx(table["length_us"])
    assert list(phases) == table["phase_deg"]
    assert sum(table["length_us"]) == (120 + 108 if sequence.dipolar_share else 60)
    assert len(draw_sequence(sequence).axes) == 1 + len(shown)


@pytest.mark.parametrize(("console", "read"), READINGS[:2])
def test_the_stated_time_is_the_time_played_and_loaded(spectrometer, write_part, tmp_path, console, read):
    settings = spectrometer(dummy_scans=30, scans=4)
    rows = read(write_part(tmp_path, settings) / console)
    played_s = sum(
        segment.seconds for scans in rows for scan in scans for segment in segments_of(scan.trains)
    )
    schedule, sequence = read_schedule(tmp_path / "schedule.csv"), part_of(settings, Sequence)
    stated_s = 3600 * part_hours(schedule, sequence, part_of(settings, Console))
    assert stated_s == pytest.approx(played_s + loading_seconds(schedule, sequence).sum(), rel=0.003)


def test_loading_a_row_takes_the_characters_that_opencore_sends(spectrometer, write_part, tmp_path):
    """Its own compiler sends 456 to 4,008 characters a row for the default sequence, at 3,840 a second."""
    settings = spectrometer()
    schedule = read_schedule(write_part(tmp_path, settings) / "schedule.csv")
    characters = 3840 * loading_seconds(schedule, part_of(settings, Sequence))
    assert (characters.min(), characters.max()) == pytest.approx((456, 4008))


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
        "README.md": [f"{rows} FIDs", f"{(rows * 16 + 2) * 9 / 3600:.1f} hours", "has run on hardware"],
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
        ({"points": 16385}, "points: 16,385 is more than the 16,384"),
        ({"pattern": "+++++---"}, "does not average"),
        ({"pattern": "+-+-+-+-"}, "does not average"),
        ({"recovery_s": 0.01}, "D1_N6 has a duty cycle of 0.012"),
        ({"recovery_s": 0.02, "pattern": SIXTEEN}, "D1_N6 has a duty cycle of 0.0127"),
        ({"pattern": "++----+++-+-+-+-"}, "does not average"),
        ({"gap_us": 20, "z_filter_us": 40}, "no longer than a cycle's long gap, 41.5 µs"),
        ({"dipolar_share": 0.15}, "backward cycle a gap of 0.5 µs.* the most is 0.125,"),
        ({"dipolar_share": 0.051}, "a gap of 4.01 µs.* nearest share is 0.05$"),
        ({"pattern": SIXTEEN, "dipolar_share": 0.1, "limits": {"train_ms": 1}}, "pulses for 1.296 ms"),
        ({"campaign": {"grids_1d": [{"cycles": 90, "points": 8}]}}, "D1_N90 pulses for 10.8 ms"),
    ],
)
def test_what_cannot_be_played_is_refused(spectrometer, changes, cause):
    settings = spectrometer(**changes)
    with pytest.raises(InputError, match=cause):
        check_hardware(settings, plan_campaign(settings))


@given(st.integers(8, 400), st.integers(40, 300), st.floats(0, 0.249))
def test_the_share_that_a_refusal_offers_is_accepted(spectrometer, pulse, gap, share):
    def check(share):
        settings = spectrometer(pulse_us=pulse / 80, gap_us=gap / 40, dipolar_share=share)
        check_hardware(settings, plan_campaign(settings))
        return part_of(settings, Sequence)

    try:
        sequence = check(share)
    except InputError as refusal:
        sequence = check(float(re.search(r"(?:most|nearest share) is ([\d.]+)", str(refusal))[1]))
    ticks = np.array([*sequence.gaps_us("forward").values(), *sequence.gaps_us("backward").values()]) / 0.0125
    assert ticks == pytest.approx(np.rint(ticks), abs=1e-9)
