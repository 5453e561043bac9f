"""The tables of claims and of the trends behind them."""

from collections.abc import Mapping, Sequence
from typing import Any

from pandas import DataFrame

from spinkernel.kernels.identity import Source
from spinkernel.paper.claims import printed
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


def claims_table(evidence: AllEvidence, settings: Mapping[str, Any]) -> DataFrame:
    """`settings` holds this run's value of each setting that the paper states, by its key in the config."""
    return DataFrame(
        _judge(claim, kinds[claim.kind], settings)
        for source, kinds in evidence.items()
        for claim in claims_on(source)
    )


def trends_table(evidence: AllEvidence) -> DataFrame:
    return DataFrame(
        row
        for kinds in evidence.values()
        for kind, each in kinds.items()
        for measure in MEASURES[kind]
        for row in count_trends(each.scores, measure)
    )


def _judge(claim: Claim, evidence: Evidence, settings: Mapping[str, Any]) -> dict[str, str]:
    finding, side = (
        claim.judge(evidence),
        "simulation" if evidence.source is Source.SIMULATED else "experiment",
    )
    verdict, result, prediction = finding.verdict, finding.result, ""
    if evidence.source is Source.VIRTUAL:
        expected = "no prediction" if verdict == NEEDS_DATA else verdict
        verdict, result, prediction = (
            NEEDS_DATA,
            "No data has been measured.",
            f"virtual: {expected}. {result}",
        )
    return {
        "id": f"{side}_{claim.key}",
        "side": side,
        "claim": claim.text,
        "paper": claim.paper,
        "result": result,
        "verdict": verdict,
        "departures": "; ".join(_departures(claim, evidence, settings)),
        "prediction": prediction,
        "rule": claim.rule,
    }


def _departures(claim: Claim, evidence: Evidence, settings: Mapping[str, Any]) -> list[str]:
    """Where this run differs from the paper in a way that bears on the claim."""
    stated: dict[str, Any] = dict(
        printed.SIMULATION_SETTINGS if evidence.source is Source.SIMULATED else printed.EXPERIMENT_SETTINGS
    )
    if claim.kind == "regression" and claim.uses_datasets:
        stated |= printed.REGRESSION_SETTINGS
    found = [
        f"{key} is {'null' if settings[key] is None else settings[key]} (the paper: {value})"
        for key, value in stated.items()
        if settings[key] != value
    ]
    times = [slot.time for slot in usable(evidence.slots)]
    papers_times = printed.reported_times(evidence.source, claim.kind)
    if claim.spans_times and times and times != papers_times:
        found.append(f"{evidence.source.time_symbol} is {listed(times)} (the paper: {listed(papers_times)})")
    return found
