"""The section `simulation`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Interval, MinLen

from spinkernel.config.value_types import NO_REPEATS, NotNegative, Positive, Seed

Taus = Annotated[tuple[NotNegative, ...], MinLen(1), NO_REPEATS]
State = Literal["pure", "thermal"]
Engine = Literal["native", "qulacs"]


@dataclass(frozen=True)
class CouplingSettings:
    kind: Literal["random", "dipolar", "matrix"] = "random"
    """random: uniform on [-1, 1], drawn from the seed.
    dipolar: (1 - 3 cos²θ) / 2r³, from a CSV file with the columns x, y and z; the field is along z.
    matrix: a CSV file that holds the symmetric matrix d of Eq. 14."""
    seed: Seed = 0
    file: str | None = None
    scale: float = 1.0
    """Multiplies every coupling. 0.5 gives the kernels of τ = 0.01 to 0.06, which the paper's text names."""


@dataclass(frozen=True)
class EngineCheckSettings:
    """Every run compares the two engines over these Trotter steps, on at most this many spins."""

    step: Positive = 0.001
    steps: Annotated[int, Ge(1)] = 1
    spins: Annotated[int, Ge(2)] = 20


@dataclass(frozen=True)
class SimulationSettings:
    """The paper's numerical simulation."""

    spins: Annotated[int, Interval(ge=2, le=64)] = 20
    taus_1d: Taus = (0.02, 0.04, 0.06, 0.08, 0.1, 0.12)
    """The times τ, for inputs of one component (regression) and of two (classification)."""
    taus_2d: Taus = (0.03, 0.06, 0.09)
    step: Positive | None = 0.001
    """The Trotter step of Eq. 15, or null for exact evolution."""
    max_step_error: Positive | None = 0.02
    """The run stops if this step, or own_data.step, changes k by more. null accepts any step."""
    state: State = "pure"
    """pure: the paper's simulated kernel. thermal: Eq. 11, which NMR measures."""
    seed: Seed = 0
    """Fixes the estimate of the thermal kernel above 10 spins."""
    engine: Engine = "native"
    """native, or qulacs: the paper's simulator, which needs a step and is far slower."""
    couplings: CouplingSettings = CouplingSettings()
    anisotropy: tuple[float, float, float] = (-1, 1, 0)
    """The weights of IxIx, IyIy and IzIz in the Hamiltonian; these are Eq. 14. Others need step: null, or
    the qulacs engine. See docs/kernel.md."""
    engine_check: EngineCheckSettings = EngineCheckSettings()

    def taus(self, components: int) -> list[float]:
        """Return the times τ for inputs of one or two components, in rising order."""
        return sorted(self.taus_1d if components == 1 else self.taus_2d)
