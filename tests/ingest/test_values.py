from dataclasses import replace

import numpy as np
import pytest
from acquisitions import NEGATIVE, acquire, grid, ingested, record, scattered, schedule_of

from spinkernel.errors import InputError
from spinkernel.ingest.acquisition import load_acquisition, save_acquisition
from spinkernel.schedules.schedule import Schedule

SCHEDULE = schedule_of(scattered(1, 400), cycles=2)
TRUTH = NEGATIVE(SCHEDULE.forward_deg, SCHEDULE.backward_deg)
FIDS = record(NEGATIVE, SCHEDULE)


def misses(acquisition):
    return (acquisition.values - TRUTH[: len(acquisition.values)])[1:]


@pytest.mark.parametrize("noise", [0.002, 0.05])
def test_values_are_signed_and_their_errors_are_honest(noise):
    acquisition = acquire(NEGATIVE, SCHEDULE, noise=noise, delay=67.985)
    assert TRUTH.min() < -0.25
    assert np.std(misses(acquisition) / acquisition.errors[1:]) == pytest.approx(1, abs=0.15)
    assert acquisition.tally(2).echo_height == pytest.approx(0.81, abs=0.01 + noise)
    assert acquisition.clipped_rows == 0


def test_noise_that_a_filter_has_coloured_counts_in_full():
    white = np.random.default_rng(1).standard_normal((len(SCHEDULE), 131, 2)).view(complex)[..., 0]
    coloured = sum(white[:, shift : shift + 128] for shift in range(4))
    acquisition = ingested(replace(FIDS, data=FIDS.data + 1e4 * coloured), SCHEDULE)
    assert np.std(misses(acquisition) / acquisition.errors[1:]) == pytest.approx(1, abs=0.15)


def test_strong_drift_is_followed_past_the_last_echo():
    progress = np.linspace(0, 1, len(SCHEDULE))[:, None]
    drifting = record(NEGATIVE, SCHEDULE, drift=0).data * (1 - 0.3 * progress) * np.exp(9j * progress)
    acquisition = ingested(replace(FIDS, data=drifting[:-1]), SCHEDULE)
    assert np.abs(misses(acquisition)).max() < 0.006
    assert acquisition.tally(2).gain_drift == pytest.approx(0.3 / 0.85, abs=0.01)
    assert acquisition.tally(2).phase_drift_deg == pytest.approx(np.degrees(9), abs=5)


def test_an_offset_and_ringing_do_not_reach_the_values():
    data = FIDS.data + (3e5 - 1e5j)
    data[:, 0] += 5e6
    assert np.abs(misses(ingested(replace(FIDS, data=data), SCHEDULE))).max() < 0.005


def test_clipped_points_are_reported_and_skipped():
    clipped = np.clip(FIDS.data.view(float), -4e5, 4e5).view(complex)
    acquisition = ingested(replace(FIDS, data=clipped), SCHEDULE)
    assert acquisition.clipped_rows >= SCHEDULE.is_echo.sum()
    assert np.abs(misses(acquisition)).max() < 0.015


@pytest.mark.parametrize("rows", [1, 2, 3, 50])
def test_a_stopped_run_is_used_as_far_as_it_went(tmp_path, rows):
    save_acquisition(tmp_path / "run.npz", ingested(replace(FIDS, data=FIDS.data[:rows]), SCHEDULE))
    acquisition = load_acquisition(tmp_path / "run.npz")
    assert (acquisition.tally(2).rows_acquired, acquisition.tally(2).rows_scheduled) == (rows - 1, 426)
    np.testing.assert_allclose(acquisition.values[1:], TRUTH[1:rows], atol=0.005)


@pytest.mark.parametrize("rows", [3, 20, 427])
@pytest.mark.parametrize("seed", range(5))
def test_noise_alone_is_no_signal(rows, seed):
    noise = np.random.default_rng(seed).standard_normal((rows, 512, 2)).view(complex)[..., 0]
    with pytest.raises(InputError, match="run: no signal"):
        ingested(replace(FIDS, data=noise + 3), SCHEDULE)


def test_one_n_without_signal_is_named():
    weak = replace(SCHEDULE, cycles=np.where(np.arange(len(SCHEDULE)) < 200, SCHEDULE.cycles, 70))
    with pytest.raises(InputError, match="no signal at N = 70"):
        acquire(NEGATIVE, weak)


@pytest.mark.parametrize(
    ("schedule", "message"),
    [
        (SCHEDULE[:-1], "more FIDs than rows: 427 FIDs, but schedule.csv has 426"),
        (replace(SCHEDULE, backward_deg=SCHEDULE.backward_deg + 1), "no echo row for N = 2"),
        (replace(SCHEDULE, cycles=0 * SCHEDULE.cycles), "no echo row"),
        (SCHEDULE[np.roll(np.arange(len(SCHEDULE)), 1)], "does not belong.*are no echoes"),
        (schedule_of(grid(1, 0.4), 2, echo_every=21), "does not belong.*are no echoes"),
        (
            Schedule(np.r_[2, 2, 0, SCHEDULE.cycles[3:]], SCHEDULE.forward_deg, SCHEDULE.backward_deg),
            "not belong",
        ),
    ],
)
def test_a_schedule_that_does_not_fit_is_refused(schedule, message):
    with pytest.raises(InputError, match=f"run: .*{message}"):
        ingested(FIDS, schedule)


def test_a_dead_time_beyond_the_record_is_refused():
    with pytest.raises(InputError, match=r"ingest\.dead_time_us take 126 of the FIDs' 128 points"):
        ingested(replace(FIDS, group_delay=125), SCHEDULE)
