"""The verdicts, the evidence that a rule may look at, and the judged claims with their JSON file."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from spinkernel.files.storage import atomic_write
from spinkernel.kernels.identity import Source
from spinkernel.paper.claims import printed
from spinkernel.paper.datasets import TASK_COMPONENTS
from spinkernel.paper.grams import papers_processing
from spinkernel.paper.kernel_entries import KernelEntry

if TYPE_CHECKING:
    from pandas import DataFrame

REPRODUCED = "reproduced"
PARTLY = "partly reproduced"
NOT_REPRODUCED = "not reproduced"
UNDETERMINED = "not determined by the paper"
NEEDS_DATA = "needs measured data"
NOT_TESTED = "not tested"

LEAST_DRAWS = 20
"""With fewer draws of the datasets, a claim that rests on them gets no verdict."""
CLEAR_SHARE = 0.8
"""The share of the draws that must agree. By chance, 16 or more of 20 fall in under 1% of runs."""


@dataclass(frozen=True)
class Evidence:
    """The kernels of one source for one kind of task, and the scores of all fits with them."""

    source: Source
    kind: str
    entries: Sequence[KernelEntry]
    scores: "DataFrame"

    @property
    def draws(self) -> int:
        """The number of random draws of the datasets that were scored."""
        return self.scores.seed.nunique()

    @property
    def judged_scores(self) -> "DataFrame":
        """The scores of the paper's tasks with the paper's processing, since ours would flatter a claim."""
        processing = papers_processing(self.source, TASK_COMPONENTS[self.kind])
        is_papers_task = self.scores.task.isin(printed.TASKS[self.kind])
        return self.scores[is_papers_task & (self.scores.processing == processing)]


class EvidenceCell(NamedTuple):
    """One cell of an `EvidenceTable`."""

    text: str
    aside: str = ""
    """A second line, in smaller print."""
    against: bool = False
    """Whether it speaks against the claim, which the page then marks."""


@dataclass(frozen=True)
class EvidenceTable:
    """The numbers behind a verdict, few enough for a phone's screen. The first cell of a row names it."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[EvidenceCell]]


@dataclass(frozen=True)
class Judgement:
    """The outcome of applying a claim's rule to the evidence."""

    verdict: str
    result: str
    """What was found, in one sentence."""
    table: EvidenceTable | None = None
    notes: Sequence[str] = ()
    """Details, which the report folds away."""
    remark: str = ""
    """What a reader must know beside the verdict."""


@dataclass(frozen=True)
class Claim:
    """A claim of the paper, and how to judge it."""

    key: str
    topic: str
    """The claim in words that fit both the simulation and the experiment."""
    text: str
    paper: str
    """What the paper reports, and where."""
    kind: str
    """The kind of task whose kernels and scores are the evidence."""
    judge: Callable[[Evidence], Judgement]
    rule: str
    """What `judge` does, in words."""
    exhibits: Sequence[str]
    """The names of our figures and tables that show it, such as fig3."""
    uses_datasets: bool = True
    spans_times: bool = True
    """Whether it compares several values of τ or N."""


@dataclass(frozen=True)
class JudgedClaim:
    """A `Claim` together with its `Judgement`, as the report shows it. Those two explain most fields."""

    id: str
    side: str
    """Its column in the table of verdicts: simulation, published or experiment."""
    topic: str
    """Its row in the table of verdicts."""
    claim: str
    paper: str
    verdict: str
    predicted: str
    """The verdict that virtual data would get. Where there is one, all evidence here is virtual."""
    result: str
    remark: str
    notes: Sequence[str]
    evidence: EvidenceTable | None
    exhibits: Sequence[str]
    departures: Sequence[str]
    """A phrase for each setting that differs from the paper's and bears on the claim."""
    rule: str

    @property
    def needs_data(self) -> bool:
        """Whether there is no verdict until more is measured."""
        return self.verdict == NEEDS_DATA


def without_evidence(source: Source, needed: str) -> Judgement:
    """Return the judgement on a claim whose kernels are missing: not measured, or left out of the config."""
    return Judgement(NEEDS_DATA if source.is_experimental else NOT_TESTED, f"This needs {needed}.")


def verdict_across_settings(holds: "DataFrame") -> str:
    """Combine the outcomes at several values of a setting that the paper does not give, such as C.

    Args:
        holds: whether the claim holds, with a row for each value of the setting and a column for each task.
    """
    holds_for_all_tasks = holds.all(axis=1)
    if holds_for_all_tasks.any():
        return REPRODUCED if holds_for_all_tasks.all() else UNDETERMINED
    # No value makes the claim true, so the verdict does not depend on the setting.
    return PARTLY if holds.any(axis=1).all() else NOT_REPRODUCED


def with_caveats(evidence: Evidence, judgement: Judgement) -> Judgement:
    """Add a note on fits that did not converge, and withhold the verdict if there are too few draws."""
    scores = evidence.judged_scores
    if "capped" in scores and scores.capped.any():
        note = f"The iteration cap stopped {scores.capped.sum()} of the {len(scores)} fits."
        judgement = replace(judgement, notes=[*judgement.notes, note])
    if evidence.draws < LEAST_DRAWS:
        result = f"{judgement.result} A verdict needs {LEAST_DRAWS} draws, not {evidence.draws}."
        return replace(judgement, verdict=NOT_TESTED, result=result)
    return judgement


def save_claims(path: str | PathLike[str], claims: Sequence[JudgedClaim]) -> None:
    """Write the judged claims as JSON."""
    with atomic_write(path) as partial:
        partial.write_text(json.dumps([asdict(claim) for claim in claims], indent=1))


def load_claims(path: str | PathLike[str]) -> list[JudgedClaim]:
    """Read the file that `save_claims` wrote."""
    stored = json.loads(Path(path).read_bytes())
    return [JudgedClaim(**claim | {"evidence": _evidence_table(claim["evidence"])}) for claim in stored]


def _evidence_table(stored: dict[str, Any] | None) -> EvidenceTable | None:
    """Rebuild an `EvidenceTable` from its JSON form, or return None if the claim has none."""
    if stored is None:
        return None
    rows = [[EvidenceCell(*cell) for cell in row] for row in stored["rows"]]
    return EvidenceTable(stored["caption"], stored["header"], rows)
