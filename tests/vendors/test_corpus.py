"""Real data sets from public repositories, against values that were decoded independently."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from spinkernel import read_fids

CORPUS = os.environ.get("SPINKERNEL_FID_CORPUS")
EXPECTED = json.loads(Path(CORPUS, "expected.json").read_bytes()) if CORPUS else {"any": None}


@pytest.mark.skipif(not CORPUS, reason="SPINKERNEL_FID_CORPUS names no folder of real data sets")
@pytest.mark.parametrize("name", EXPECTED)
def test_real_data_set(name):
    fids, expected = read_fids(Path(CORPUS, name)), EXPECTED[name]
    assert fids.data.shape == (expected["rows"], expected["points"])
    for field in ("dwell_s", "frequency_mhz", "scans", "group_delay"):
        assert getattr(fids, field) == pytest.approx(expected[field], rel=1e-10, abs=0), field
    for row, key in ((0, "first_row_start"), (-1, "last_row_start")):
        np.testing.assert_array_equal(fids.data[row, :3], [complex(*point) for point in expected[key]])
    assert np.abs(fids.data).sum() == pytest.approx(expected["sum_abs"], rel=1e-9)
    assert not fids.virtual
