from dataclasses import asdict

import numpy as np
from acquisitions import NEGATIVE, SETTINGS, fitted, grid, ingested, record, schedule_of

from spinkernel.ingest.quality.diagnosis import diagnose, load_diagnoses, save_diagnoses


def test_a_stored_fit_comes_back_whole_and_holds_the_kernel_of_its_folder(tmp_path):
    schedule = schedule_of(grid(1, 5))
    schedule.cycles[-3:], schedule.skip[5] = 2, True
    acquisition = ingested(record(NEGATIVE, schedule[:-3]), schedule)
    diagnoses = diagnose(acquisition, SETTINGS)
    save_diagnoses(tmp_path / "fit.npz", diagnoses)
    acquired, not_begun = loaded = load_diagnoses(tmp_path / "fit.npz")
    np.testing.assert_equal([asdict(each) for each in loaded], [asdict(each) for each in diagnoses])
    np.testing.assert_equal(asdict(acquired.kernel), asdict(fitted(acquisition)))
    assert acquired.dropped[0].row == 5
    assert not_begun.curve is None
