"""A kernel's settings, checked and frozen, so that they can key a cache."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.engines.effort import coupling_rms, phase_bound
from spinkernel.errors import InputError
from spinkernel.hamiltonian import checked_couplings
from spinkernel.kernels.records import KernelRecord
from spinkernel.memory import require_memory
from spinkernel.simulation.costs import Cost, estimate_cost
from spinkernel.simulation.probes import DEFAULT_TOLERANCE, EXACT_SPINS, FEWEST_DRAWS_FOR_AN_ERROR, draw_count

MOST_SPINS = 64
MOST_STEPS = 10**7
SMALLEST_TOLERANCE = 0.0005


@dataclass(frozen=True)
class SpinModel:
    couplings: tuple[tuple[float, ...], ...]
    tau: float
    step: float | None
    state: str
    engine: str
    seed: int
    tolerance: float = DEFAULT_TOLERANCE

    @classmethod
    def checked(cls, couplings: ArrayLike, **settings: Any) -> Self:
        plain = {
            name: value.item() if isinstance(value, np.generic) else value for name, value in settings.items()
        }
        return cls(tuple(map(tuple, checked_couplings(couplings).tolist())), **plain)

    def __post_init__(self) -> None:
        if self.spins > MOST_SPINS:
            raise InputError(f"{self.spins} spins need 2^{self.spins - 28} GiB of memory or more")
        if not (_is_number(self.tau) and self.tau >= 0):
            raise InputError(f"tau must be a finite number and not negative, but is {self.tau!r}")
        if self.step is not None and not (_is_number(self.step) and self.step > 0):
            raise InputError(
                f"step must be a positive number, or None for exact evolution, but is {self.step!r}"
            )
        if self.state not in ("pure", "thermal"):
            raise InputError(f"state must be 'pure' or 'thermal', not {self.state!r}")
        if self.engine not in ("native", "qulacs"):
            raise InputError(f"engine must be 'native' or 'qulacs', not {self.engine!r}")
        if self.engine == "qulacs" and self.step is None:
            raise InputError("the qulacs engine needs a Trotter step; only the native engine evolves exactly")
        if not (isinstance(self.seed, Integral) and self.seed >= 0):
            raise InputError(f"seed must be a whole number and not negative, but is {self.seed!r}")
        if not (_is_number(self.tolerance) and self.tolerance >= SMALLEST_TOLERANCE):
            raise InputError(f"tolerance must be at least {SMALLEST_TOLERANCE}, but is {self.tolerance!r}")
        rms = coupling_rms(np.array(self.couplings))
        if (self.tau / self.step if self.step else phase_bound(self.spins, self.tau, rms)) > MOST_STEPS:
            raise InputError(
                f"tau = {self.tau} is too long: it takes more than {MOST_STEPS:,} steps or terms; "
                "tau and step are in the inverse of the couplings' unit"
            )

    @property
    def spins(self) -> int:
        return len(self.couplings)

    @property
    def is_estimate(self) -> bool:
        return self.state == "thermal" and self.spins > EXACT_SPINS

    def record(self) -> KernelRecord:
        """The settings of its kernel file."""
        couplings = [list(row) for row in self.couplings]
        return cast(KernelRecord, {"spins": self.spins, **vars(self), "couplings": couplings})

    def cost(self, components: int, samples: int = 0) -> Cost:
        return estimate_cost(
            spins=self.spins,
            tau=self.tau,
            step=self.step,
            state=self.state,
            components=components,
            samples=samples,
            engine=self.engine,
            coupling_rms=coupling_rms(np.array(self.couplings)),
            tolerance=self.tolerance,
        )

    def file_cost(self, components: int) -> Cost:
        """A kernel file records its standard error too, which may take further draws."""
        cost, draws = self.cost(components), draw_count(self.spins, self.tolerance)
        factor = max(1, FEWEST_DRAWS_FOR_AN_ERROR / draws) if self.is_estimate else 1
        return cost._replace(seconds=factor * cost.seconds)

    def require_memory(self, components: int, samples: int = 0) -> None:
        job = f"the {self.state} kernel of {self.spins} spins for {components} component(s)"
        require_memory(
            self.cost(components, samples).bytes, job + (f" and {samples:,} samples" if samples else "")
        )


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)
