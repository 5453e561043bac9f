"""The kinds of value that several sections take."""

from collections.abc import Sequence
from typing import Annotated

from annotated_types import Ge, Gt, Interval, MinLen, Predicate


def _has_no_repeats(values: Sequence[object]) -> bool:
    if repeated := [value for value in values if values.count(value) > 1]:
        raise ValueError(f"{repeated[0]!r} is listed twice")
    return True


NO_REPEATS = Predicate(_has_no_repeats)

Positive = Annotated[float, Gt(0)]
NotNegative = Annotated[float, Ge(0)]
Share = Annotated[float, Interval(ge=0, le=1)]
Text = Annotated[str, MinLen(1)]
Seed = Annotated[int, Ge(0)]
SplitSeed = Annotated[int, Interval(ge=0, le=2**32 - 1)]
"""scikit-learn takes no larger one."""
TestFraction = Annotated[float, Interval(gt=0, le=0.5)]
LearningSpins = Annotated[int, Interval(ge=2, le=40)]
Candidates = Annotated[tuple[Positive, ...], MinLen(1), NO_REPEATS]
"""Values to choose among."""
