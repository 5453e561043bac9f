"""What every study ends in, and the phrases and statistics that several share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pandas import DataFrame

from spinkernel.learning.scores import mean_interval

MEASURES = {"regression": "RMS error", "classification": "accuracy"}
TURNS_ON_THE_FLOOR = "turns on the floor of λ"
PROTOCOL = (
    "All kernels meet the same rows, splits and folds, and choose among equally many widths and the same "
    "values of λ or C, on training rows alone. The intervals are 95 % t intervals of the paired difference, "
    "or for errors, of its logarithm. Where splits share rows, they are widened by Nadeau and Bengio's "
    "correction. Each stands by itself, so one in twenty excludes a tie by chance."
)


@dataclass(frozen=True, eq=False)
class Conclusion:
    title: str
    """The question."""
    finding: str
    """Its answer, in one sentence."""
    table: DataFrame
    table_caption: str
    figure_caption: str
    details: Sequence[str]
    """Paragraphs on the method, and on lesser results."""
    caveats: Sequence[str] = ()
    """What a reader of the finding alone would get wrong."""


class Contrast(NamedTuple):
    """One model against a rival: the ratio of their errors, or the difference of their accuracies."""

    contrast: float
    low: float
    high: float
    lead: int
    """1 where the whole 95 % interval favours the model, −1 where it favours the rival, and else 0."""


def mean_score(trials: DataFrame) -> float:
    """Errors can differ by orders of magnitude, so their mean is geometric."""
    regression = trials.task.iloc[0] == "regression"
    return float(np.exp(np.log(trials.score).mean()) if regression else trials.score.mean())


def contrast(trials: DataFrame, model: str, rival: str) -> Contrast:
    """From one dataset's trials, paired by their seeds."""
    scores = trials.pivot(index="seed", columns="model", values="score")
    regression = trials.task.iloc[0] == "regression"
    gaps = np.log(scores[model] / scores[rival]) if regression else scores[model] - scores[rival]
    mean, low, high = mean_interval(gaps.to_numpy(), trials.overlap.iloc[0])
    lead = 0 if low <= 0 <= high else 1 if (mean < 0) == regression else -1
    mean, low, high = np.exp([mean, low, high]) if regression else (mean, low, high)
    return Contrast(float(mean), float(low), float(high), lead)


def at_main_floor(trials: DataFrame) -> DataFrame:
    return trials[trials.floor_decades == 0]


def verdict(trials: DataFrame, model: str, rival: str, words: Sequence[str]) -> str:
    """`words` are for a lead of −1, 0 and 1. A verdict that changes with the floor of λ is none."""
    leads = {contrast(rows, model, rival).lead for _, rows in trials.groupby("floor_decades")}
    return words[leads.pop() + 1] if len(leads) == 1 else TURNS_ON_THE_FLOOR


def largest_gaps(table: DataFrame) -> str:
    """How large the contrasts in these rows get, such as "3% in error and 1.4 points in accuracy"."""
    return " and ".join(
        f"{(contrasts - 1).abs().max():.0%} in error"
        if measure == MEASURES["regression"]
        else f"{100 * contrasts.abs().max():.1f} points in accuracy"
        for measure, contrasts in table.groupby("measure").contrast
    )


def counted(table: DataFrame) -> str:
    """How many of these contrasts there are, and how large they get."""
    return f"{len(table)} (by at most {largest_gaps(table)})" if len(table) else "none"


def extent(values: Iterable[float], form: str = ".2g") -> str:
    """From the least to the greatest, or one value where they print alike."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(f"{value:{form}}" for value in (ordered[0], ordered[-1])))


def capped_note(trials: DataFrame) -> list[str]:
    """A paragraph, if some of the support vector machines did not converge."""
    capped = trials.capped[trials.components == 2]
    note = (
        f"The iteration cap stopped {capped.sum():,} of the {len(capped):,} classification fits. Where such "
        "a fit stops can turn on the last digits of the kernel, so small changes in its scores mean little."
    )
    return [note] if capped.any() else []
