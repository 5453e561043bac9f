"""The verdicts, and the evidence that a rule may look at."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pandas import DataFrame

from spinkernel.kernels.identity import Source
from spinkernel.paper.cases import papers_processing
from spinkernel.paper.claims.judged import EvidenceTable
from spinkernel.paper.slots import Slot

REPRODUCED = "reproduced"
PARTLY = "partly reproduced"
NOT_REPRODUCED = "not reproduced"
UNDETERMINED = "not determined by the paper"
NEEDS_DATA = "needs measured data"
NOT_TESTED = "not tested"

LEAST_DRAWS = 20
# Of 20 draws that fall or rise by chance, 16 or more fall in under 1% of runs.
CLEAR_SHARE = 0.8


@dataclass(frozen=True)
class Evidence:
    """All that one source of kernels gave for one kind of task."""

    source: Source
    slots: Sequence[Slot]
    scores: DataFrame

    @property
    def draws(self) -> int:
        return self.scores.seed.nunique()

    @property
    def papers_scores(self) -> DataFrame:
        """Claims are judged without our smoothing and repair, which would flatter them."""
        wanted = [papers_processing(self.source, task) for task in self.scores.task]
        return self.scores[self.scores.processing == wanted]


@dataclass(frozen=True)
class Finding:
    verdict: str
    result: str
    """One plain sentence."""
    table: EvidenceTable | None = None
    notes: Sequence[str] = ()
    remark: str = ""
    """What a reader must know beside the verdict."""


def lacking(source: Source, need: str) -> Finding:
    """The simulation lacks only what the config left out; the experiment lacks data."""
    return Finding(NEEDS_DATA if source.is_experimental else NOT_TESTED, f"This needs {need}.")


def across_settings(holds: DataFrame) -> str:
    """`holds` has a row for each value of a setting that the paper omits, and a column for each task."""
    whole = holds.all(axis=1)
    if whole.any():
        return REPRODUCED if whole.all() else UNDETERMINED
    # A claim that no value makes true does not turn on the setting.
    return PARTLY if holds.any(axis=1).all() else NOT_REPRODUCED


def on_draws(evidence: Evidence, finding: Finding) -> Finding:
    """With a note on fits that did not converge. Too few draws give a result, but no verdict."""
    scores = evidence.papers_scores
    if "capped" in scores and scores.capped.any():
        note = f"The iteration cap stopped {scores.capped.sum()} of the {len(scores)} fits."
        finding = replace(finding, notes=[*finding.notes, note])
    if evidence.draws < LEAST_DRAWS:
        result = f"{finding.result} A verdict needs {LEAST_DRAWS} draws, not {evidence.draws}."
        return replace(finding, verdict=NOT_TESTED, result=result)
    return finding
