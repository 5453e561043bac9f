"""A kernel's settings, checked and frozen, so that they can key a cache."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from spinkernel.engines.effort import coupling_rms, phase_bound, sweep_count
from spinkernel.errors import InputError
from spinkernel.hamiltonian import DOUBLE_QUANTUM, Anisotropy, checked_anisotropy, checked_couplings
from spinkernel.kernels.records import KernelRecord
from spinkernel.memory import require_memory
from spinkernel.simulation.costs import Cost, estimate_cost
from spinkernel.simulation.probes import (
    DEFAULT_TOLERANCE,
    EXACT_SPINS,
    FEWEST_DRAWS_FOR_AN_ERROR,
    draw_count,
    part_count,
    single_precision_suffices,
)

MOST_SPINS = 64
MOST_STEPS = 10**7
SMALLEST_TOLERANCE = 0.0005
_LARGEST_SINGLE_EXPONENT = 20


@dataclass(frozen=True)
class SpinModel:
    """The parameters of a `SpinKernel`, checked and hashable. Bad ones raise `InputError`."""

    couplings: tuple[tuple[float, ...], ...]
    tau: float
    step: float | None
    state: str
    engine: str
    seed: int
    tolerance: float = DEFAULT_TOLERANCE
    anisotropy: Anisotropy = DOUBLE_QUANTUM

    @classmethod
    def checked(cls, couplings: ArrayLike, anisotropy: ArrayLike = DOUBLE_QUANTUM, **settings: Any) -> Self:
        """Make a model from a `SpinKernel`'s arguments, which may be arrays and NumPy numbers."""
        plain = {
            name: value.item() if isinstance(value, np.generic) else value for name, value in settings.items()
        }
        rows = tuple(map(tuple, checked_couplings(couplings).tolist()))
        return cls(rows, anisotropy=checked_anisotropy(anisotropy), **plain)

    def __post_init__(self) -> None:
        """Raise `InputError` for a bad setting, or for a combination that no engine offers."""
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
        if self.engine == "native" and self.step is not None and not self.anisotropy.is_double_quantum:
            raise InputError(
                f"the native engine takes Trotter steps only under Eq. 14, not with the anisotropy "
                f"{tuple(self.anisotropy)}. That is offered with exact evolution on the native engine (step "
                "None, or null in config.yaml), and with Trotter steps on the qulacs engine"
            )
        if not (isinstance(self.seed, Integral) and self.seed >= 0):
            raise InputError(f"seed must be a whole number and not negative, but is {self.seed!r}")
        if not (_is_number(self.tolerance) and self.tolerance >= SMALLEST_TOLERANCE):
            raise InputError(f"tolerance must be at least {SMALLEST_TOLERANCE}, but is {self.tolerance!r}")
        rms = self._coupling_rms
        if (self.tau / self.step if self.step else phase_bound(self.spins, self.tau, rms)) > MOST_STEPS:
            raise InputError(
                f"tau = {self.tau} is too long: it takes more than {MOST_STEPS:,} steps or terms; "
                "tau and step are in the inverse of the couplings' unit"
            )

    @property
    def spins(self) -> int:
        """The number of spins."""
        return len(self.couplings)

    @property
    def is_estimate(self) -> bool:
        """Whether the kernel is estimated from random probes, as the thermal one is above 10 spins."""
        return self.state == "thermal" and self.spins > EXACT_SPINS

    @property
    def _coupling_rms(self) -> float:
        """The size of the couplings, as the cost model takes it."""
        return coupling_rms(np.array(self.couplings), self.anisotropy)

    def draws(self, components: int) -> int:
        """Return the number of draws of the probes that meets the tolerance; 1 for an exact kernel."""
        return draw_count(self.spins, self.tolerance, components) if self.is_estimate else 1

    def draws_for_an_error(self, components: int) -> int:
        """Return the number of draws from which the standard error is taken; 1 for an exact kernel."""
        return max(self.draws(components), FEWEST_DRAWS_FOR_AN_ERROR) if self.is_estimate else 1

    def parts(self, components: int) -> int:
        """Return the number of independent terms of a Gram matrix of three components or more."""
        return part_count(self.spins, self.draws(components)) if self.state == "thermal" else 1

    def in_single_precision(self, components: int) -> bool:
        """Tell whether thermal probes can be evolved in single precision."""
        sweeps = components * sweep_count(self.spins, self.tau, self.step, self._coupling_rms)
        # Within a step the native engine scales amplitudes by about exp(Σ angle² / 2), which may overflow.
        exponent = math.comb(self.spins, 2) * (self._coupling_rms * min(self.step or 0, self.tau)) ** 2 / 8
        return exponent < _LARGEST_SINGLE_EXPONENT and single_precision_suffices(
            self.spins, self.tolerance, sweeps
        )

    def record(self) -> KernelRecord:
        """Return the parameters in JSON's types, as a kernel file's `settings` hold them."""
        record = {"spins": self.spins, **vars(self), "couplings": [list(row) for row in self.couplings]}
        if record.pop("anisotropy") != DOUBLE_QUANTUM:
            record["anisotropy"] = list(self.anisotropy)
        return cast(KernelRecord, record)

    def cost(self, components: int, samples: int = 0) -> Cost:
        """Estimate the cost of the series, or with three components or more of a Gram matrix of `samples`."""
        return estimate_cost(
            spins=self.spins,
            tau=self.tau,
            step=self.step,
            state=self.state,
            components=components,
            samples=samples,
            engine=self.engine,
            coupling_rms=self._coupling_rms,
            real=self.anisotropy.is_double_quantum,
            tolerance=self.tolerance,
        )

    def file_cost(self, components: int) -> Cost:
        """Estimate the cost of a kernel file, whose standard error may take further draws."""
        cost, factor = self.cost(components), self.draws_for_an_error(components) / self.draws(components)
        return cost._replace(seconds=factor * cost.seconds)

    def require_memory(self, components: int, rows: int = 0, columns: int | None = None) -> None:
        """Raise `InputError` unless the series, or a Gram matrix of `rows` by `columns`, fits in memory."""
        samples = rows if columns is None else math.ceil(math.sqrt(rows * columns))
        job = f"the {self.state} kernel of {self.spins} spins for {components} component(s)"
        require_memory(
            self.cost(components, samples).bytes, job + (f" and {samples:,} samples" if samples else "")
        )


def _is_number(value: Any) -> bool:
    """Tell whether the value is a finite real number."""
    return isinstance(value, Real) and math.isfinite(value)
