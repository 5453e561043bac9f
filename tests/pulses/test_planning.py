import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinkernel.errors import InputError
from spinkernel.pulses.campaign import Plan, plan_campaign
from spinkernel.pulses.row_order import plan_schedules
from spinkernel.schedules.schedule_file import read_schedule, write_schedule


@pytest.fixture(scope="module")
def default_parts(spectrometer):
    plans = plan_campaign(spectrometer())
    return {name: schedule for plan in plans for name, schedule in plan_schedules(plan).items()}


def grid_indices(schedule, inner, outer):
    """Where each row that evolves lies on the grid of (x₁ − x₂, x₁′ − x₂′, x₂ − x₂′)."""
    rows = schedule[~schedule.is_reference]
    x, y = rows.forward_deg.T, rows.backward_deg.T
    sizes = np.array([inner, inner, outer])
    places = np.column_stack([x[0] - x[-1], y[0] - y[-1], x[-1] - y[-1]]) / 180 * sizes
    assert np.abs((places - np.rint(places)) * 180 / sizes).max() <= 180 / 1024
    return list(map(tuple, np.rint(places).astype(int) % sizes))


def orbit(point, inner, outer):
    a, b, c = point
    images = [(a, b, c), (b, a, -c), (-a, -b, -c), (-b, -a, c)]
    return frozenset((i % inner, j % inner, k % outer) for i, j, k in images)


@given(st.integers(4, 9), st.integers(4, 13), st.sampled_from([0, 0.1, 0.5, 1]), st.integers(1, 4))
def test_rows_and_their_images_cover_the_grid_once(inner, outer, fraction, parts):
    plan = Plan(2, 2, inner, outer, fraction, 20, 0, parts)
    points = [p for s in plan_schedules(plan).values() for p in grid_indices(s, inner, outer) if any(p)]
    grid = list(itertools.product(range(inner), range(inner), range(outer)))[1:]
    orbits = {orbit(point, inner, outer) for point in grid}
    assert {orbit(point, inner, outer) for point in points} == orbits
    assert len(orbits) == plan.distinct_points
    assert len(set(points)) == len(points)
    assert 0 <= len(points) - len(orbits) - fraction * (len(grid) - len(orbits)) < parts


@given(st.integers(4, 100), st.integers(30, 200), st.integers(2, 40), st.floats(0, 1), st.floats(0.2, 3))
def test_no_part_passes_the_limits(spectrometer, points, part_rows, echo_every, fraction, hours):
    campaign = {
        "grids_1d": [{"cycles": 1, "points": points}],
        "grids_2d": [{"cycles": 1, "inner_points": 5, "outer_points": 8}],
        "part_rows": part_rows,
        "part_hours": hours,
        "echo_every": echo_every,
        "mirrored_fraction": fraction,
    }
    for plan in plan_campaign(spectrometer(campaign=campaign, scans=4, recovery_s=5)):
        for schedule in plan_schedules(plan).values():
            assert len(schedule) <= min(part_rows, hours * 3600 / 20)


def test_one_component_keeps_every_point_and_takes_each_difference_before_its_mirror(default_parts):
    points = [c for _, _, c in grid_indices(default_parts["D1_N3/part01"], 1, 64) if c]
    assert sorted(points) == list(range(1, 64))
    assert {min(c, 64 - c) for c in points[:32]} == set(range(1, 33))


def test_the_first_part_holds_the_grid_of_every_second_point(default_parts):
    found = {orbit(point, 16, 32) for point in grid_indices(default_parts["D2_N3/part01"], 16, 32)}
    coarse = itertools.product(range(0, 16, 2), range(0, 16, 2), range(0, 32, 2))
    assert {orbit(point, 16, 32) for point in coarse} <= found


def test_each_part_is_bracketed_by_echoes_and_has_its_own_places_for_the_others(default_parts):
    for schedule in default_parts.values():
        assert schedule.is_echo[[0, -1]].all()
        assert np.flatnonzero(schedule.is_reference).tolist() == [1, len(schedule) - 2]
        assert np.diff(np.flatnonzero(schedule.is_echo)).max() <= 34
    assert len({schedule.is_echo.tobytes() for schedule in default_parts.values()}) == len(default_parts)


def test_a_two_component_part_holds_literal_swaps_to_compare(default_parts):
    schedule = default_parts["D2_N3/part03"]
    rows = {(*x, *y) for x, y in zip(schedule.forward_deg, schedule.backward_deg, strict=True)}
    assert sum(row[2:] + row[:2] in rows for row in rows if row[2:] != row[:2]) >= 40


def test_the_file_states_playable_angles_exactly(default_parts, tmp_path):
    write_schedule(tmp_path / "schedule.csv", default_parts["D2_N2/part01"])
    schedule = read_schedule(tmp_path / "schedule.csv")
    steps = np.hstack([schedule.forward_deg, schedule.backward_deg]) * 1024 / 360
    assert (steps == np.rint(steps)).all()
    assert (steps % 2).any()


def test_plans_ignore_settings_that_do_not_change_the_rows(spectrometer):
    changed = spectrometer(opencore={"channel": 1}, bruker={"power_w": 90}, pulse_us=2, recovery_s=4.9)
    assert plan_campaign(changed) == plan_campaign(spectrometer())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"campaign": {"grids_1d": [{"cycles": 1, "points": 8}] * 2}}, "two grids for the same cycles"),
        ({"campaign": {"grids_2d": [{"cycles": 1, "inner_points": 512, "outer_points": 512}]}}, "coarser"),
        ({"scans": 4000}, "lower scans"),
    ],
)
def test_a_campaign_that_cannot_be_divided_is_refused(spectrometer, changes, cause):
    with pytest.raises(InputError, match=cause):
        plan_campaign(spectrometer(**changes))
