"""A finished fit: the posterior of a kernel's terms and of each run's faults."""

from dataclasses import dataclass

import numpy as np

from spinkernel.ingest.accidents import Posterior
from spinkernel.ingest.faults import RunFaults, Unknown
from spinkernel.ingest.runs import Run, rms, shares_of
from spinkernel.ingest.spectrum import Terms


@dataclass(frozen=True, eq=False)
class FittedRun:
    """The arrays run over the run's rows, in the units of its values."""

    faults: RunFaults
    shift_errors_deg: np.ndarray
    bad: np.ndarray
    """True for the rows that were dropped."""
    excess: np.ndarray
    """The variance that each row has beyond its noise."""

    @property
    def run(self) -> Run:
        return self.faults.run

    @property
    def scatter(self) -> float:
        """Beyond noise, as a root mean square."""
        return float(np.sqrt(self.excess.mean()))

    @property
    def residual_over_noise(self) -> float:
        """Of the rows that were kept. Noise alone gives 1 or less."""
        return rms(((self.run.values - self.faults.fitted) / self.run.errors)[~self.bad])


@dataclass(frozen=True, eq=False)
class Fit:
    """The unknowns are the amounts of `terms`, and then the faults of each run in turn."""

    terms: Terms
    runs: list[FittedRun]
    kinds: np.ndarray
    sizes: np.ndarray
    """The prior standard deviation of each unknown."""
    posterior: Posterior
    """In units of `sizes`."""
    left_out: float
    """The expected root mean square of the terms that were left out."""
    surprise: float
    """Minus the logarithm of the fit's probability, but for a constant."""

    @property
    def components(self) -> int:
        return self.runs[0].run.components

    @property
    def doubt_of_pool(self) -> np.ndarray:
        """The standard error of the mean of runs that scatter as these do, in both shapes of departure."""
        if len(self.runs) == 1:
            return np.zeros(2)
        shares = shares_of([each.run for each in self.runs])
        departures = np.array(
            [each.faults.amounts[each.faults.kinds == Unknown.DEPARTURE] for each in self.runs]
        )
        seen = np.sqrt(shares @ departures**2 / max(1 - shares @ shares, 1e-9))
        # What noise hides of it is as large as the prior says.
        return np.maximum(seen, self.sizes[self.kinds == Unknown.DEPARTURE][0]) * np.linalg.norm(shares)

    def of(self, run: Run) -> FittedRun | None:
        """None if the run had nothing to tell, and was left out."""
        return next((each for each in self.runs if each.run is run), None)
