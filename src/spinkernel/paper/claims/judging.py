"""The tables of claims and of the trends behind them."""

from collections.abc import Mapping, Sequence
from typing import Any

from pandas import DataFrame

from spinkernel.kernels.identity import Source
from spinkernel.paper.claims.departures import departures
from spinkernel.paper.claims.judged import JudgedClaim
from spinkernel.paper.claims.statements import Claim, claims_on
from spinkernel.paper.claims.trends import MEASURES, count_trends
from spinkernel.paper.claims.verdicts import NEEDS_DATA, Evidence
from spinkernel.paper.slots import Slot, sides

# For each source, simulation first, and each kind of task.
AllEvidence = Mapping[Source, Mapping[str, Evidence]]


def gather_evidence(slots: Mapping[str, Sequence[Slot]], scores: Mapping[str, DataFrame]) -> AllEvidence:
    """Both are given for each kind of task."""
    evidence: dict[Source, dict[str, Evidence]] = {}
    for kind, table in scores.items():
        for side in reversed(sides(slots[kind])):
            source = side[0].source
            evidence.setdefault(source, {})[kind] = Evidence(source, side, table[table.source == source])
    return evidence


def judge_claims(evidence: AllEvidence, settings: Mapping[str, Any]) -> list[JudgedClaim]:
    """`settings` holds this run's value of each setting that the paper states, by its key in the config."""
    return [
        _judge(claim, kinds[claim.kind], settings)
        for source, kinds in evidence.items()
        for claim in claims_on(source)
    ]


def claims_table(claims: Sequence[JudgedClaim]) -> DataFrame:
    """The rows of claims.csv. What virtual data show stands in `prediction`, and never in `result`."""
    rows = []
    for claim in claims:
        found = " ".join(filter(None, [claim.result, *claim.notes, claim.remark]))
        rows.append(
            {
                "id": claim.id,
                "side": claim.side,
                "claim": claim.claim,
                "paper": claim.paper,
                "result": "No data has been measured." if claim.predicted else found,
                "verdict": claim.verdict,
                "departures": "; ".join(claim.departures),
                "prediction": f"virtual: {claim.predicted}. {found}" if claim.predicted else "",
                "rule": claim.rule,
            }
        )
    return DataFrame(rows)


def trends_table(evidence: AllEvidence) -> DataFrame:
    return DataFrame(
        row
        for kinds in evidence.values()
        for kind, each in kinds.items()
        for measure in MEASURES[kind]
        for row in count_trends(each.scores, measure)
    )


def _judge(claim: Claim, evidence: Evidence, settings: Mapping[str, Any]) -> JudgedClaim:
    finding = claim.judge(evidence)
    side = "experiment" if evidence.source.is_experimental else "simulation"
    verdict, predicted = finding.verdict, ""
    if evidence.source is Source.VIRTUAL:
        verdict, predicted = NEEDS_DATA, "no prediction" if verdict == NEEDS_DATA else verdict
    return JudgedClaim(
        id=f"{side}_{claim.key}",
        side=side,
        topic=claim.topic,
        claim=claim.text,
        paper=claim.paper,
        verdict=verdict,
        waits=verdict == NEEDS_DATA,
        predicted=predicted,
        result=finding.result,
        remark=finding.remark,
        notes=finding.notes,
        evidence=finding.table,
        exhibits=claim.exhibits,
        departures=departures(claim, evidence, settings),
        rule=claim.rule,
    )
