"""CSV files as people and spreadsheets save them, and result tables that are safe to open in one."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from os import PathLike
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
from charset_normalizer import from_bytes

from spinkernel.errors import InputError
from spinkernel.files.storage import atomic_write
from spinkernel.files.table import Row, Table, is_number, listed_names, name_key

# The separator and the header are found among this many rows.
_OPENING_ROWS = 100
# UTF-16 counts only with its byte order mark. Excel on Windows saves cp1252, and any bytes are Latin-1.
_ENCODINGS = ["utf_16", "utf_8", "cp1252", "latin_1"]

Columns = dict[str, Any]
"""A table to write: each column's values, by its name."""


def read_table(
    path: str | PathLike[str],
    columns: Iterable[str] = (),
    *,
    may_lack: bool = False,
    key: Callable[[str], str] = name_key,
) -> Table:
    """Read a CSV file with any usual separator and encoding. Titles above it and empty rows are skipped.

    Args:
        path: the file.
        columns: names that the header must hold, by which it is found. Without any, the header is the first
            full row. If that row holds numbers, there is no header and all `names` are empty.
        may_lack: whether the header is just the row that names most of `columns`. The caller checks the rest.
        key: two column names match if this function maps them to the same text.

    Raises:
        InputError: if the file cannot be read, or has no such header, no rows, or an unclosed quotation mark.
    """
    separator, rows = _read_rows(path)
    wanted = list(columns)
    names, body = _split_at_names(path, rows, wanted, may_lack, key) if wanted else _split_at_numbers(rows)
    if not body:
        raise InputError(f"{path}: there are no rows below the header")
    return Table(str(path), names, body, separator, key)


def read_matrix(path: str | PathLike[str]) -> np.ndarray:
    """Read a CSV file of numbers as a 2-D array. Labels above and beside a square matrix are dropped."""
    table = read_table(path)
    width, height = len(table.names), len(table)
    labelled = any(table.names) and width == height + 1
    matrix = np.column_stack([table.numbers(column) for column in range(labelled, width)])
    numbered = any(np.array_equal(matrix[0], start + np.arange(width)) for start in (0, 1))
    return matrix[1:] if numbered and height == width + 1 else matrix


def write_table(path: str | PathLike[str], columns: Mapping[str, Iterable[Any]]) -> None:
    """Write a UTF-8 CSV file. `columns` maps each name to its values, as a DataFrame does.

    None and NaN leave a cell empty. Text that a spreadsheet would run as a formula gains a leading
    apostrophe.
    """
    names, values = zip(*columns.items(), strict=True)
    with (
        atomic_write(path) as partial,
        partial.open("w", newline="", encoding="utf-8", errors="backslashreplace") as file,
    ):
        csv.writer(file).writerows([_cells(names), *zip(*map(_cells, values), strict=True)])


def columns_of(records: Iterable[Mapping[str, Any]]) -> Columns:
    """Convert dicts, one for each row, to columns for `write_table`. A missing key leaves a cell empty."""
    listed = list(records)
    names = dict.fromkeys(name for record in listed for name in record)
    return {name: [record.get(name) for record in listed] for name in names}


def _cells(column: Iterable[Any]) -> list[Any]:
    """Return a column's values as the CSV writer should get them."""
    # Python's own numbers are written faster. A narrower float would gain false digits on the way.
    if isinstance(column, np.ndarray) and column.dtype in (float, int) and not np.isnan(column).any():
        return column.tolist()
    return list(map(_cell, column))


def _cell(value: Any) -> Any:
    """Return one value for the CSV writer: text made safe for a spreadsheet, and None in place of NaN."""
    if isinstance(value, str):
        return _escaped(value)
    return None if isinstance(value, float | np.floating) and math.isnan(value) else value


@lru_cache(maxsize=1024)
def _escaped(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if re.match(r"\s*[=+@-]|[\t\r]", text) and not is_number(text) else text


def _read_rows(path: str | PathLike[str]) -> tuple[str, list[Row]]:
    """Return the file's separator, and all its rows that are not empty."""
    try:
        text = _decoded(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from error
    if "\0" in text:
        raise InputError(f"{path}: this is not plain text; save it as 'CSV UTF-8'")
    lines = io.StringIO(text).readlines()
    separator = max("\t;, ", key=lambda candidate: _separator_score(lines[:_OPENING_ROWS], candidate))
    rows = _split(path, lines, separator)
    if not rows:
        raise InputError(f"{path}: the file is empty")
    return separator, rows


def _decoded(content: bytes) -> str:
    """Decode a file in the first of `_ENCODINGS` that fits, and normalise its line endings."""
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    first = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))
    return re.sub(r"\r\n?", "\n", str(first))


def _reader(lines: Iterable[str], separator: str) -> Any:
    """Return a CSV reader of these lines. A space as the separator stands for any run of spaces and tabs."""
    if separator == " ":
        lines = (line.replace("\t", " ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _has_content(cells: list[str]) -> bool:
    """Return whether a row holds more than blanks or a Markdown code fence."""
    # A table that was copied from a page may come with its code fence.
    return "".join(cells).strip()[:3] not in ("", "```")


def _split(path: str | PathLike[str], lines: list[str], separator: str) -> list[Row]:
    """Parse the lines into rows, and refuse a quotation mark that would swallow the rows below it.

    A quoted cell may hold line breaks. But a lone mark, such as a ditto mark, also starts such a cell, which
    runs to the next mark or the end of the file. It is known by holding lines that are whole rows themselves.
    """

    def unclosed(line: int) -> InputError:
        advice = 'remove it, or write it twice within quotation marks, as in "5"" pipe"'
        return InputError(f'{path}, line {line}: a cell starts with a " that is not closed; {advice}')

    # The extra line is a row of its own, unless a quoted cell is still open at the end.
    reader, rows, spans, start = _reader([*lines, "\n"], separator), [], [], 1
    try:
        for cells in reader:
            if reader.line_num > start:
                spans.append((start, reader.line_num))
            if _has_content(cells):
                rows.append((start, cells))
            start = reader.line_num + 1
    except csv.Error as error:
        if reader.line_num > start:
            raise unclosed(start) from error
        raise InputError(f"{path}, line {start}: cannot be read ({error})") from error
    width = mode([len(cells) for _, cells in rows] or [0])
    for first, last in spans:
        whole_rows = sum(line.count(separator) >= width - 1 for line in lines[first - 1 : last])
        if last > len(lines) or whole_rows > 1:
            raise unclosed(first)
    return rows


def _separator_score(lines: list[str], separator: str) -> tuple[int, int]:
    """Score a separator by how many cells it makes numbers or, if none, by how many rows it splits."""
    rows: list[list[str]] = []
    # With a wrong separator, a whole line is one cell, and may be longer than the parser allows.
    with suppress(csv.Error):
        rows.extend(filter(_has_content, _reader(lines, separator)))
    # Spaces separate columns only in a table of numbers, so otherwise they get the lowest score.
    if separator == " " and not (rows and all(map(is_number, _filled(rows[-1])))):
        return -1, 0
    numbers = sum(is_number(cell) for cells in rows[-20:] for cell in cells)
    return numbers, 0 if numbers else sum(len(cells) > 1 for cells in rows)


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _split_at_names(
    path: str | PathLike[str], rows: list[Row], wanted: list[str], may_lack: bool, key: Callable[[str], str]
) -> tuple[list[str], list[Row]]:
    """Return the header and the rows below it. The header is the first row with most of the wanted names."""
    keys, found = set(map(key, wanted)), []
    for _, cells in rows[:_OPENING_ROWS]:
        found.append(len(keys.intersection(map(key, cells))))
        if found[-1] == len(keys):
            break
    if not any(found):
        fullest = max((_filled(cells) for _, cells in rows[:_OPENING_ROWS]), key=len)
        raise InputError(
            f"{path}: no header row names the column(s) {listed_names(wanted)}; "
            f"the first full row has {listed_names(fullest)}"
        )
    header = found.index(max(found))
    line, names = rows[header]
    present = set(map(key, names))
    missing = " or ".join(repr(name) for name in wanted if key(name) not in present)
    if missing and not may_lack:
        raise InputError(f"{path}, line {line}: no column {missing} among {listed_names(_filled(names))}")
    return names, rows[header + 1 :]


def _split_at_numbers(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Return the header and the rows below it. The header is the first full row, if it holds no numbers."""
    opening = [cells for _, cells in rows[:_OPENING_ROWS]]
    # An empty cell can make a row look shorter, but never longer.
    lengths = Counter(map(_length, opening))
    width = max(lengths, key=lambda length: (lengths[length], length))
    for index, cells in enumerate(opening):
        filled, is_full = _filled(cells), _length(cells) >= width
        numbers = sum(map(is_number, filled))
        if is_full and (not numbers or _is_numbered_header(cells[:width])):
            return cells, rows[index + 1 :]
        if is_full or numbers == len(filled) or 2 * numbers > width:
            return [""] * width, rows[index:]
    return [], []


def _length(cells: Sequence[str]) -> int:
    """Return the number of cells up to the last one that is filled."""
    return max(index + 1 for index, cell in enumerate(cells) if cell.strip())


def _is_numbered_header(cells: Sequence[str]) -> bool:
    """Return whether a row numbers the columns of a matrix: a blank or a word, then rising integers."""
    corner, *labels = (cell.strip() for cell in cells)
    if is_number(corner) or len(labels) < 2 or not all(label.isdecimal() for label in labels):
        return False
    return all(int(first) < int(second) for first, second in pairwise(labels))
