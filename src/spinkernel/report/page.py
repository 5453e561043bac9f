"""One HTML page that holds its own pictures and tables, so that it can be sent by itself."""

import csv
import re
from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from spinkernel.report.sections import Section

MAX_TABLE_ROWS = 100
# Larger ones are colour maps, which WebP holds in a quarter of the space. Line art stays lossless.
LARGEST_PNG_BYTES = 300_000
_DECIMAL = re.compile(r"-?\d+(\.\d+(e[+-]\d+)?|e[+-]\d+)")


def write_page(path: str | PathLike[str], title: str, sections: Sequence[Section]) -> None:
    """Figures and tables are read from their paths, so call this from the study's folder."""
    write_template(path, "page.html", title=title, sections=sections)


def write_template(path: str | PathLike[str], template: str, **values: Any) -> None:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"embedded": _embedded, "rows": _rows, "rounded": _rounded}
    page = environment.get_template(template).render(max_rows=MAX_TABLE_ROWS, **values)
    Path(path).write_text(page, encoding="utf-8", errors="backslashreplace")


def _embedded(png: str) -> str:
    kind, picture = "png", Path(png).read_bytes()
    if len(picture) > LARGEST_PNG_BYTES:
        Image.open(png).convert("RGB").save(smaller := BytesIO(), "webp", quality=90, method=1)
        kind, picture = "webp", smaller.getvalue()
    return f"data:image/{kind};base64,{b64encode(picture).decode()}"


def _rows(table: str) -> list[list[str]]:
    with Path(table).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def _rounded(cell: str) -> str:
    """Only long decimals: a short one, such as 1.10, may be a name."""
    return f"{float(cell):.4g}" if len(cell) > 7 and _DECIMAL.fullmatch(cell) else cell
