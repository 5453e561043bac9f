"""A section of a report: plain text with figures and tables, stored as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path

from spinkernel.files.storage import atomic_write


@dataclass(frozen=True)
class Exhibit:
    """A PNG figure or a CSV table, with its caption. The path is relative to the project folder."""

    path: str
    caption: str


@dataclass(frozen=True)
class Section:
    """A titled part of a page. All its text is plain: the page shows any markup as it was typed."""

    title: str
    paragraphs: Sequence[str] = ()
    figures: Sequence[Exhibit] = ()
    tables: Sequence[Exhibit] = ()
    attention: Sequence[str] = ()
    """One short sentence for each thing that the user should act on. A run repeats them on the terminal."""
    details: Sequence[str] = ()
    """Paragraphs on method, which a page folds away."""


def save_section(path: str | PathLike[str], section: Section) -> None:
    """Write a section as JSON."""
    with atomic_write(path) as partial:
        partial.write_text(json.dumps(asdict(section), indent=1))


def load_section(path: str | PathLike[str]) -> Section:
    """Read the file that `save_section` wrote."""
    stored = json.loads(Path(path).read_bytes())
    figures, tables = ([Exhibit(**exhibit) for exhibit in stored[key]] for key in ("figures", "tables"))
    return Section(**stored | {"figures": figures, "tables": tables})
