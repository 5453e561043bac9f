import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinkernel.errors import InputError
from spinkernel.pulses.campaign import Grid, SamplingPlan, Scatter, plan_campaign
from spinkernel.pulses.replay.checking import check_order
from spinkernel.pulses.row_order import plan_schedules
from spinkernel.schedules.schedule import read_schedule, write_schedule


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
    plan = SamplingPlan(2, 2, Grid(inner, outer, fraction), 20, 0, parts)
    points = [p for s in plan_schedules(plan).values() for p in grid_indices(s, inner, outer) if any(p)]
    grid = list(itertools.product(range(inner), range(inner), range(outer)))[1:]
    orbits = {orbit(point, inner, outer) for point in grid}
    assert {orbit(point, inner, outer) for point in points} == orbits
    assert len(orbits) == plan.points.distinct_points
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
            assert len(schedule) <= min(part_rows, (hours * 3600 - 10) / 20)


def test_one_component_keeps_every_point_and_takes_each_difference_before_its_mirror(default_parts):
    points = [c for _, _, c in grid_indices(default_parts["D1_N3/part01"], 1, 64) if c]
    assert sorted(points) == list(range(1, 64))
    assert {min(c, 64 - c) for c in points[:32]} == set(range(1, 33))


def assert_beginnings_are_spread(plan):
    for schedule in plan_schedules(plan).values():
        check_order(schedule)


@given(st.integers(4, 512), st.integers(4, 12), st.integers(4, 24), st.floats(0, 1), st.integers(0, 10**6))
def test_every_beginning_passes_the_replay_s_check(points, inner, outer, fraction, seed):
    plan = SamplingPlan(2, 1, Grid(inner, outer, fraction), 20, seed, 1 + seed % 3)
    assert_beginnings_are_spread(plan)
    assert_beginnings_are_spread(replace(plan, points=Scatter(12 + points)))
    assert_beginnings_are_spread(
        replace(plan, components=1, points=Grid(1, points, 1), parts=1 + points // 200)
    )


@pytest.mark.parametrize(("rows", "widest_deg"), [(8, 45), (16, 26), (32, 15)])
def test_the_first_rows_of_the_default_campaign_leave_no_wide_gap(default_parts, rows, widest_deg):
    for schedule in default_parts.values():
        points = schedule[~schedule.is_reference & ~schedule.is_echo][:rows]
        for differences in (points.forward_deg - points.backward_deg).T:
            angles = np.sort([0, 180, *differences % 180])
            assert np.diff(angles).max() <= widest_deg * schedule.components
            assert 0.25 <= (differences % 180 < 90).mean() <= 0.75


def test_the_default_campaign_fits_in_one_night(spectrometer, default_parts):
    settings = spectrometer()
    scans = sum(len(part) * settings.scans + settings.dummy_scans for part in default_parts.values())
    assert settings.recovery_s == 5
    # A tenth of a second for each scan's pulses, its FID and the console's own work.
    assert scans * (settings.recovery_s + 0.1) <= 9 * 3600


def test_named_grids_take_the_place_of_the_scattered_points(spectrometer):
    shapes = [(1, 8, 16), (2, 12, 24), (3, 16, 32)]
    grids = [dict(zip(["cycles", "inner_points", "outer_points"], shape, strict=True)) for shape in shapes]
    plans = plan_campaign(spectrometer(scans=4, campaign={"grids_2d": grids}))[6:]
    assert [(plan.cycles, plan.points, plan.parts) for plan in plans] == [
        (1, Grid(8, 16, 0.1), 1),
        (2, Grid(12, 24, 0.1), 2),
        (3, Grid(16, 32, 0.1), 5),
    ]


def test_each_part_is_bracketed_by_echoes_and_has_its_own_places_for_the_others(default_parts):
    for schedule in default_parts.values():
        assert schedule.is_echo[[0, -1]].all()
        assert np.flatnonzero(schedule.is_reference).tolist() == [1, len(schedule) - 2]
        assert np.diff(np.flatnonzero(schedule.is_echo)).max() <= 34
    assert len({schedule.is_echo.tobytes() for schedule in default_parts.values()}) == len(default_parts)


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
        (
            {"campaign": {"grids_1d": [{"cycles": 1, "points": 8}] * 2}},
            "grids_1d has two entries for 1 cycles",
        ),
        (
            {"campaign": {"grids_2d": [{"cycles": 1, "inner_points": 512, "outer_points": 512}]}},
            "fewer points",
        ),
        ({"scans": 4000}, "lower scans"),
    ],
)
def test_a_campaign_that_cannot_be_divided_is_refused(spectrometer, changes, cause):
    with pytest.raises(InputError, match=cause):
        plan_campaign(spectrometer(**changes))


def test_scattered_points_and_their_images_leave_no_hole():
    """Random points would leave about 7 of the 512 cells empty."""
    [schedule] = plan_schedules(SamplingPlan(2, 3, Scatter(550), 20, 0)).values()
    x, y = schedule.forward_deg.T, schedule.backward_deg.T
    a, b, c = x[0] - x[1], y[0] - y[1], x[1] - y[1]
    images = np.hstack([(a, b, c), (b, a, -c), (-a, -b, -c), (-b, -a, c)]).T
    assert np.histogramdd(images % 180, 8, [(0, 180)] * 3)[0].min() > 0
