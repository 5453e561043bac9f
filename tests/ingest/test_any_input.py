"""Whatever the rows hold, the outcome is a kernel that can be stored or a message, never another error."""

import json
from dataclasses import replace

import numpy as np
import pytest
from acquisitions import NEGATIVE, SETTINGS, fitted, ingested, record, scattered, schedule_of

from spinkernel.errors import InputError
from spinkernel.ingest.quality.diagnosis import diagnose

MISHAPS = [
    lambda data, rng: data,
    lambda data, rng: data[rng.permutation(len(data))],
    lambda data, rng: data * (rng.random((len(data), 1)) < 0.5),
    lambda data, rng: data * (np.arange(len(data)) < len(data) // 2)[:, None],
    lambda data, rng: data * np.exp(2j * np.pi * rng.random((len(data), 1))),
    lambda data, rng: data * 10 ** rng.uniform(-3, 3, (len(data), 1)),
    lambda data, rng: data[[0] * len(data)],
    lambda data, rng: data.real + 0j,
    lambda data, rng: np.rint(data / 3e5),
    lambda data, rng: (1e-20 * data[:, :18]).astype(np.complex64),
    lambda data, rng: (1e12 * data).astype(np.complex64),
    lambda data, rng: 0 * data,
    lambda data, rng: 0 * data + 5,
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(2 * len(MISHAPS)))
def test_no_acquisition_breaks_the_fit(seed):
    rng = np.random.default_rng(seed)
    angles = scattered(1 + (seed % 4 == 3), rng.choice([1, 3, 10, 40]), seed)
    schedule = schedule_of(angles.round(-2) if rng.random() < 0.2 else angles)
    schedule = replace(schedule, skip=rng.random(len(schedule)) < rng.choice([0, 0, 0.5, 1]))
    fids = record(NEGATIVE, schedule, seed=seed, noise=rng.choice([0, 0.002, 0.3]))
    fids = replace(fids, data=MISHAPS[seed % len(MISHAPS)](fids.data, rng))
    try:
        acquisition = ingested(fids, schedule)
    except InputError as error:
        assert "no signal" in str(error)
        return
    [diagnosis] = diagnose(acquisition, SETTINGS)
    if diagnosis.refusal:
        with pytest.raises(InputError):
            fitted(acquisition)
    else:
        kernel = fitted(acquisition)
        json.dumps(kernel.settings, allow_nan=False)
        assert np.isfinite(kernel.coefficients).all()
