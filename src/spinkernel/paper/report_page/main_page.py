"""The report `results/report.html`, and its summary for the terminal."""

import csv
import json
import platform
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import requires, version
from os import PathLike
from pathlib import Path, PurePath
from typing import Any

import yaml

from spinkernel.config.whole import Config
from spinkernel.files.storage import atomic_write
from spinkernel.kernels.identity import Source
from spinkernel.paper.claims.verdicts import JudgedClaim
from spinkernel.paper.kernel_entries import KernelEntry
from spinkernel.paper.published import CREDIT, DIFFERENCES
from spinkernel.paper.report_page.captions import PaperExhibit
from spinkernel.report.page import write_template
from spinkernel.report.sections import Section
from spinkernel.report.typesetting import number

TITLE = "Quantum-kernel learning with nuclear spins: what reproduces"
SIDES = {"simulation": "Simulation", "published": "Published sweeps", "experiment": "Experiment"}
"""The heading of each column of verdicts."""
_TEMPLATES = Path(__file__).with_name("templates")
# The pictures of the quality pages may take this much, so that a long campaign's report can still be mailed.
QUALITY_PICTURE_BYTES = 4_000_000


@dataclass(frozen=True)
class ReportContents:
    """Everything that the report shows."""

    config: Config
    experiment: Sequence[KernelEntry]
    """Every experimental kernel that the paper's figures list."""
    claims: Sequence[JudgedClaim]
    exhibits: Sequence[PaperExhibit]
    """The paper's figures and tables."""
    own_tables: Sequence[Section]
    """The results on the user's own table."""
    samples: Sequence[Section]
    """What the data say of all samples together."""
    acquisitions: Sequence[Section]
    studies: Sequence[Section]
    checksums: Mapping[str, str]
    """The SHA-256 of each input and kernel file, by its path."""

    @property
    def source(self) -> Source:
        """Whether the experiment's kernels are measured or virtual."""
        return self.experiment[0].source

    @property
    def run(self) -> dict[str, str]:
        """A line that describes each part of the run, by its heading, such as "Simulation"."""
        simulation, sample = self.config.simulation, self.experiment[0].identity.sample
        evolution = "exact" if simulation.step is None else f"Trotter step {number(simulation.step, 6)}"
        origin = "virtual spectrometer, no measured data" if self.source is Source.VIRTUAL else "measured"
        # The reason is empty for a complete kernel, and otherwise "not acquired" or "incomplete: …".
        reasons = Counter(entry.missing_reason.partition(":")[0] for entry in self.experiment)
        complete = reasons.pop("", 0)
        states = [f"{complete} complete kernel{'s' * (complete != 1)}"]
        states += [f"{count} {reason}" for reason, count in sorted(reasons.items())]
        draws = self.config.datasets.draws
        return {
            "Simulation": f"{simulation.spins} spins, {simulation.state} state, {evolution}",
            "Published sweeps": f"adamantane, measured in another laboratory by {CREDIT}",
            "Experiment": ", ".join(filter(None, [sample, origin, *states])),
            "Datasets": f"{draws} draw{'s' * (draws > 1)} each of sin, sinc, circles and moons",
        }

    @property
    def attention(self) -> list[str]:
        """What the user should act on. Lines on single acquisitions are summed up by those on the samples."""
        sections = (*self.own_tables, *self.samples, *self.studies)
        return list(dict.fromkeys(line for section in sections for line in section.attention))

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
    """Write the report as one HTML page that holds its own pictures."""
    config = without_machine_paths(asdict(contents.config))
    verdicts: dict[str, dict[str, JudgedClaim]] = {}
    for claim in contents.claims:
        verdicts.setdefault(claim.topic, {})[claim.side] = claim
    write_template(
        path,
        _TEMPLATES / "report.html",
        title=TITLE,
        report=contents,
        is_virtual=contents.source is Source.VIRTUAL,
        has_named_samples=contents.source is Source.MEASURED and bool(contents.config.ingest.samples),
        acquisitions=list(within_budget(contents.acquisitions, QUALITY_PICTURE_BYTES)),
        verdicts=verdicts,
        sides={side: SIDES[side] for side in contents.tallies},
        published_differences=DIFFERENCES,
        exhibits={each.name: each for each in contents.exhibits},
        choices=list(_choices(contents.config)),
        config=yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True),
        versions=versions(),
        checksums=[(without_machine_paths(name), checksum) for name, checksum in contents.checksums.items()],
    )


def write_summary(path: str | PathLike[str], contents: ReportContents) -> None:
    """Write the lines that end a run on the terminal, as JSON under the key `made`."""
    made = [
        f"{SIDES[side]} ({contents.run[SIDES[side]]}): {tally}" for side, tally in contents.tallies.items()
    ]
    if contents.studies:
        made.append(f"Studies of open questions: {len(contents.studies)}")
    with atomic_write(path) as partial:
        partial.write_text(json.dumps({"made": made}, indent=1))


def within_budget(sections: Sequence[Section], budget: int) -> Iterator[Section]:
    """Yield the sections with at most `budget` bytes of pictures, kept first for those that need attention.

    A section that loses its pictures names their files instead.
    """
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


def _counted(count: int, verdict: str) -> str:
    """Put a count before a verdict, with the verb to match: "2 need measured data"."""
    return f"{count} {verdict if count == 1 else verdict.replace('needs', 'need')}"


def _choices(config: Config) -> Iterator[dict[str, str]]:
    """Yield our choices where the paper is unclear, each with this run's value of its setting."""
    with (_TEMPLATES / "choices.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            yield row | {"value": json.dumps(config.at(row["setting"])) if row["setting"] else ""}


def versions() -> dict[str, str]:
    """Return the versions of Python, of this package and of its dependencies."""
    needed = [re.split(r"[^\w-]", line)[0] for line in requires("spinkernel") or [] if "extra ==" not in line]
    return {"Python": platform.python_version()} | {name: version(name) for name in ["spinkernel", *needed]}


def without_machine_paths(value: Any) -> Any:
    """Shorten each path outside the project folder to its last part, at any depth of dicts and lists."""
    if isinstance(value, dict):
        return {key: without_machine_paths(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_machine_paths(item) for item in value]
    if isinstance(value, str) and value.startswith(("/", "~", "../")):
        return f"…/{PurePath(value).name}"
    return value
