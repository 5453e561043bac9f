"""The sections `datasets`, `ridge` and `svm`: the paper's tasks, and how it learns them."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Interval

from spinkernel.config.value_types import NO_REPEATS, NotNegative, Positive

# Every kernel repeats after 180°.
HalfRange = Annotated[float, Interval(gt=0, le=90)]
PointCount = Annotated[int, Interval(ge=4, le=2000)]
# Below this, rounding in the Gram matrix is larger than λ.
Regularisation = Annotated[float, Ge(1e-14)]
Penalty = Annotated[float, Interval(gt=0, le=1e12)]
Iterations = Annotated[int, Interval(ge=1, le=10**9)]


@dataclass(frozen=True)
class RegressionSettings:
    """sin(2πx / period) and its sinc, with x uniform within the half range."""

    period_deg: Positive = 50
    half_range_deg: HalfRange = 45
    training_points: PointCount = 40
    further_evaluation_points: Annotated[int, Interval(ge=0, le=2000)] = 24
    """The paper chooses λ, and reports the error, on the training points and these."""
    held_out_points: PointCount = 200


@dataclass(frozen=True)
class ClassificationSettings:
    """scikit-learn's circles and moons, scaled into the half range. The paper gives none of these values."""

    half_range_deg: HalfRange = 45
    training_points: PointCount = 100
    held_out_points: PointCount = 100
    noise: NotNegative = 0.1
    circle_factor: Annotated[float, Interval(gt=0, lt=1)] = 0.5
    """The inner circle's radius over the outer one's."""


@dataclass(frozen=True)
class DatasetSettings:
    """The paper's four tasks. Figures and tables show the first draw; verdicts on trends rest on all."""

    seed: Annotated[int, Interval(ge=0, le=10**9)] = 0
    draws: Annotated[int, Interval(ge=1, le=1000)] = 20
    """Draws use the seeds that follow `seed`. With fewer than 20, no trend gets a verdict."""
    regression: RegressionSettings = RegressionSettings()
    classification: ClassificationSettings = ClassificationSettings()

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.draws)

    def for_kind(self, kind: str) -> "DatasetSettings":
        """Return these settings with the other kind of task at its defaults, so that a job ignores those."""
        return DatasetSettings(self.seed, self.draws, **{kind: getattr(self, kind)})


@dataclass(frozen=True)
class RidgeSettings:
    """Kernel ridge regression."""

    floor: Regularisation = 1e-6
    """The minimum λ. λ is the best of a logarithmic grid from this to `ceiling`."""
    ceiling: Regularisation = 1.0
    steps_per_decade: Annotated[int, Interval(ge=1, le=100)] = 4
    other_floors: Annotated[tuple[Regularisation, ...], NO_REPEATS] = (1e-3, 1e-12)
    """The paper gives no minimum λ, so trends are judged at these too."""

    def __post_init__(self) -> None:
        if (highest := max(self.floors)) > self.ceiling:
            raise ValueError(f"the minimum λ {highest:g} is above ridge.ceiling, {self.ceiling:g}")

    @property
    def floors(self) -> list[float]:
        """Every minimum λ, with the main one first."""
        return list(dict.fromkeys([self.floor, *self.other_floors]))


@dataclass(frozen=True)
class SvmSettings:
    """The support vector machine."""

    penalty: Penalty = 1e6
    """The penalty C that stands for the paper's "hard margin"."""
    other_penalties: Annotated[tuple[Penalty, ...], NO_REPEATS] = (1.0, 100.0, 1e4)
    """The paper's losses cannot come from a hard margin, so all is judged at these values of C too."""
    max_iterations: Iterations = 100_000
    """A fit stops after this many iterations, and is then flagged as capped."""
    max_iterations_first_draw: Iterations = 10_000_000
    """The first draw may take more, so that Fig. 4 and the tables show converged fits."""

    @property
    def penalties(self) -> list[float]:
        """Every value of C, with the main one first."""
        return list(dict.fromkeys([self.penalty, *self.other_penalties]))
