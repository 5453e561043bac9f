"""Apply each claim's rule to the evidence, and tabulate the verdicts and the trends behind them."""

from collections.abc import Iterable, Sequence

from pandas import DataFrame

from spinkernel.kernels.identity import Source
from spinkernel.paper.claims.departures import StatedSettings, departures
from spinkernel.paper.claims.statements import claims_on
from spinkernel.paper.claims.trends import MEASURES, count_trends
from spinkernel.paper.claims.verdicts import NEEDS_DATA, Claim, Evidence, JudgedClaim
from spinkernel.paper.datasets import TASK_COMPONENTS
from spinkernel.paper.kernel_entries import KernelEntry, by_source

_SIDES = {
    Source.SIMULATED: "simulation",
    Source.PUBLISHED: "published",
    Source.MEASURED: "experiment",
    Source.VIRTUAL: "experiment",
}


def gather_evidence(entries: Iterable[KernelEntry], scores: dict[str, DataFrame]) -> list[Evidence]:
    """Split the kernels and scores by source, in the order of `entries`, and then by kind of task.

    Args:
        entries: kernels of any source and number of components.
        scores: for each kind of task, the scores of all sources in one table.
    """
    evidence = []
    for source, of_source in by_source(entries).items():
        for kind, table in scores.items():
            if of_kind := [each for each in of_source if each.identity.components == TASK_COMPONENTS[kind]]:
                evidence.append(Evidence(source, kind, of_kind, table[table.source == source]))
    return evidence


def judge_claims(evidence: Sequence[Evidence], run: StatedSettings) -> list[JudgedClaim]:
    """Judge each claim on each source that has evidence of its kind. `run` holds this run's settings."""
    return [
        _judge(claim, each, run)
        for source in dict.fromkeys(each.source for each in evidence)
        for claim in claims_on(source)
        for each in evidence
        if (each.source, each.kind) == (source, claim.kind)
    ]


def _judge(claim: Claim, evidence: Evidence, run: StatedSettings) -> JudgedClaim:
    """Apply one claim's rule to one source. Virtual data give a prediction, and never a verdict."""
    judgement, side = claim.judge(evidence), _SIDES[evidence.source]
    verdict, predicted = judgement.verdict, ""
    if evidence.source is Source.VIRTUAL:
        verdict, predicted = NEEDS_DATA, "no prediction" if verdict == NEEDS_DATA else verdict
    return JudgedClaim(
        id=f"{side}_{claim.key}",
        side=side,
        topic=claim.topic,
        claim=claim.text,
        paper=claim.paper,
        verdict=verdict,
        predicted=predicted,
        result=judgement.result,
        remark=judgement.remark,
        notes=judgement.notes,
        evidence=judgement.table,
        exhibits=claim.exhibits,
        departures=departures(claim, evidence, run),
        rule=claim.rule,
    )


def claims_table(claims: Sequence[JudgedClaim]) -> DataFrame:
    """Return the rows of claims.csv. What virtual data show stands in `prediction`, and never in `result`."""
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


def trends_table(evidence: Sequence[Evidence]) -> DataFrame:
    """Return the rows of trends.csv: `count_trends` for every source, task, processing and score."""
    return DataFrame(
        row
        for each in evidence
        for measure in MEASURES[each.kind]
        for row in count_trends(each.scores, measure)
    )
