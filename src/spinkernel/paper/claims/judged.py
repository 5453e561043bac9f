"""A claim with its verdict and evidence, as the report shows it, and the JSON file that holds them all."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple


class EvidenceCell(NamedTuple):
    text: str
    aside: str = ""
    """A second line, in smaller print."""
    against: bool = False
    """Whether it speaks against the claim, which the page then marks."""


@dataclass(frozen=True)
class EvidenceTable:
    """Small enough for a phone. The first cell of a row names it."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[EvidenceCell]]


@dataclass(frozen=True)
class JudgedClaim:
    id: str
    side: str
    """simulation or experiment."""
    topic: str
    """Its row in the table of verdicts, which the two sides share."""
    claim: str
    paper: str
    """What the paper reports, and where."""
    verdict: str
    waits: bool
    """Whether there is no verdict until more is measured."""
    predicted: str
    """The verdict that virtual data would get. Where there is one, all evidence here is virtual."""
    result: str
    """One plain sentence."""
    remark: str
    """What a reader must know beside the verdict."""
    notes: Sequence[str]
    evidence: EvidenceTable | None
    exhibits: Sequence[str]
    """The names of the figures and tables that show it, such as fig3."""
    departures: Sequence[str]
    rule: str


def save_claims(path: str | PathLike[str], claims: Sequence[JudgedClaim]) -> None:
    Path(path).write_text(json.dumps([asdict(claim) for claim in claims], indent=1))


def load_claims(path: str | PathLike[str]) -> list[JudgedClaim]:
    stored = json.loads(Path(path).read_bytes())
    return [JudgedClaim(**claim | {"evidence": _table(claim["evidence"])}) for claim in stored]


def _table(stored: dict[str, Any] | None) -> EvidenceTable | None:
    if stored is None:
        return None
    rows = [[EvidenceCell(*cell) for cell in row] for row in stored["rows"]]
    return EvidenceTable(stored["caption"], stored["header"], rows)
