"""The report: the claims, the evidence, the quality of the data, our choices and the provenance."""

import csv
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path

import yaml

from spinkernel.config.whole import Config
from spinkernel.kernels.identity import Source
from spinkernel.report.captions import captioned
from spinkernel.report.page import write_template
from spinkernel.report.provenance import versions, without_machine_paths
from spinkernel.report.sections import Section

TITLE = "Quantum-kernel learning with nuclear spins: what reproduces"
CHOICES = Path(__file__).with_name("templates") / "choices.csv"
# The pictures of the quality pages may take this much, so that a long campaign's report can still be mailed.
QUALITY_PICTURE_BYTES = 4_000_000


def write_report(
    path: str | PathLike[str],
    *,
    claims: str,
    trends: str,
    figures: Sequence[str],
    tables: Sequence[str],
    further: Sequence[Section],
    quality: Sequence[Section],
    source: Source,
    config: Config,
    checksums: Mapping[str, str],
) -> None:
    """`further` sections follow the paper's results. `source` is the experiment's: measured or virtual."""
    rows, shown_config = _records(claims), without_machine_paths(asdict(config))
    write_template(
        path,
        "report.html",
        title=TITLE,
        source=source,
        claims=rows,
        tally=Counter(row["verdict"] for row in rows),
        figures=[captioned(figure, source, config) for figure in figures],
        tables=[captioned(table, source, config) for table in tables],
        trends=captioned(trends, source, config),
        further=further,
        quality=list(within_budget(quality, QUALITY_PICTURE_BYTES)),
        choices=[
            row | {"value": config.at(row["setting"]) if row["setting"] else ""} for row in _records(CHOICES)
        ],
        config=yaml.safe_dump(shown_config, sort_keys=False, default_flow_style=None, allow_unicode=True),
        versions=versions(),
        checksums=[(without_machine_paths(name), checksum) for name, checksum in checksums.items()],
    )


def within_budget(sections: Sequence[Section], budget: int) -> Iterator[Section]:
    """Once `budget` bytes are spent, a section names its pictures. It keeps its text and tables."""
    for section in sections:
        budget -= sum(Path(figure.path).stat().st_size for figure in section.figures)
        if budget >= 0:
            yield section
        else:
            notes = [f"Left out to keep this page small: {figure.path}" for figure in section.figures]
            yield replace(section, paragraphs=[*section.paragraphs, *notes], figures=[])


def _records(path: str | PathLike[str]) -> list[dict[str, str]]:
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
