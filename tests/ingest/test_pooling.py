from dataclasses import replace

import numpy as np
import pytest
from acquisitions import (
    NEGATIVE,
    acquire,
    fitted,
    grid,
    ingested,
    largest_error,
    record,
    scattered,
    schedule_of,
    spin_kernel,
    wave_kernel,
)

from spinkernel.errors import InputError
from spinkernel.schedules.schedule import RecordedSequence

OTHER_SAMPLE = wave_kernel({0: 0.25, 2: 0.55, 4: 0.15, 6: 0.05})
SCHEDULE = schedule_of(grid(1, 5))
HALF_PERIOD = np.linspace(0, 90, 33)[:, None], np.zeros((33, 1))


def scrambled(schedule):
    """Echoes and references keep their places, so that only the values can give it away."""
    order = np.arange(len(schedule))
    free = ~schedule.is_echo & ~schedule.is_reference
    order[free] = np.random.default_rng(3).permutation(order[free])
    return schedule[order]


@pytest.mark.slow
def test_parts_determine_together_what_none_does_alone():
    schedules = [schedule_of(scattered(2, 40, seed)) for seed in range(6)]
    parts = [acquire(NEGATIVE, each, f"part {seed}", seed=seed) for seed, each in enumerate(schedules)]
    assert fitted(parts[0]).incomplete
    assert largest_error(fitted(*parts), NEGATIVE) < 0.01


def test_a_noisy_acquisition_does_not_spoil_a_quiet_one():
    quiet, noisy = (
        acquire(NEGATIVE, SCHEDULE, "quiet"),
        acquire(NEGATIVE, SCHEDULE, "noisy", noise=0.1, seed=1),
    )
    assert largest_error(fitted(quiet, noisy), NEGATIVE) < 0.004


def test_a_copy_counts_once_even_if_it_was_taken_midway():
    fids = record(NEGATIVE, SCHEDULE)
    midway = ingested(replace(fids, data=fids.data[:20].astype(np.complex64)), SCHEDULE, "midway")
    whole = ingested(fids, SCHEDULE, "whole")
    alone, pooled = fitted(whole), fitted(midway, whole, ingested(fids, SCHEDULE, "again"))
    assert pooled.settings == alone.settings | {"copies": ["midway", "again"]}
    repeated = fitted(whole, acquire(NEGATIVE, SCHEDULE, "repeat", seed=1))
    assert repeated.settings["rows_acquired"] == 2 * alone.settings["rows_acquired"]


def test_a_copy_with_another_schedule_is_refused():
    acquisition = acquire(NEGATIVE, SCHEDULE, "one")
    with pytest.raises(InputError, match=r"one and two .* same FIDs with different schedules"):
        fitted(acquisition, replace(acquisition, folder="two", schedule=scrambled(SCHEDULE)))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (grid(1, 5), grid(1, 5)),
        (HALF_PERIOD, (HALF_PERIOD[0] + 1.40625, HALF_PERIOD[1])),
        pytest.param(scattered(2, 800, 1), scattered(2, 100, 2), marks=pytest.mark.slow),
    ],
)
def test_two_samples_contradict_each_other(first, second):
    one = acquire(NEGATIVE, schedule_of(first), "one")
    two = acquire(OTHER_SAMPLE, schedule_of(second), "two", seed=1)
    with pytest.raises(InputError, match=r"(one and two|two and one) contradict each other"):
        fitted(one, two)


@pytest.mark.parametrize(
    "angles",
    [
        grid(1, 5),
        HALF_PERIOD,
        scattered(1, 40),
        pytest.param(grid(2, 15), marks=pytest.mark.slow),
        pytest.param(scattered(2, 900), marks=pytest.mark.slow),
    ],
)
def test_scrambled_rows_are_refused(angles):
    schedule = schedule_of(angles)
    with pytest.raises(InputError, match=r"run: schedule\.csv does not belong"):
        fitted(ingested(record(NEGATIVE, schedule), scrambled(schedule)))


def test_values_far_from_any_kernel_are_refused():
    def no_kernel(forward, backward):
        return 1 - np.sin(np.radians(forward - backward))[:, 0] ** 8 * 2

    with pytest.raises(InputError, match="far from any valid kernel"):
        fitted(acquire(no_kernel, SCHEDULE))


def test_virtual_data_is_marked_and_never_pooled_with_measured():
    virtual = acquire(NEGATIVE, SCHEDULE, virtual=True)
    assert fitted(virtual).source == "virtual"
    with pytest.raises(InputError, match="virtual and measured"):
        fitted(virtual, acquire(NEGATIVE, SCHEDULE, seed=1))


def test_another_magnet_is_never_pooled_but_a_retune_is():
    first, fids = acquire(NEGATIVE, SCHEDULE, "first"), record(NEGATIVE, SCHEDULE, seed=1)
    assert not fitted(first, ingested(replace(fids, frequency_mhz=400.289), SCHEDULE)).incomplete
    for frequency_mhz in (300.13, 400.13):
        with pytest.raises(InputError, match=r"first and second .* frequencies.*ingest\.samples"):
            fitted(first, ingested(replace(fids, frequency_mhz=frequency_mhz), SCHEDULE, "second"))


def test_sequences_are_pooled_unless_what_they_record_differs():
    sequences = [RecordedSequence(60, 1.5, 0), None, RecordedSequence(60), RecordedSequence(60, 1.5, 0.05)]
    *alike, other = (
        acquire(NEGATIVE, replace(SCHEDULE, sequence=sequence), f"run{seed}", seed=seed)
        for seed, sequence in enumerate(sequences)
    )
    record = fitted(*alike[::-1]).settings
    assert (record["cycle_us"], record["sequence"]["pulse_us"]) == (60, 1.5)
    with pytest.raises(InputError, match=r"run0 and run3 .* sequences.*ingest\.samples"):
        fitted(*alike, other)


def test_a_folder_without_references_leaves_the_echo_height_to_the_others():
    bare = acquire(NEGATIVE, SCHEDULE[1:], "bare", seed=1)
    assert fitted(bare).settings["echo_height"] is None
    assert fitted(bare, acquire(NEGATIVE, SCHEDULE)).settings["echo_height"] == pytest.approx(0.9, abs=0.005)


def test_scatter_between_runs_is_in_the_error_and_more_rows_would_not_help():
    nearly = wave_kernel({0: 0.18, 2: 0.55, 4: 0.2, 6: 0.1})
    one = acquire(NEGATIVE, SCHEDULE, "one")
    alike, apart = (fitted(one, acquire(truth, SCHEDULE, "two", seed=1)) for truth in (NEGATIVE, nearly))
    assert alike.settings["worst_error"] < 0.005
    assert apart.settings["worst_error"] > 0.02
    assert "the runs differ" in apart.incomplete
    assert apart.settings["rows_needed"] is None


def test_the_folder_at_fault_is_named_and_not_its_partner():
    stuck = acquire(lambda forward, _: np.ones(len(forward)), SCHEDULE, "stuck", seed=1)
    with pytest.raises(InputError, match=r"^stuck: .*the phases did not step"):
        fitted(acquire(NEGATIVE, SCHEDULE, "good"), stuck)


@pytest.mark.parametrize("rows", [3, 4, 7])
def test_a_part_that_has_barely_begun_does_no_harm(rows):
    truth, schedule = spin_kernel(spins=5, tau=1.2), schedule_of(scattered(2, 100, seed=1))
    finished = acquire(truth, schedule_of(scattered(2, 200)), "finished")
    begun = ingested(record(truth, schedule[:rows], seed=1), schedule, "begun")
    assert largest_error(fitted(finished, begun), truth) < 0.006


def test_a_run_lost_in_the_noise_is_left_out_and_named():
    faint = acquire(lambda forward, _: 1.0 * SCHEDULE.is_reference, SCHEDULE, "faint", seed=1)
    kernel = fitted(acquire(NEGATIVE, SCHEDULE), faint)
    assert largest_error(kernel, NEGATIVE) < 0.004
    assert (
        "faint: Its signal is lost in the noise, so it is left out of the pool."
        in kernel.settings["findings"]
    )
