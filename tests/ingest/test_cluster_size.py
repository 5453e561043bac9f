"""Cluster sizes from tables of values: when they are given, and that they are right then."""

from dataclasses import replace

import numpy as np
import pytest
from acquisitions import fitted

from spinkernel.errors import InputError
from spinkernel.ingest.projection.values import tabulated_values
from spinkernel.schedules.schedule import Schedule


def bell(size, phases_deg, step=2):
    orders = step * np.arange(-600, 601)
    weights = np.exp(-(orders**2) / size)
    return np.cos(np.radians(np.outer(phases_deg, orders))) @ weights / weights.sum()


def phases(steps, span_deg=360):
    return np.arange(steps) * span_deg / steps


def table(phases_deg, values, noise=0.002, *, seed=0, stated=True, order_step=2, folder="run"):
    rows, angles = len(values), phases_deg[:, None]
    schedule = Schedule(
        np.ones(rows, int),
        angles,
        0 * angles,
        order_step=order_step,
        values=values + np.random.default_rng(seed).normal(0, noise, rows),
        value_errors=np.full(rows, noise) if stated else None,
    )
    return tabulated_values(schedule, folder)


def assert_size(record, size, within):
    for name in ("cluster_size", "gaussian_cluster_size"):
        assert abs(record[name] - size) < 3.5 * record[f"{name}_error"]
        assert record[f"{name}_error"] < within * size


@pytest.mark.parametrize(("size", "steps", "span_deg"), [(1200, 256, 180), (10_000, 1024, 360)])
def test_large_clusters_are_counted(size, steps, span_deg):
    sweep = phases(steps, span_deg)
    assert_size(fitted(table(sweep, bell(size, sweep))).settings, size, within=0.06)


def test_a_kernel_that_is_too_noisy_to_learn_from_still_gives_a_cluster_size():
    kernel = fitted(table(phases(32), bell(12, phases(32)), noise=0.03))
    assert kernel.incomplete
    assert_size(kernel.settings, 12, within=0.3)


def test_an_undersampled_sweep_gives_no_cluster_size_and_says_why():
    record = fitted(table(phases(32), bell(3000, phases(32)))).settings
    assert (record["cluster_size"], record["gaussian_cluster_size"]) == (None, None)
    assert "finer angles" in record["cluster_size_note"]


def test_all_orders_are_counted_where_the_schedule_says_so():
    values = bell(20, phases(64), step=1)
    kernel = fitted(single := table(phases(64), values, order_step=1))
    assert_size(kernel.settings, 20, within=0.03)
    assert kernel.settings["orders"][:3] == [0, 1, 2]
    assert kernel.settings["intensities"][1] == pytest.approx(
        np.exp(-1 / 20) / np.sqrt(20 * np.pi), abs=0.002
    )
    assert "single-quantum" in kernel.incomplete
    with pytest.raises(InputError, match=r"column orders .* halve the angles"):
        fitted(table(phases(64), values))
    with pytest.raises(InputError, match="one has all orders"):
        fitted(single, table(phases(64), bell(20, phases(64)), folder="even"))


def test_odd_orders_are_not_reported_as_steps_in_gain():
    record = fitted(table(phases(64), 0.6 * bell(20, phases(64)) + 0.4 * bell(20, phases(64), 1))).settings
    assert [sentence for sentence in record["findings"] if "Odd orders" in sentence]
    assert not [sentence for sentence in record["findings"] if "gain" in sentence]


def test_a_strong_first_row_that_is_the_only_echo_is_withheld_until_it_is_skipped():
    sweep, is_first = phases(32, 180), np.arange(32) == 0
    acquisition = table(sweep, bell(40, sweep) * (1 + 0.1 * is_first))
    kernel = fitted(acquisition)
    assert kernel.settings["cluster_size"] is None
    assert "dummy scans" in kernel.incomplete
    skipped = tabulated_values(replace(acquisition.schedule, skip=is_first), "run")
    assert_size(fitted(skipped).settings, 40, within=0.15)


def test_a_spectrum_that_narrows_during_the_run_widens_the_error():
    sweep = phases(256, 4 * 360)
    values = np.array(
        [bell(size, [phase])[0] for size, phase in zip(np.linspace(30, 22, 256), sweep, strict=True)]
    )
    record = fitted(table(sweep, values)).settings
    assert abs(record["cluster_size"] - 30) < record["cluster_size_error"] < 10


def test_values_that_the_projection_withholds_give_neither_kernel_nor_cluster_size():
    kernel = fitted(replace(table(phases(32), bell(12, phases(32))), withheld="two components"))
    assert "two components" in kernel.incomplete
    assert (kernel.settings["cluster_size"], kernel.settings["cluster_size_note"]) == (None, "two components")


@pytest.mark.parametrize("noise", [0.001, 0.02])
def test_the_noise_is_estimated_where_no_errors_are_stated(noise):
    record = fitted(table(phases(64), bell(20, phases(64)), noise, stated=False)).settings
    assert record["noise"] == pytest.approx(noise, rel=0.35)
    assert_size(record, 20, within=0.15)


@pytest.mark.parametrize(("size", "seed"), [(30, 0), (45, 1), (60, 2)])
def test_phase_errors_far_above_the_noise_are_taken_for_scatter_and_not_for_high_orders(size, seed):
    sweep = np.linspace(0, 360, 33)
    values = bell(size, sweep + np.random.default_rng(seed).normal(0, 0.25, 33))
    one, other = (fitted(table(sweep, values, 0.0003, seed=draw)).settings for draw in range(2))
    assert one["cluster_size"] == pytest.approx(other["cluster_size"], rel=0.05)
    assert abs(one["cluster_size"] - size) < 3.5 * one["cluster_size_error"]
    assert one["scatter"] > 5 * one["noise"]
