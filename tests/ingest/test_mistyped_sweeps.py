"""The slips that one makes with `spinkernel schedule` are refused by name, and right sweeps are not."""

import numpy as np
import pytest
from acquisitions import fitted, ingested, record, wave_kernel

from spinkernel.errors import InputError
from spinkernel.schedules.sweeps import classic_sweep


def clusters(size):
    return wave_kernel({order: np.exp(-(order**2) / size) for order in range(-60, 61, 2)})


def sweep(cycles, steps=64, span_deg=360, inner="phase"):
    return classic_sweep(cycles, steps, span_deg, inner, None)


@pytest.mark.parametrize("span_deg", [180, 360])
@pytest.mark.parametrize("size", [4, 30])
def test_references_that_the_run_does_not_hold_are_refused(size, span_deg):
    fids = record(clusters(size), sweep([1, 2], span_deg=span_deg))
    with pytest.raises(InputError, match="really hold N = 0"):
        fitted(ingested(fids, sweep([0, 1, 2], span_deg=span_deg)))


@pytest.mark.parametrize("steps", [32, 64])
@pytest.mark.parametrize("size", [4, 30, 100])
def test_half_a_turn_typed_as_a_whole_one_is_refused(size, steps):
    fids = record(clusters(size), sweep([1], steps, 180))
    with pytest.raises(InputError, match="180° was typed as 360°"):
        fitted(ingested(fids, sweep([1], steps, 360)))


@pytest.mark.parametrize("inner", ["phase", "cycles"])
def test_a_step_in_gain_and_a_bad_reference_are_no_slip(inner):
    schedule = sweep([0, 1], inner=inner)
    fids = record(clusters(30), schedule)
    references = np.flatnonzero(schedule.is_reference)
    fids.data[references] = record(lambda forward, _: 1 + 0 * forward[:, 0], schedule).data[references]
    fids.data[references[10]] *= 0.4
    fids.data[references[40] :] *= 0.45
    assert fitted(ingested(fids, schedule)).settings["cluster_size"] == pytest.approx(30, rel=0.1)
