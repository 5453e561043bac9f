"""What every study ends in."""

from collections.abc import Iterable
from dataclasses import dataclass

from pandas import DataFrame


@dataclass(frozen=True, eq=False)
class Conclusion:
    title: str
    paragraphs: list[str]
    """The finding first, then how it was reached."""
    table: DataFrame
    table_caption: str
    figure_caption: str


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
