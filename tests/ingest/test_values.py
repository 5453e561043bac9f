import re
from dataclasses import replace

import numpy as np
import pytest
from acquisitions import NEGATIVE, acquire, ingested, record, scattered, schedule_of

from spinkernel.errors import InputError
from spinkernel.ingest.projection.acquisition import load_acquisition, save_acquisition
from spinkernel.schedules.schedule import RecordedSequence

SCHEDULE = schedule_of(scattered(1, 400), cycles=2)
TRUTH = NEGATIVE(SCHEDULE.forward_deg, SCHEDULE.backward_deg)
FIDS = record(NEGATIVE, SCHEDULE, drift=0)


def misses(acquisition):
    """But for the scale, which the fit sets."""
    values, truth = acquisition.values[1:], TRUTH[1 : len(acquisition.values)]
    return values - truth * (values @ truth) / (truth @ truth)


@pytest.mark.parametrize("noise", [0.002, 0.05])
def test_values_are_signed_and_their_errors_are_honest(noise):
    acquisition = acquire(NEGATIVE, SCHEDULE, noise=noise, drift=0, delay=67.985)
    assert TRUTH.min() < -0.25
    assert np.std(misses(acquisition) / acquisition.errors[1:]) == pytest.approx(1, abs=0.15)
    assert acquisition.findings == []


def test_noise_that_a_filter_has_coloured_counts_in_full():
    white = np.random.default_rng(1).standard_normal((len(SCHEDULE), 131, 2)).view(complex)[..., 0]
    coloured = sum(white[:, shift : shift + 128] for shift in range(4))
    acquisition = ingested(replace(FIDS, data=FIDS.data + 1e4 * coloured), SCHEDULE)
    assert np.std(misses(acquisition) / acquisition.errors[1:]) == pytest.approx(1, abs=0.15)


def test_a_phase_that_drifts_through_whole_turns_is_followed():
    turning = FIDS.data * np.exp(9j * np.linspace(0, 1, len(SCHEDULE)))[:, None]
    acquisition = ingested(replace(FIDS, data=turning), SCHEDULE)
    assert np.abs(misses(acquisition)).max() < 0.006
    assert np.ptp(acquisition.phases_deg[1:]) == pytest.approx(np.degrees(9), abs=10)


@pytest.mark.parametrize(("varying", "power"), [(False, 1), (True, 1), (False, 2)])
def test_a_background_is_named_and_kept_out_even_if_it_varies(varying, power):
    times_us = 4 * np.arange(128)
    mobile = 3e4 * np.exp(-((times_us / 400) ** power) + 2j * np.pi * 1.2e-3 * times_us)
    heights = np.where(np.arange(len(SCHEDULE)) < 150, 1 + varying, 1)
    acquisition = ingested(replace(FIDS, data=FIDS.data + np.outer(heights, mobile)), SCHEDULE)
    [finding] = acquisition.findings
    percent, offset_khz, decay_us = map(float, re.findall(r"\d[\d.]*", finding))
    assert (offset_khz, decay_us) == pytest.approx((1.2, 400), rel=0.05)
    assert percent == pytest.approx(3 * heights.mean(), rel=0.1)
    assert "mobile phase" in finding
    assert abs(misses(acquisition).mean()) < 0.001
    assert np.abs(misses(acquisition)).max() < 0.006


@pytest.mark.parametrize("height", [5e4, 1e7, 2**31])
def test_a_spike_costs_its_row_alone(height):
    data = FIDS.data.copy()
    data[[7, 30], [9, 50]] += height
    acquisition = ingested(replace(FIDS, data=data, full_scale=2**31), SCHEDULE)
    assert np.flatnonzero(acquisition.spiked).tolist() == [7, 30]
    assert acquisition.examples.window_us == ingested(FIDS, SCHEDULE).examples.window_us
    assert np.abs(acquisition.values - TRUTH)[1:][~acquisition.spiked[1:]].max() < 0.006


def test_an_offset_and_ringing_do_not_reach_the_values():
    data = FIDS.data + (3e5 - 1e5j)
    data[:, 0] += 5e6
    assert np.abs(misses(ingested(replace(FIDS, data=data), SCHEDULE))).max() < 0.005


def test_clipped_points_are_reported_and_skipped():
    clipped = np.clip(FIDS.data.view(float), -4e5, 4e5).view(complex)
    acquisition = ingested(replace(FIDS, data=clipped), SCHEDULE)
    [finding] = [each for each in acquisition.findings if "reach the receiver's limit" in each]
    assert int(finding.split()[0]) >= SCHEDULE.is_echo.sum()
    assert np.abs(misses(acquisition)).max() < 0.015


@pytest.mark.parametrize("rows", [1, 2, 3, 50])
def test_a_stopped_run_is_used_as_far_as_it_went(tmp_path, rows):
    schedule = replace(SCHEDULE, sequence=RecordedSequence(60, 1.5))
    save_acquisition(tmp_path / "run.npz", ingested(replace(FIDS, data=FIDS.data[:rows]), schedule))
    acquisition = load_acquisition(tmp_path / "run.npz")
    assert (acquisition.rows_acquired(2), acquisition.rows_scheduled) == (rows - 1, {2: 426})
    assert acquisition.schedule.sequence == schedule.sequence
    np.testing.assert_allclose(acquisition.values[1:], TRUTH[1:rows], atol=0.005)


@pytest.mark.parametrize("rows", [3, 20, 427])
@pytest.mark.parametrize("seed", range(5))
def test_noise_alone_is_no_signal(rows, seed):
    noise = np.random.default_rng(seed).standard_normal((rows, 512, 2)).view(complex)[..., 0]
    with pytest.raises(InputError, match="run: no signal"):
        ingested(replace(FIDS, data=noise + 3), SCHEDULE)


@pytest.mark.parametrize(
    ("schedule", "message"),
    [
        (SCHEDULE[:-1], "more FIDs than rows: 427 FIDs, but schedule.csv has 426"),
        (replace(SCHEDULE, backward_deg=SCHEDULE.backward_deg + 1), "no echo row for N = 2.*90°"),
        (replace(SCHEDULE, cycles=0 * SCHEDULE.cycles), "no echo row"),
    ],
)
def test_a_schedule_that_does_not_fit_is_refused(schedule, message):
    with pytest.raises(InputError, match=f"run: .*{message}"):
        ingested(FIDS, schedule)


def test_a_dead_time_beyond_the_record_is_refused():
    with pytest.raises(InputError, match=r"ingest\.dead_time_us take 126 of the FIDs' 128 points"):
        ingested(replace(FIDS, group_delay=125), SCHEDULE)
