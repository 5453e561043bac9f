"""The sections `own_data` and `tuning`."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotated_types import Ge, Interval, MinLen

from spinkernel.config.simulation import State
from spinkernel.config.value_types import (
    NO_REPEATS,
    Candidates,
    LearningSpins,
    Positive,
    SplitSeed,
    TestFraction,
    Text,
)


@dataclass(frozen=True)
class TableSettings:
    """The keys of `own_data` that say which rows and columns are learnt from."""

    file: Text | None = None
    """A CSV file with a header row. Paths start from this folder."""
    target: Text | None = None
    """The column to predict."""
    task: Literal["regression", "classification"] | None = None
    """regression, or classification with two or more classes."""
    features: Annotated[tuple[str, ...], MinLen(1)] | None = None
    """The columns to learn from. null takes every named column but the target and the group."""
    ignore: tuple[str, ...] = ()
    """Columns to leave out, such as names or serial numbers."""
    categories: tuple[str, ...] = ()
    """Columns whose cells are all labels, even if they look like numbers, read NA, or differ only in case."""
    group: Text | None = None
    """A column such as the patient or the batch. Rows with one value stay on one side of every split."""
    split: Literal["auto", "random"] = "auto"
    """auto tests on the latest rows if the rows run in the order of a date column and there is no group."""
    test_fraction: TestFraction = 0.25
    """The share of rows, or of groups, set aside for the test, and the seed that picks them."""
    seed: SplitSeed = 0
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Features are scaled by the training rows, but for those given here, as in {temperature: [270, 330]}."""
    phases: Literal["degrees", "radians"] | None = None
    """If the features are pulse phases already, their unit. They are then taken as they are."""


@dataclass(frozen=True)
class OwnDataSettings(TableSettings):
    """Your own data: name a file, its target and the task, and the report gains a section.
    See docs/own-data.md."""

    predict: Text | None = None
    """A second CSV file with the same features, to predict for."""
    span_deg: Annotated[float, Interval(gt=0, lt=180)] = 90
    """Each feature sets a rotation of the spins. Cross-validation picks its span, up to this one."""
    taus: Candidates = (0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56)
    """Ordinary features use only the longest of these. For phases, cross-validation picks one."""
    spins: LearningSpins = 10
    """As in `simulation`, whose couplings are used. Couplings from a file keep simulation.spins."""
    step: Positive | None = None
    state: State = "pure"


@dataclass(frozen=True)
class TuningSettings:
    """The cross-validation of own data and of the studies. Every kernel is scaled to unit variance first."""

    # Below 1e-9, rounding dominates the leave-one-out errors.
    ridge_lambdas: Annotated[tuple[Annotated[float, Ge(1e-9)], ...], MinLen(1), NO_REPEATS] = (
        1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.1, 1, 10, 100, 1000,
    )  # fmt: skip
    """Regression: the values of λ, judged by leaving out one row at a time."""
    svm_penalties: Candidates = (0.01, 0.1, 1, 10, 100, 1000)
    """Classification: the values of C, judged on stratified folds that the seed draws."""
    folds: Annotated[int, Ge(2)] = 5
    seed: SplitSeed = 0
