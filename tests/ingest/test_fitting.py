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
    write_acquisition,
)
from hypothesis import given
from hypothesis import strategies as st

from spinkernel import read_fids
from spinkernel.errors import InputError
from spinkernel.kernels.series import series_gram
from spinkernel.schedules.schedule import Schedule, read_schedule

SPINS = spin_kernel(spins=6, tau=2)
SHARP = wave_kernel({order: np.exp(-order / 5) for order in range(0, 60, 2)})


@pytest.mark.parametrize(("vendor", "delay"), [("opencore", 0), ("bruker", 67.985)])
@pytest.mark.parametrize(
    ("components", "step_deg"), [(1, 2.8125), pytest.param(2, 11.25, marks=pytest.mark.slow)]
)
def test_a_kernel_that_goes_negative_comes_back_from_files(tmp_path, vendor, delay, components, step_deg):
    schedule = schedule_of(grid(components, step_deg))
    write_acquisition(tmp_path, record(NEGATIVE, schedule, delay=delay), schedule, vendor)
    kernel = fitted(ingested(read_fids(tmp_path), read_schedule(tmp_path / "schedule.csv")))
    assert kernel.source == "measured"
    assert kernel(np.zeros((1, components)), np.eye(1, components) * np.pi / 2) < -0.25
    assert largest_error(kernel, NEGATIVE) < 0.01


@pytest.mark.parametrize(
    "angles",
    [
        grid(1, 22.5),
        pytest.param(grid(2, 22.5), marks=pytest.mark.slow),
        scattered(1, 20),
        pytest.param(scattered(2, 400), marks=pytest.mark.slow),
        (np.array([[5, 10, 15, 20, 30, 45, 60, 75, 90.0]]).T, np.zeros((9, 1))),
    ],
)
def test_any_schedule_that_is_fine_enough_gives_the_kernel_of_six_spins(angles):
    assert largest_error(fitted(acquire(SPINS, schedule_of(angles, echo_every=4))), SPINS) < 0.01


@given(st.lists(st.floats(0.05, 1), min_size=2, max_size=12), st.integers(0, 1000))
@pytest.mark.slow
def test_intensities_come_back_within_their_error(weights, seed):
    truth = wave_kernel({2 * index: weight for index, weight in enumerate(weights)})
    kernel = fitted(acquire(truth, schedule_of(grid(1, 2.8125), echo_every=8), seed=seed, noise=0.005))
    expected = np.r_[weights[0], np.divide(weights[1:], 2)] / sum(weights)
    found = kernel.unrepaired[len(kernel.unrepaired) // 2 :][: len(weights)]
    np.testing.assert_allclose(found, expected[: len(found)], atol=8 * kernel.settings["intensity_error"])
    assert largest_error(kernel, truth) < 0.02


def test_one_acquisition_feeds_several_kernels():
    blocks = [schedule_of(grid(1, 5), cycles) for cycles in (1, 4, 6)]
    names = ("cycles", "forward_deg", "backward_deg")
    columns = (np.concatenate([getattr(block, name) for block in blocks]) for name in names)
    schedule = Schedule(*columns)

    def truth(forward, backward):
        return np.where(
            schedule.cycles[: len(forward)] == 1, NEGATIVE(forward, backward), SHARP(forward, backward)
        )

    acquisition = ingested(record(truth, schedule[: 2 * len(blocks[0])]), schedule)
    assert largest_error(fitted(acquisition, cycles=1), NEGATIVE) < 0.01
    assert largest_error(fitted(acquisition, cycles=4), SHARP) < 0.01
    assert fitted(acquisition, cycles=4).settings["echo_height"] == pytest.approx(0.9**4, abs=0.02)
    assert "0 of 40 scheduled rows" in fitted(acquisition, cycles=6).incomplete


@pytest.mark.parametrize(
    ("truth", "angles", "noise", "cause"),
    [
        (SHARP, grid(1, 22.5), 0.002, "highest order"),
        (NEGATIVE, grid(2, 22.5), 0.002, "highest order"),
        (NEGATIVE, scattered(2, 60), 0.002, "highest order"),
        (NEGATIVE, scattered(1, 30) / 20, 0.002, "needed"),
        (NEGATIVE, scattered(1, 200).repeat(2, axis=2), 0.002, "highest order"),
        (NEGATIVE, grid(1, 5), 0.05, "more rows or scans"),
    ],
)
def test_rows_that_do_not_determine_the_kernel_leave_it_incomplete(truth, angles, noise, cause):
    kernel = fitted(acquire(truth, schedule_of(angles), noise=noise))
    with pytest.raises(InputError, match=f"incomplete: .* scheduled rows are acquired; .*{cause}"):
        kernel(np.zeros((1, kernel.components)))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_a_run_is_right_or_incomplete_wherever_it_stops(seed):
    truth = wave_kernel({order: np.exp(-order / 6) for order in range(0, 44, 2)})
    schedule = schedule_of(grid(1, 2.8125), seed=seed)
    stops = [*range(5, 45, 3), len(schedule)]
    kernels = [fitted(ingested(record(truth, schedule[:stop], seed=seed), schedule)) for stop in stops]
    assert max(largest_error(kernel, truth) for kernel in kernels if not kernel.incomplete) < 0.03
    assert not kernels[-1].incomplete


@pytest.mark.slow
def test_the_projection_makes_every_gram_matrix_valid_and_reports_its_size():
    acquisition = acquire(NEGATIVE, schedule_of(scattered(2, 1500)), noise=0.01)
    kernel, samples = fitted(acquisition), np.radians(scattered(2, 500, seed=5)[0])
    before, after = series_gram(kernel.unrepaired, samples), kernel(samples)
    assert np.linalg.eigvalsh(before)[0] < -0.01
    assert np.linalg.eigvalsh(after)[0] > -1e-10
    assert kernel.settings["repair"] == pytest.approx(np.abs(after - before).max(), rel=0.15)
    np.testing.assert_array_equal(fitted(acquisition, repair=False).coefficients, kernel.unrepaired)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.slow
def test_honest_data_raises_no_alarm_and_is_right_or_incomplete(seed):
    rng = np.random.default_rng(seed)
    components, truth = ((1, SHARP), (1, NEGATIVE), (2, NEGATIVE))[seed % 3]
    noise = rng.choice([0, 0.002, 0.02, 0.1])
    acquisitions = []
    for part in range(rng.integers(1, 4)):
        rows = rng.integers(2, 20**components * 2)
        schedule = schedule_of(scattered(components, rows, 10 * seed + part))
        reached = schedule[: rng.integers(len(schedule) // 2, len(schedule) + 1)]
        fids = record(truth, reached, seed=10 * seed + part, noise=noise)
        acquisitions.append(ingested(fids, schedule, f"part {part}"))
    kernel = fitted(*acquisitions)
    assert kernel.incomplete or largest_error(kernel, truth) < 0.02 + kernel.settings["worst_error"]
