"""The result of a study, and the paired statistics and phrases that several studies share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pandas import DataFrame

from spinkernel.learning.scores import mean_interval

MEASURES = {"regression": "RMS error", "classification": "accuracy"}
DEPENDS_ON_MINIMUM = "depends on the minimum λ"
PROTOCOL = (
    "All kernels meet the same rows, splits and folds, and choose among equally many settings and the same "
    "values of λ or C, on training rows alone. The intervals are 95 % t intervals of the paired difference, "
    "or for errors, of its logarithm. Where splits share rows, they are widened by Nadeau and Bengio's "
    "correction. They are not corrected for multiple comparisons, so one in twenty excludes a tie by "
    "chance."
)


@dataclass(frozen=True, eq=False)
class StudyResult:
    """The text and the table of one study's section of the report."""

    title: str
    """The question that the study asks."""
    answer: str
    """The result, in a sentence or two."""
    table: DataFrame
    table_caption: str
    figure_caption: str
    details: Sequence[str]
    """Paragraphs on the method, and on lesser results."""
    caveats: Sequence[str] = ()
    """What a reader of the answer alone would get wrong."""


class Contrast(NamedTuple):
    """The ratio of a model's error to a rival's, or the difference of their accuracies."""

    contrast: float
    low: float
    """With `high`, the ends of the 95 % interval."""
    high: float
    lead: int
    """1 where the whole 95 % interval favours the model, −1 where it favours the rival, and else 0."""


def mean_score(scores: DataFrame) -> float:
    """Return the mean of the column `score`: geometric for errors, which can span orders of magnitude."""
    regression = scores.task.iloc[0] == "regression"
    return float(np.exp(np.log(scores.score).mean()) if regression else scores.score.mean())


def contrast(scores: DataFrame, model: str, rival: str) -> Contrast:
    """Compare two models on one dataset by a paired t interval over its splits.

    Errors are compared by the logarithm of their ratio, and accuracies by their difference. `scores` holds
    rows of `score_splits`, one for each model and seed.
    """
    paired = scores.pivot(index="seed", columns="model", values="score")
    regression = scores.task.iloc[0] == "regression"
    gaps = np.log(paired[model] / paired[rival]) if regression else paired[model] - paired[rival]
    mean, low, high = mean_interval(gaps.to_numpy(), scores.overlap.iloc[0])
    lead = 0 if low <= 0 <= high else 1 if (mean < 0) == regression else -1
    mean, low, high = np.exp([mean, low, high]) if regression else (mean, low, high)
    return Contrast(float(mean), float(low), float(high), lead)


def with_default_minimum(scores: DataFrame) -> DataFrame:
    """Select the scores that were tuned on the config's own grid of λ.

    A regression is also tuned on two grids whose smallest λ is lower and higher, to check its verdict. The
    column `minimum_shift` holds that change in decades, which is 0 for the config's grid.
    """
    return scores[scores.minimum_shift == 0]


def verdict(scores: DataFrame, model: str, rival: str, words: Sequence[str]) -> str:
    """Say whether `model` is clearly worse than `rival`, level with it, or clearly better.

    `words` are those three verdicts. If the grids with different minimum λ give different verdicts, the
    result is `DEPENDS_ON_MINIMUM`.
    """
    leads = {contrast(rows, model, rival).lead for _, rows in scores.groupby("minimum_shift")}
    return words[leads.pop() + 1] if len(leads) == 1 else DEPENDS_ON_MINIMUM


def largest_gaps(table: DataFrame) -> str:
    """Describe the largest `contrast` of each measure, as in "3% in error and 1.4 points in accuracy"."""
    return " and ".join(
        f"{(contrasts - 1).abs().max():.0%} in error"
        if measure == MEASURES["regression"]
        else f"{100 * contrasts.abs().max():.1f} points in accuracy"
        for measure, contrasts in table.groupby("measure").contrast
    )


def counted(table: DataFrame) -> str:
    """Count a table's contrasts and give the largest, as in "2 (by at most 3% in error)", or "none"."""
    return f"{len(table)} (by at most {largest_gaps(table)})" if len(table) else "none"


def value_range(values: Iterable[float], form: str = ".2g") -> str:
    """Format the range of the values, as in "0.2 to 0.4", or one value if both ends print alike."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(f"{value:{form}}" for value in (ordered[0], ordered[-1])))


def capped_note(scores: DataFrame) -> list[str]:
    """Return a paragraph on the support vector machines that did not converge, or none if all did.

    `scores` are rows of `variant_scores`, where `capped` marks a fit that the iteration limit stopped.
    """
    # Kernels of two components do the classifications.
    capped = scores.capped[scores.components == 2]
    note = (
        f"The iteration cap stopped {capped.sum():,} of the {len(capped):,} classification fits. Where such "
        "a fit stops can depend on the last digits of the kernel, so small changes in its scores mean little."
    )
    return [note] if capped.any() else []
