"""The report, for a reader who has one minute and then ten, and its summary for the terminal."""

import csv
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path

import yaml

from spinkernel.config.whole import Config
from spinkernel.kernels.identity import Source
from spinkernel.paper.claims.judged import JudgedClaim
from spinkernel.paper.report_page.captions import captioned
from spinkernel.paper.report_page.provenance import versions, without_machine_paths
from spinkernel.paper.slots import Slot
from spinkernel.report.page import write_template
from spinkernel.report.sections import Section
from spinkernel.report.typesetting import number

TITLE = "Quantum-kernel learning with nuclear spins: what reproduces"
_TEMPLATES = Path(__file__).with_name("templates")
# The pictures of the quality pages may take this much, so that a long campaign's report can still be mailed.
QUALITY_PICTURE_BYTES = 4_000_000


@dataclass(frozen=True)
class ReportContents:
    config: Config
    experiment: Sequence[Slot]
    """Every experimental kernel that the paper's figures have a place for."""
    claims: Sequence[JudgedClaim]
    figures: Sequence[str]
    tables: Sequence[str]
    own_tables: Sequence[Section]
    samples: Sequence[Section]
    """What the data say of all samples together."""
    acquisitions: Sequence[Section]
    studies: Sequence[Section]
    checksums: Mapping[str, str]

    @property
    def source(self) -> Source:
        return self.experiment[0].source

    @property
    def run(self) -> dict[str, str]:
        """What was run, as a line under each of three headings."""
        simulation, sample = self.config.simulation, self.experiment[0].identity.sample
        evolution = "exact" if simulation.step is None else f"Trotter step {number(simulation.step, 6)}"
        origin = "virtual spectrometer, no measured data" if self.source is Source.VIRTUAL else "measured"
        lacks = Counter(slot.lack.partition(":")[0] for slot in self.experiment)
        complete = lacks.pop("", 0)
        states = [f"{complete} complete kernel{'s' * (complete != 1)}"]
        states += [f"{count} {lack}" for lack, count in sorted(lacks.items())]
        draws = self.config.datasets.draws
        return {
            "Simulation": f"{simulation.spins} spins, {simulation.state} state, {evolution}",
            "Experiment": ", ".join(filter(None, [sample, origin, *states])),
            "Datasets": f"{draws} draw{'s' * (draws > 1)} each of sin, sinc, circles and moons",
        }

    @property
    def attention(self) -> list[str]:
        """For the first screen. The sections on the samples sum up those on single acquisitions."""
        return _attention(*self.own_tables, *self.samples, *self.studies)

    @property
    def tallies(self) -> dict[str, str]:
        """For each side, a line such as "3 reproduced, 1 not reproduced"."""
        counts: dict[str, Counter[str]] = {}
        for claim in self.claims:
            counts.setdefault(claim.side, Counter())[claim.verdict] += 1
        return {
            side: ", ".join(_counted(count, verdict) for verdict, count in verdicts.most_common())
            for side, verdicts in counts.items()
        }


def write_report(path: str | PathLike[str], contents: ReportContents) -> None:
    config = without_machine_paths(asdict(contents.config))
    verdicts: dict[str, dict[str, JudgedClaim]] = {}
    for claim in contents.claims:
        verdicts.setdefault(claim.topic, {})[claim.side] = claim
    exhibits = [
        captioned(file, contents.source, contents.config) for file in (*contents.figures, *contents.tables)
    ]
    write_template(
        path,
        _TEMPLATES / "report.html",
        title=TITLE,
        report=contents,
        is_virtual=contents.source is Source.VIRTUAL,
        has_named_samples=contents.source is Source.MEASURED and bool(contents.config.ingest.samples),
        acquisitions=list(within_budget(contents.acquisitions, QUALITY_PICTURE_BYTES)),
        verdicts=verdicts,
        exhibits={each.name: each for each in exhibits},
        choices=list(_choices(contents.config)),
        config=yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True),
        versions=versions(),
        checksums=[(without_machine_paths(name), checksum) for name, checksum in contents.checksums.items()],
    )


def write_summary(path: str | PathLike[str], contents: ReportContents) -> None:
    """JSON with the lines on what was `made`, which end a run on the terminal."""
    made = [
        f"{side.capitalize()} ({contents.run[side.capitalize()]}): {tally}"
        for side, tally in contents.tallies.items()
    ]
    if contents.studies:
        made.append(f"Studies of open questions: {len(contents.studies)}")
    Path(path).write_text(json.dumps({"made": made}, indent=1))


def within_budget(sections: Sequence[Section], budget: int) -> Iterator[Section]:
    """Sections that need attention spend the bytes first. The others then name their pictures."""
    left_out = set()
    for index, section in sorted(enumerate(sections), key=lambda pair: not pair[1].attention):
        budget -= sum(Path(figure.path).stat().st_size for figure in section.figures)
        if budget < 0:
            left_out.add(index)
    for index, section in enumerate(sections):
        if index in left_out:
            notes = [f"Left out to keep this page small: {figure.path}" for figure in section.figures]
            yield replace(section, paragraphs=[*section.paragraphs, *notes], figures=[])
        else:
            yield section


def _attention(*sections: Section) -> list[str]:
    return list(dict.fromkeys(line for section in sections for line in section.attention))


def _counted(count: int, verdict: str) -> str:
    return f"{count} {verdict if count == 1 else verdict.replace('needs', 'need')}"


def _choices(config: Config) -> Iterator[dict[str, str]]:
    with (_TEMPLATES / "choices.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            yield row | {"value": json.dumps(config.at(row["setting"])) if row["setting"] else ""}
