"""`count_spins` and `SpinCounting`, as a notebook calls them."""

import numpy as np
import pytest
from acquisitions import NEGATIVE, grid, record, schedule_of, write_acquisition

from spinkernel import InputError, SpinCounting, count_spins
from spinkernel.ingest.projection.values import tabulated_values
from spinkernel.ingest.quality.plain_transform import plain_transform
from spinkernel.schedules.sweeps import schedule_from_arrays

PHASES = np.linspace(0, 360, 33)
# The spectrum of NEGATIVE, whose K is 18.
WEIGHTS = {0: 0.15, 2: 0.55, 4: 0.2, 6: 0.1}


def sweep(weights=WEIGHTS, phases=PHASES, noise=0.002):
    clean = sum(weight * np.cos(order * np.radians(phases)) for order, weight in weights.items())
    return clean + np.random.default_rng(0).normal(0, noise, len(phases))


def write_values(folder, header, rows):
    (folder / "schedule.csv").write_text("\n".join([header, *rows]))
    return folder


def test_a_folder_of_fids_gives_its_row_and_its_kernel(tmp_path):
    schedule = schedule_of(grid(1, 5), cycles=2)
    write_acquisition(tmp_path / "deep/run", record(NEGATIVE, schedule), schedule, "bruker")
    counting = SpinCounting.from_folder(tmp_path, cycle_us=50)
    [row] = counting.table.to_dict("records")
    assert (row["region"], row["cycles"], row["time_us"], row["note"]) == ("", 2, 100, "")
    assert (row["cluster_size"], row["echo_height"]) == pytest.approx((18, 0.81), rel=0.03)
    assert counting.kernels[2]([[0.0]], [[np.pi / 2]]) == pytest.approx(-0.3, abs=0.01)
    assert len(counting.sweeps) == np.sum(schedule.cycles == 2)


@pytest.mark.parametrize("errors", ["", ",1.6"])
def test_a_table_of_integrals_needs_no_fids_and_may_have_any_unit_and_sign(tmp_path, errors):
    rows = [f"3,{phase},0,{-800 * value}{errors}" for phase, value in zip(PHASES, sweep(), strict=True)]
    header = "cycles,forward1_deg,backward1_deg,value" + ",value_error" * bool(errors)
    table = count_spins(write_values(tmp_path, header, [f"0,0,0,-1000{errors}", *rows]))
    assert abs(table.cluster_size[0] - 18) < 3 * table.cluster_size_error[0] < 1.5
    assert table.echo_height[0] == pytest.approx(0.8, abs=0.01)


def test_two_sites_are_withheld_together_and_counted_apart(tmp_path):
    times_us = 10 * np.arange(512)
    lines = np.exp(np.outer([3, -2], 2e-3j * np.pi * times_us) - times_us / 800)
    fids = np.column_stack([sweep(noise=0), sweep({0: 0.5, 2: 0.5}, noise=0)]) @ lines
    fids += np.random.default_rng(0).normal(0, 0.005, (*fids.shape, 2)) @ [1, 1j]
    counting = SpinCounting.from_fids(
        fids, PHASES, dwell_us=10, regions={"A": (2, 4), "B": (-1, -3), "C": (9, 11)}
    )
    table = counting.table.set_index("region")
    assert table.cluster_size.tolist() == pytest.approx([np.nan, 18, 4, np.nan], rel=0.04, nan_ok=True)
    assert "regions.csv" in table.note[""]
    assert "no whole peak" in table.note["C"]
    assert counting.kernels[1].incomplete


def test_odd_orders_show_in_the_plain_transform_and_count_if_the_sequence_has_them():
    weights = {0: 0.5, 1: 0.04, 2: 0.36, 4: 0.1}
    spectrum = SpinCounting.from_values(sweep(weights), PHASES).spectra.set_index("order")
    assert spectrum.plain_intensity[:5].tolist() == pytest.approx([0.5, 0.02, 0.18, 0, 0.05], abs=0.002)
    assert spectrum.intensity[1] == 0
    table = SpinCounting.from_values(sweep({0: 0.3, 1: 0.5, 2: 0.2}), PHASES, orders="all").table
    assert table.cluster_size[0] == pytest.approx(2 * (0.5 + 4 * 0.2), rel=0.05)


@pytest.mark.parametrize(
    ("phases", "step"),
    [
        (np.arange(-90, 90, 11.25), 2),
        (np.arange(0, 1080, 15.0), 1),
        (np.delete(np.arange(0, 360, 2.0), 20), 1),
        (np.arange(7) * 180 / 7, 2),
        (np.arange(12) * 15, 2),
    ],
)
def test_the_plain_transform_takes_any_regular_sweep(phases, step):
    values = sweep(phases=phases - 3, noise=0)
    orders, intensities = plain_transform(
        [tabulated_values(schedule_from_arrays(phases, 1, "even", values), "")], 1, [3]
    )
    assert orders[1] == step
    assert intensities[: 5 // step + 1 : 2 // step] == pytest.approx([0.15, 0.275, 0.1], abs=0.004)


def test_irregular_phases_have_no_plain_transform():
    phases = np.append(0, np.random.default_rng(0).uniform(0, 360, 50))
    acquisition = tabulated_values(schedule_from_arrays(phases, 1, "even", sweep(phases=phases)), "")
    assert len(plain_transform([acquisition], 1, [0])[0]) == 0


def test_a_refused_folder_raises_with_its_cause(tmp_path):
    with pytest.raises(InputError, match="holds neither FIDs nor"):
        count_spins(tmp_path)
    with pytest.raises(InputError, match="is not a folder"):
        count_spins(tmp_path / "absent")
    rows = [f"1,{phase},0,{1 + 1e-4 * np.sin(phase)},0.001" for phase in PHASES]
    with pytest.raises(InputError, match="the phases did not step"):
        count_spins(write_values(tmp_path, "cycles,forward1_deg,backward1_deg,value,value_error", rows))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"values": np.ones(5)}, r"values has the shape \(5,\), but there are 33 phases"),
        ({"values": sweep() + 0j}, "values must be finite real numbers"),
        ({"phases_deg": PHASES + 1}, "no echo row"),
        ({"cycles": 1.5}, "whole numbers"),
        ({"errors": -1}, "above 0"),
        ({"orders": "odd"}, "'even' or 'all'"),
    ],
)
def test_wrong_arrays_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        SpinCounting.from_values(**{"values": sweep(), "phases_deg": PHASES} | arguments)
