"""One HTML page that holds its own pictures and tables, so that it can be sent by itself."""

import csv
import re
from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from spinkernel.files.storage import atomic_write
from spinkernel.report.sections import Section
from spinkernel.report.typesetting import typeset, typeset_cell

MAX_TABLE_ROWS = 100
# Beside a figure, a longer table is folded away.
UNFOLDED_TABLE_ROWS = 12
# Larger ones are colour maps, which WebP holds in a quarter of the space. Line art stays lossless.
LARGEST_PNG_BYTES = 300_000
_TEMPLATES = Path(__file__).with_name("templates")


def write_page(path: str | PathLike[str], title: str, sections: Sequence[Section]) -> None:
    """Write the sections as one page. Their figures and tables are read relative to the working folder."""
    write_template(path, _TEMPLATES / "page.html", title=title, sections=sections)


def write_template(path: str | PathLike[str], template: Path, **values: Any) -> None:
    """Render a Jinja template with these values, and write the page.

    The template may use the others in its folder, extend `page.html`, and import the macros of `parts.html`.
    """
    environment = Environment(
        loader=FileSystemLoader([template.parent, _TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "embedded": _embedded,
        "rows": _rows,
        "heading": _heading,
        "typeset": typeset,
        "cell": typeset_cell,
    }
    page = environment.get_template(template.name).render(
        max_rows=MAX_TABLE_ROWS, unfolded_rows=UNFOLDED_TABLE_ROWS, **values
    )
    with atomic_write(path) as partial:
        partial.write_text(page, encoding="utf-8", errors="backslashreplace")


def _embedded(png: str) -> str:
    """Return a picture as a `data:` URL."""
    kind, picture = "png", Path(png).read_bytes()
    if len(picture) > LARGEST_PNG_BYTES:
        from PIL import Image

        Image.open(png).convert("RGB").save(smaller := BytesIO(), "webp", quality=90, method=0)
        kind, picture = "webp", smaller.getvalue()
    return f"data:image/{kind};base64,{b64encode(picture).decode()}"


def _rows(table: str) -> list[list[str]]:
    """Read a CSV file's header and rows, without the columns that are empty."""
    with Path(table).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    columns = [column for column in zip_longest(*rows, fillvalue="") if any(column[1:])]
    return list(map(list, zip(*columns, strict=True))) or rows


def _heading(column: str) -> str:
    """Turn a column's name into a heading, such as "width_deg" into "width (°)"."""
    return re.sub(r"^(time|cycle)_us$", r"\1 (µs)", re.sub("_deg$", " (°)", column)).replace("_", " ")
