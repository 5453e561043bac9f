"""The settings that the paper states, and where a run departs from them in a way that bears on a claim."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from spinkernel.config.whole import Config, part_of
from spinkernel.hamiltonian import DOUBLE_QUANTUM
from spinkernel.kernels.identity import Source
from spinkernel.paper import published
from spinkernel.paper.claims import printed
from spinkernel.paper.claims.verdicts import Claim, Evidence
from spinkernel.paper.kernel_entries import KernelEntry, usable
from spinkernel.report.typesetting import listed


@dataclass(frozen=True)
class StatedSimulation:
    """The keys of the config's `simulation` for which the paper states values."""

    spins: int
    step: float | None
    state: str
    anisotropy: tuple[float, ...]


@dataclass(frozen=True)
class StatedCouplings:
    """The keys of `simulation.couplings` for which the paper states values."""

    kind: str
    scale: float


@dataclass(frozen=True)
class StatedPulses:
    """The keys of the config's `spectrometer` for which the paper states values."""

    pulse_us: float
    gap_us: float
    dipolar_share: float


@dataclass(frozen=True)
class StatedRegression:
    """The keys of `datasets.regression` for which the paper states values."""

    period_deg: float
    half_range_deg: float
    training_points: int
    further_evaluation_points: int


@dataclass(frozen=True)
class StatedSettings:
    """The part of a config for which the paper states values. Fields are named as in the config."""

    simulation: StatedSimulation
    couplings: StatedCouplings
    pulses: StatedPulses
    pulses_per_cycle: int
    regression: StatedRegression

    @classmethod
    def of(cls, config: Config) -> Self:
        """Return this run's values."""
        return cls(
            part_of(config.simulation, StatedSimulation),
            part_of(config.simulation.couplings, StatedCouplings),
            part_of(config.spectrometer, StatedPulses),
            len(config.spectrometer.pattern),
            part_of(config.datasets.regression, StatedRegression),
        )


PAPER = StatedSettings(
    StatedSimulation(spins=20, step=0.001, state="pure", anisotropy=tuple(DOUBLE_QUANTUM)),
    StatedCouplings(kind="random", scale=1),
    StatedPulses(pulse_us=1.5, gap_us=3.5, dipolar_share=0),
    pulses_per_cycle=8,
    regression=StatedRegression(
        period_deg=50, half_range_deg=45, training_points=40, further_evaluation_points=24
    ),
)
PAPER_CYCLE_US = 60
PAPER_SAMPLE = "adamantane"


def departures(claim: Claim, evidence: Evidence, run: StatedSettings) -> list[str]:
    """Return a phrase for each departure, such as "simulation.spins is 8 (the paper: 20)"."""
    source, entries = evidence.source, usable(evidence.entries)
    if source is Source.SIMULATED:
        phrases = _differences("simulation.", asdict(run.simulation), asdict(PAPER.simulation))
        phrases += _differences("simulation.couplings.", asdict(run.couplings), asdict(PAPER.couplings))
    elif source is Source.PUBLISHED:
        phrases = list(published.DIFFERENCES)
    else:
        phrases = list(_sequence_departures(source, entries, run))
    if claim.kind == "regression" and claim.uses_datasets:
        phrases += _differences("datasets.regression.", asdict(run.regression), asdict(PAPER.regression))
    times, papers_times = [entry.time for entry in entries], printed.reported_times(source, claim.kind)
    if claim.spans_times and times and times != papers_times:
        phrases.append(f"{source.time_symbol} is {listed(times)} (the paper: {listed(papers_times)})")
    sample = evidence.entries[0].identity.sample
    if sample and PAPER_SAMPLE not in sample.casefold():
        phrases.append(f"the sample is {sample} (the paper: {PAPER_SAMPLE})")
    return list(dict.fromkeys(phrases))


def _sequence_departures(
    source: Source, entries: Sequence[KernelEntry], run: StatedSettings
) -> Iterator[str]:
    """Compare the pulse sequence that measured schedules record, or the config's where they record none."""
    recorded = [entry.kernel.settings.get("sequence") for entry in entries if source is Source.MEASURED]
    pulse_counts = []
    if not recorded or not all(recorded):
        yield from _differences("spectrometer.", asdict(run.pulses), asdict(PAPER.pulses))
        pulse_counts.append(run.pulses_per_cycle)
    papers_sequence = {"cycle_us": PAPER_CYCLE_US, **asdict(PAPER.pulses)}
    for sequence in filter(None, recorded):
        known = {key: value for key, value in papers_sequence.items() if sequence.get(key) is not None}
        yield from _differences("the schedule's ", sequence, known)
        if sequence.get("pattern"):
            pulse_counts.append(len(sequence["pattern"]))
    for count in pulse_counts:
        if count != PAPER.pulses_per_cycle:
            yield f"a cycle has {count} pulses (the paper: {PAPER.pulses_per_cycle})"


def _differences(prefix: str, ours: Mapping[str, Any], papers: Mapping[str, Any]) -> list[str]:
    """Return a phrase for each of the paper's values that ours differs from, starting with `prefix`."""
    return [
        f"{prefix}{key} is {_as_typed(ours[key])} (the paper: {_as_typed(value)})"
        for key, value in papers.items()
        if ours[key] != value
    ]


def _as_typed(setting: Any) -> str:
    """Format a value as one would type it in the config."""
    if isinstance(setting, tuple | list):
        return f"[{', '.join(map(_as_typed, setting))}]"
    return "null" if setting is None else str(setting).removesuffix(".0")
