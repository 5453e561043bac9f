"""The section `studies`."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from annotated_types import Ge, Interval, MinLen

from spinkernel.config.value_types import (
    NO_REPEATS,
    Candidates,
    LearningSpins,
    NotNegative,
    Positive,
    Seed,
    SplitSeed,
    TestFraction,
)
from spinkernel.hamiltonian import DOUBLE_QUANTUM

RealDataset = Literal["iris", "wine", "diabetes", "breast_cancer"]
SyntheticDataset = Literal["sin", "sinc", "circles", "moons", "friedman1", "friedman3", "hastie"]
Rows = Annotated[int, Interval(ge=10, le=2000)]


@dataclass(frozen=True)
class SyntheticDataSettings:
    """The tasks on which kernels are compared, each drawn anew `datasets.draws` times."""

    datasets: Annotated[tuple[SyntheticDataset, ...], MinLen(1), NO_REPEATS] = get_args(SyntheticDataset)
    """The paper's four, and three nonlinear tasks from scikit-learn."""
    spins: LearningSpins = 10
    label_noise: NotNegative = 0.1
    """The standard deviation of the noise on a regression's training targets, over that of the targets."""
    rows: Rows = 150
    """The training rows of scikit-learn's tasks. As many again are held out."""


@dataclass(frozen=True)
class RealDataSettings:
    """The real tables on which kernels are compared, each split at random `splits` times."""

    datasets: Annotated[tuple[RealDataset, ...], NO_REPEATS] = ("iris", "wine", "diabetes")
    """Any of iris, wine, diabetes and breast_cancer, which scikit-learn ships."""
    spins: LearningSpins = 10
    splits: Annotated[int, Ge(2)] = 20
    test_fraction: TestFraction = 0.25


@dataclass(frozen=True, order=True)
class PulseTrain:
    """A train of `blocks` blocks, each of `cycles` pulse cycles at one phase."""

    cycles: Annotated[int, Interval(ge=1, le=10)]
    blocks: Annotated[int, Interval(ge=2, le=30)]


@dataclass(frozen=True)
class ClusterSettings:
    """The quantum cluster whose response is learnt, beside that of the virtual lattice."""

    spins: Annotated[int, Interval(ge=2, le=11)] = 8
    """Each further spin takes eight times as long."""
    seed: Seed = 1
    """Fixes its random couplings and its noise."""
    noise: NotNegative = 0.005
    """The standard deviation of the noise on its targets. The lattice's sampling noise is about as large."""


@dataclass(frozen=True)
class ResponseSettings:
    """Learning how much magnetisation a spin system keeps after blocks of pulses at random phases."""

    trains: Annotated[tuple[PulseTrain, ...], MinLen(1), NO_REPEATS] = (
        PulseTrain(1, 6), PulseTrain(1, 2), PulseTrain(1, 4), PulseTrain(1, 8),
        PulseTrain(2, 4), PulseTrain(3, 4),
    )  # fmt: skip
    """The cycles N in a block, and the blocks D. The first train also serves to compare Hamiltonians."""
    samples: Annotated[int, Interval(ge=1, le=100_000)] = 256
    """Random states of the lattice for each row. Four times as many halve the noise on the targets."""
    training_rows: Annotated[tuple[Rows, ...], MinLen(1), NO_REPEATS] = (15, 30, 60, 120, 240)
    test_rows: Rows = 120
    splits: Annotated[int, Ge(2)] = 10
    spins: LearningSpins = 6
    """Of the spin kernel, and of its rival with classical tops."""
    taus: Candidates = (0.2, 0.28, 0.4, 0.57, 0.8, 1.1, 1.6, 2.3, 3.2)
    """The spin kernel and the tops are tuned among these, and each Gaussian among as many widths."""
    top_states: Annotated[int, Interval(ge=10, le=100_000)] = 1000
    """The random initial states from which the kernel of the classical tops is estimated."""
    cluster: ClusterSettings = ClusterSettings()
    seed: Seed = 0
    """Fixes the phases, the lattice's states, the splits and the spin kernel's couplings."""


@dataclass(frozen=True)
class HamiltonianSettings:
    """The Hamiltonians that are compared with Eq. 14, on the synthetic tasks and the first pulse train."""

    anisotropies: Annotated[tuple[tuple[float, float, float], ...], MinLen(1), NO_REPEATS] = (
        (-1, 0.8, 0.2), (-1, 0.5, 0.5), (-1, 0, 0),
    )  # fmt: skip
    """Each is (ξx, ξy, ξz). These are a dipolar share of 0.1, which the pulse programs can play; the dipolar
    coupling about x; and the Ising coupling along x."""
    spins: LearningSpins = 8
    """For the synthetic tasks. Ten take about ten times as long."""

    def __post_init__(self) -> None:
        if set(self.anisotropies) == {DOUBLE_QUANTUM}:
            raise ValueError("anisotropies holds only Eq. 14, with which the others are compared")


@dataclass(frozen=True)
class SwapTestSettings:
    """The test of whether confusing (x₁, x₂) with (x₂, x₁) explains the paper's failed moon fit."""

    tau: Positive = 0.03
    noise: Positive = 0.03
    """The standard deviation of the noise on each kernel value, as a fraction of the mean of 1 − k."""


@dataclass(frozen=True)
class RobustnessSettings:
    """The other spin systems on which the paper's trends are judged."""

    seeds: Annotated[tuple[SplitSeed, ...], MinLen(1), NO_REPEATS] = (1, 2, 3, 4, 5)
    """Each draw of the couplings is simulated at each size in 1-D, and at simulation.spins in 2-D."""
    spins: Annotated[tuple[LearningSpins, ...], MinLen(1), NO_REPEATS] = (15, 20, 25)


@dataclass(frozen=True)
class StudySettings:
    """The target `studies`. The paper's tasks follow `simulation`, `datasets`, `ridge` and `svm`."""

    taus: Annotated[tuple[Positive, ...], MinLen(2), NO_REPEATS] = (
        0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56,
    )  # fmt: skip
    """The times that the search for a best τ sweeps."""
    thermal_tolerance_2d: Annotated[float, Interval(ge=0.001, le=0.1)] = 0.01
    """The largest error of the thermal kernels of two components in the study of shortcuts.
    Time goes as its inverse square, down to one random vector for each sector."""
    synthetic_data: SyntheticDataSettings = SyntheticDataSettings()
    real_data: RealDataSettings = RealDataSettings()
    pulse_response: ResponseSettings = ResponseSettings()
    hamiltonians: HamiltonianSettings = HamiltonianSettings()
    swap_test: SwapTestSettings = SwapTestSettings()
    robustness: RobustnessSettings = RobustnessSettings()
