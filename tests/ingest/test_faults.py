"""Each artefact is allowed for and reported, and each mistake is refused with its cause."""

from dataclasses import replace

import numpy as np
import pytest
from acquisitions import (
    NEGATIVE,
    SETTINGS,
    acquire,
    fitted,
    grid,
    ingested,
    largest_error,
    record,
    scattered,
    schedule_of,
    wave_kernel,
)

from spinkernel.errors import InputError
from spinkernel.ingest.quality.diagnosis import diagnose

CLUSTERS = wave_kernel({order: np.exp(-(order**2) / 60) for order in range(-40, 41, 2)})
SCHEDULE = schedule_of(grid(1, 2.8125))
TURN = schedule_of((np.arange(0, 360, 5.0)[:, None], np.zeros((72, 1))))
FIDS = record(CLUSTERS, SCHEDULE, drift=0)


def scaled(factors):
    return ingested(replace(FIDS, data=FIDS.data * np.reshape(factors, (-1, 1))), SCHEDULE)


def assert_right_and_found(kernel, words):
    assert largest_error(kernel, CLUSTERS) < 0.006
    assert [sentence for sentence in kernel.settings["findings"] if words in sentence]


def test_a_clean_run_has_no_findings_and_gives_the_cluster_size():
    record = fitted(ingested(FIDS, SCHEDULE)).settings
    assert (record["findings"], record["dropped_rows"], record["rows_needed"]) == ([], {}, 0)
    assert abs(record["cluster_size"] - 60) < 3 * record["cluster_size_error"] < 6
    assert record["echo_height"] == pytest.approx(0.9, abs=0.003)
    orders = 2 * np.arange(len(record["intensities"]))
    misses = np.abs(record["intensities"] - np.exp(-(orders**2) / 60) / np.sqrt(15 * np.pi))
    assert (misses < 4 * np.array(record["intensity_errors"]) + 1e-6).all()


@pytest.mark.parametrize("shift_deg", [-3, 1, 8, 35])
def test_a_shift_is_measured_and_taken_out(shift_deg):
    acquisition = acquire(lambda forward, backward: CLUSTERS(forward - shift_deg, backward), SCHEDULE[1:])
    assert_right_and_found(fitted(acquisition), "shifted")
    assert diagnose(acquisition, SETTINGS)[0].shift_deg == pytest.approx([shift_deg], abs=0.05)


@pytest.mark.parametrize(("row", "factor"), [(10, 0.5), (30, 3), (55, 0.9), (40, 0.2)])
def test_a_step_in_gain_is_found(row, factor):
    assert_right_and_found(
        fitted(scaled(np.where(np.arange(len(SCHEDULE)) < row, 1, factor))), "gain stepped"
    )


def test_strong_drift_is_followed():
    assert_right_and_found(fitted(scaled(np.linspace(1, 0.7, len(SCHEDULE)))), "gain drifted")


@pytest.mark.parametrize("factor", [0, 0.5, 0.85, 1.5, -1])
def test_outliers_are_dropped_and_named(factor):
    values = CLUSTERS(SCHEDULE.forward_deg, SCHEDULE.backward_deg)
    rows = sorted([int(np.abs(values - 0.7).argmin()), int(np.flatnonzero(SCHEDULE.is_echo)[2])])
    kernel = fitted(scaled(np.where(np.isin(np.arange(len(SCHEDULE)), rows), factor, 1)))
    assert_right_and_found(kernel, "Dropped FID")
    assert kernel.settings["dropped_rows"] == {"run": [row + 1 for row in rows]}


def test_skipped_rows_have_no_say():
    skip = np.arange(len(SCHEDULE)) % 3 == 2
    data = np.where(skip[:, None], FIDS.data[::-1], FIDS.data)
    kernel = fitted(ingested(replace(FIDS, data=data), replace(SCHEDULE, skip=skip)))
    assert_right_and_found(kernel, "skipped in schedule.csv")
    assert kernel.settings["dropped_rows"] == {"run": (np.flatnonzero(skip) + 1).tolist()}


def test_odd_orders_stay_out_of_the_kernel():
    def with_odd(forward, backward):
        return CLUSTERS(forward, backward) + 0.06 * np.cos(np.radians(forward[:, 0]) + 0.4)

    assert_right_and_found(fitted(acquire(with_odd, TURN[1:])), "Odd orders")


@pytest.mark.parametrize(
    ("schedule", "played", "message"),
    [
        (SCHEDULE, lambda angles: 0 * angles, "the phases did not step"),
        (schedule_of(scattered(2, 200)), lambda angles: 0 * angles, "the phases did not step"),
        (SCHEDULE[1:], lambda angles: angles + 90, "90° of time reversal"),
        (schedule_of(scattered(2, 500))[1:], lambda angles: angles + 90, "90° of time reversal"),
        (SCHEDULE, lambda angles: 2 * angles, "360° was typed as 180°"),
        (TURN, lambda angles: angles / 2, "180° was typed as 360°"),
    ],
)
def test_a_mistake_is_refused_with_its_cause_and_still_diagnosed(schedule, played, message):
    truth = CLUSTERS if schedule.components == 1 else NEGATIVE
    acquisition = acquire(lambda forward, backward: truth(played(forward - backward), 0 * backward), schedule)
    with pytest.raises(InputError, match=f"^run: .*{message}") as refusal:
        fitted(acquisition)
    [diagnosis] = diagnose(acquisition, SETTINGS)
    assert diagnosis.refusal == str(refusal.value)
    assert np.isfinite(diagnosis.points.values).sum() == acquisition.rows_acquired(1)


@pytest.mark.parametrize(
    "schedule",
    [
        SCHEDULE[np.roll(np.arange(len(SCHEDULE)), 1)],
        schedule_of(grid(1, 2.8125), seed=1),
        schedule_of(grid(1, 2), echo_every=21),
    ],
)
def test_the_schedule_of_another_run_is_refused(schedule):
    with pytest.raises(InputError, match=r"run: schedule\.csv does not belong"):
        fitted(ingested(FIDS, schedule))


def test_references_weaker_than_the_echoes_are_refused():
    with pytest.raises(InputError, match=r"references .* are weaker"):
        fitted(scaled(np.where(SCHEDULE.is_reference, 0.3, 1)))


def test_an_n_lost_in_the_noise_costs_that_n_alone():
    both = schedule_of(grid(1, 1.40625))
    both = replace(both, cycles=np.where(np.arange(len(both)) < 80, both.cycles, 90))
    acquisition = acquire(CLUSTERS, both)
    assert largest_error(fitted(acquisition), CLUSTERS) < 0.01
    assert "lost in the noise" in fitted(acquisition, cycles=90).incomplete
    assert [each.curve is None for each in diagnose(acquisition, SETTINGS)] == [False, True]


def test_the_rows_said_to_be_needed_are_about_enough():
    few = fitted(acquire(CLUSTERS, schedule_of(scattered(1, 60)), noise=0.05))
    rows = 60 + few.settings["rows_needed"]
    enough = fitted(acquire(CLUSTERS, schedule_of(scattered(1, rows)), noise=0.05))
    assert few.settings["worst_error"] > 0.03
    assert enough.settings["worst_error"] == pytest.approx(SETTINGS.error_limit, rel=0.3)


@pytest.mark.parametrize("components", [1, 2])
@pytest.mark.parametrize("rows", [1, 2, 3, 4, 6, 9, 14, 25])
def test_the_first_rows_of_a_run_raise_no_alarm(components, rows):
    schedule = schedule_of(scattered(components, 100), seed=rows)
    [diagnosis] = diagnose(ingested(record(NEGATIVE, schedule[:rows]), schedule), SETTINGS)
    assert (diagnosis.refusal, diagnosis.dropped, diagnosis.rows_acquired) == ("", [], rows - 1)


@pytest.mark.slow
def test_the_band_of_a_page_is_that_of_the_kernel_file():
    acquisition = acquire(NEGATIVE, schedule := schedule_of(scattered(2, 400)), drift=0)
    [diagnosis], kernel = diagnose(acquisition, SETTINGS), fitted(acquisition)
    rows = schedule[diagnosis.points.rows][~schedule.is_echo[diagnosis.points.rows]]
    on_grid = kernel.standard_error(np.radians(rows.forward_deg), np.radians(rows.backward_deg)).diagonal()
    direct = diagnosis.points.fitted_errors[~schedule.is_echo[diagnosis.points.rows]]
    assert np.quantile(np.abs(on_grid / direct - 1), 0.9) < 0.15
