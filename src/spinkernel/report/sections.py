"""A section of a report: plain text with figures and tables, stored as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path


@dataclass(frozen=True)
class Exhibit:
    """A PNG figure or a CSV table. The path is relative to the study."""

    path: str
    caption: str


@dataclass(frozen=True)
class Section:
    """All its text is plain: a page shows markup as it was typed."""

    title: str
    paragraphs: Sequence[str] = ()
    figures: Sequence[Exhibit] = ()
    tables: Sequence[Exhibit] = ()
    attention: Sequence[str] = ()
    """One short sentence for each thing that the user should act on. A run repeats them on the terminal."""
    details: Sequence[str] = ()
    """Paragraphs on method, which a page folds away."""


def save_section(path: str | PathLike[str], section: Section) -> None:
    Path(path).write_text(json.dumps(asdict(section), indent=1))


def load_section(path: str | PathLike[str]) -> Section:
    stored = json.loads(Path(path).read_bytes())
    figures, tables = ([Exhibit(**exhibit) for exhibit in stored[key]] for key in ("figures", "tables"))
    return Section(**stored | {"figures": figures, "tables": tables})
