"""Where a run differs from the paper in a way that bears on a claim."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from spinkernel.kernels.identity import Source
from spinkernel.paper.claims import printed
from spinkernel.paper.claims.statements import Claim
from spinkernel.paper.claims.verdicts import Evidence
from spinkernel.paper.slots import Slot, usable
from spinkernel.report.typesetting import listed


def departures(claim: Claim, evidence: Evidence, settings: Mapping[str, Any]) -> list[str]:
    """A phrase for each. `settings` holds this run's values of `printed.STATED_KEYS`."""
    source, slots = evidence.source, usable(evidence.slots)
    if source.is_experimental:
        found = list(_of_sequence(source, slots, settings))
    else:
        found = list(_differences(settings, printed.SIMULATION_SETTINGS))
    if claim.kind == "regression" and claim.uses_datasets:
        found += _differences(settings, printed.REGRESSION_SETTINGS)
    times, papers_times = [slot.time for slot in slots], printed.reported_times(source, claim.kind)
    if claim.spans_times and times and times != papers_times:
        found.append(f"{source.time_symbol} is {listed(times)} (the paper: {listed(papers_times)})")
    sample = evidence.slots[0].identity.sample
    if sample and printed.SAMPLE not in sample.casefold():
        found.append(f"the sample is {sample} (the paper: {printed.SAMPLE})")
    return list(dict.fromkeys(found))


def _of_sequence(source: Source, slots: Sequence[Slot], settings: Mapping[str, Any]) -> Iterator[str]:
    """Measured data were taken as their schedules say. Only where those are silent does the config speak."""
    recorded = [slot.kernel.settings.get("sequence") for slot in slots if source is Source.MEASURED]
    if not recorded or not all(recorded):
        yield from _differences(settings, printed.EXPERIMENT_SETTINGS)
        yield from _of_pattern(settings[printed.PATTERN_KEY])
    for sequence in filter(None, recorded):
        known = {key: value for key, value in printed.SEQUENCE.items() if sequence.get(key) is not None}
        yield from (f"the schedule's {phrase}" for phrase in _differences(sequence, known))
        yield from _of_pattern(sequence.get("pattern"))


def _of_pattern(pattern: Any) -> Iterator[str]:
    if pattern and len(pattern) != printed.PULSES_PER_CYCLE:
        yield f"a cycle has {len(pattern)} pulses (the paper: {printed.PULSES_PER_CYCLE})"


def _differences(ours: Mapping[str, Any], papers: Mapping[str, Any]) -> Iterator[str]:
    for key, value in papers.items():
        if ours[key] != value:
            yield f"{key} is {_shown(ours[key])} (the paper: {_shown(value)})"


def _shown(setting: Any) -> str:
    """As it is typed in the config."""
    if isinstance(setting, tuple | list):
        return f"[{', '.join(map(_shown, setting))}]"
    return "null" if setting is None else str(setting).removesuffix(".0")
