"""The tables of claims and of the trends behind them."""

from collections.abc import Mapping, Sequence
from typing import Any

from pandas import DataFrame

from spinkernel.kernels.identity import Source
from spinkernel.paper.claims import printed
from spinkernel.paper.claims.judged import JudgedClaim
from spinkernel.paper.claims.statements import Claim, claims_on
from spinkernel.paper.claims.trends import MEASURES, count_trends
from spinkernel.paper.claims.verdicts import NEEDS_DATA, Evidence
from spinkernel.paper.slots import Slot, sides, usable
from spinkernel.report.typesetting import listed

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
        departures=_departures(claim, evidence, settings),
        rule=claim.rule,
    )


def _departures(claim: Claim, evidence: Evidence, settings: Mapping[str, Any]) -> list[str]:
    """Where this run differs from the paper in a way that bears on the claim."""
    stated: dict[str, Any] = dict(
        printed.SIMULATION_SETTINGS if evidence.source is Source.SIMULATED else printed.EXPERIMENT_SETTINGS
    )
    if claim.kind == "regression" and claim.uses_datasets:
        stated |= printed.REGRESSION_SETTINGS
    found = [
        f"{key} is {_shown(settings[key])} (the paper: {_shown(value)})"
        for key, value in stated.items()
        if settings[key] != value
    ]
    if (
        evidence.source.is_experimental
        and (pulses := len(settings[printed.PATTERN_KEY])) != printed.PULSES_PER_CYCLE
    ):
        found.append(f"a cycle has {pulses} pulses (the paper: {printed.PULSES_PER_CYCLE})")
    times = [slot.time for slot in usable(evidence.slots)]
    papers_times = printed.reported_times(evidence.source, claim.kind)
    if claim.spans_times and times and times != papers_times:
        found.append(f"{evidence.source.time_symbol} is {listed(times)} (the paper: {listed(papers_times)})")
    sample = evidence.slots[0].identity.sample
    if sample and printed.SAMPLE not in sample.casefold():
        found.append(f"the sample is {sample} (the paper: {printed.SAMPLE})")
    return found


def _shown(setting: Any) -> str:
    """As it is typed in the config."""
    if isinstance(setting, tuple | list):
        return f"[{', '.join(map(_shown, setting))}]"
    return "null" if setting is None else str(setting).removesuffix(".0")
