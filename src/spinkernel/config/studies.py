"""The section `studies`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, MinLen

from spinkernel.config.value_types import NO_REPEATS, LearningSpins, Positive, SplitSeed, TestFraction

RealDataset = Literal["iris", "wine", "diabetes", "breast_cancer"]


@dataclass(frozen=True)
class RealDataSettings:
    datasets: Annotated[tuple[RealDataset, ...], NO_REPEATS] = ("iris", "wine", "diabetes")
    """Any of iris, wine, diabetes and breast_cancer, which scikit-learn ships."""
    spins: LearningSpins = 12
    """Couplings from a file keep simulation.spins."""
    splits: Annotated[int, Ge(2)] = 20
    test_fraction: TestFraction = 0.25


@dataclass(frozen=True)
class SwapTestSettings:
    tau: Positive = 0.03
    noise: Positive = 0.03
    """The standard deviation of the noise on each kernel value, as a share of the mean of 1 − k."""


@dataclass(frozen=True)
class RobustnessSettings:
    seeds: Annotated[tuple[SplitSeed, ...], MinLen(1), NO_REPEATS] = (1, 2, 3, 4, 5)
    """Each draw of the couplings is simulated at each size in 1-D, and at simulation.spins in 2-D."""
    spins: Annotated[tuple[LearningSpins, ...], MinLen(1), NO_REPEATS] = (15, 20, 25)


@dataclass(frozen=True)
class StudySettings:
    """The target `studies`. The paper's tasks follow `simulation`, `datasets`, `ridge` and `svm`."""

    taus: Annotated[tuple[Positive, ...], MinLen(2), NO_REPEATS] = (
        0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56,
    )  # fmt: skip
    """The times that the comparison with a Gaussian chooses from, and that the search for a best τ sweeps."""
    real_data: RealDataSettings = RealDataSettings()
    swap_test: SwapTestSettings = SwapTestSettings()
    robustness: RobustnessSettings = RobustnessSettings()
