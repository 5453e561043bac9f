"""What an acquisition's own rows show of each N, whatever other acquisitions there are."""

from dataclasses import dataclass

import numpy as np

from spinkernel.ingest.acquisition import Acquisition, Tally
from spinkernel.ingest.orders import SeriesFit, fit_series
from spinkernel.ingest.rows import Rows, rows_of


@dataclass(frozen=True, eq=False)
class Diagnosis:
    tally: Tally
    rows: Rows
    fit: SeriesFit

    @property
    def residuals_over_noise(self) -> np.ndarray:
        return self.fit.residuals(self.rows) / self.rows.errors


def diagnose(acquisition: Acquisition) -> list[Diagnosis]:
    """For each N that has an echo and other rows."""
    return [
        Diagnosis(tally, rows, fit_series(rows, acquisition.schedule.components))
        for tally in acquisition.tallies
        if len(rows := rows_of(acquisition, tally.cycles))
    ]
