"""The cells of a CSV file, read as text or as numbers. Errors name the file, the line and the value."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from textwrap import shorten
from typing import NoReturn
from unicodedata import normalize

import numpy as np

from spinkernel.errors import InputError

Row = tuple[int, list[str]]
"""The number of the line on which a row starts, and its cells."""

_LINES_NAMED = 10
_MAX_LIST_LENGTH = 600
_NUMBER = re.compile(r"\s*[+−-]?(\d+[.,]?\d*|[.,]\d+)([eE][+−-]?\d+)?\s*")
# 1,234 and 1.234: a fraction in one country, a thousand in another.
_MAY_BE_THOUSANDS = re.compile(r"\s*[+−-]?[1-9]\d{0,2}[.,]\d{3}\s*")


def is_number(cell: str) -> bool:
    """Return whether a cell is a plain number, with a decimal point or comma and an optional exponent."""
    return _NUMBER.fullmatch(cell) is not None


def name_key(name: str) -> str:
    """Return the form in which this project's own column names are compared.

    Letter case, spaces and punctuation do not count, so "Forward 1 (deg)" is `forward1_deg`.
    """
    return re.sub(r"[\W_]", "", name.casefold()) or name.strip()


def user_name_key(name: str) -> str:
    """Return the form in which column names that a user chose are compared.

    Letter case does not count, and an underscore is a space. Other punctuation does: `T2*` is not `T2`.
    """
    return " ".join(normalize("NFC", name).casefold().split()).replace("_", " ")


def listed_names(names: Iterable[str]) -> str:
    """Join column names for a message, and cut a long list short."""
    return shorten(", ".join(names), _MAX_LIST_LENGTH, placeholder=" …")


class Table:
    """The header and the rows of a CSV file, as `read_table` returns them.

    A column is given by its name or its position, and `name in table` says whether there is one. Two names
    match if `key` maps them to the same text.

    Attributes:
        names: the header.
        lines: the line of the file on which each row starts.
    """

    def __init__(
        self,
        path: str,
        names: list[str],
        rows: list[Row],
        separator: str,
        key: Callable[[str], str] = name_key,
    ) -> None:
        """Index the columns, pad short rows with empty cells, and refuse rows with too many cells.

        Args:
            path: the file, for messages.
            names: the cells of the header. Empty ones at its end are dropped.
            rows: each row below the header, as its line number and its cells.
            separator: the character between the file's cells, which helps to tell what 1,234 means.
            key: converts a column name to the form in which names are compared.
        """
        self.path = path
        self.lines = [line for line, _ in rows]
        self.names = [name.strip() for name in names]
        if any(self.names):
            while not self.names[-1]:
                self.names.pop()
        self._key = key
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, name in enumerate(self.names):
            self._positions[key(name)].append(position)
        self._rows = [cells for _, cells in rows]
        self._separator = separator
        self._numbers: dict[str, float] = {}
        width, too_long = len(self.names), []
        for row, cells in enumerate(self._rows):
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            elif len(cells) > width and "".join(cells[width:]).strip():
                too_long.append(row)
        if too_long:
            hint = "; with decimal commas, separate the columns by semicolons" if separator == "," else ""
            cause = f"{len(self._rows[too_long[0]])} cells, but the table has {width} columns"
            self.refuse(too_long[0], f"{cause}{self.further_lines(too_long)}{hint}")

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, name: str) -> bool:
        return self._key(name) in self._positions

    def refuse(self, row: int, cause: str) -> NoReturn:
        """Raise an `InputError` that names the file, the line of the row with this index, and the cause."""
        raise InputError(f"{self.path}, line {self.lines[row]}: {cause}")

    def further_lines(self, rows: Sequence[int]) -> str:
        """Return a phrase such as " (likewise lines 7, 9)", for all but the first of these rows."""
        lines = [str(self.lines[row]) for row in rows[1 : 1 + _LINES_NAMED]]
        more = f" and {len(rows) - 1 - len(lines):,} more" if len(rows) > 1 + len(lines) else ""
        return f" (likewise line{'s' * (len(lines) > 1)} {', '.join(lines)}{more})" if lines else ""

    def position(self, column: str | int) -> int:
        """Return a column's index, or raise `InputError`. An exact spelling wins over other matches."""
        if isinstance(column, int):
            return column
        alike = self._positions.get(self._key(column), [])
        matches = [index for index in alike if self.names[index] == column] or alike
        if len(matches) != 1:
            count = "more than one" if matches else "no"
            raise InputError(f"{self.path}: {count} column {column!r} among {listed_names(self.names)}")
        return matches[0]

    def texts(self, column: str | int) -> list[str]:
        """Return a column's cells, without surrounding spaces."""
        position = self.position(column)
        return [cells[position].strip() for cells in self._rows]

    def numbers(self, column: str | int) -> np.ndarray:
        """Return a column as floats. Raises `InputError` for a cell that is empty or not a finite number."""
        values = []
        for row, text in enumerate(self.texts(column)):
            try:
                values.append(self.number(text))
            except ValueError as error:
                name = f"column {self.names[self.position(column)] or self.position(column) + 1}"
                self.refuse(row, f"{text!r} in {name} {error}" if text else f"{name} is empty")
        return np.array(values)

    def number(self, text: str) -> float:
        """Read one cell as a number, by the decimal mark that this file uses.

        Raises:
            ValueError: with the rest of a sentence about the cell, such as "is not a finite number".
        """
        if text not in self._numbers:
            if self._is_ambiguous(text):
                raise ValueError("may be a fraction or thousands; write all numbers like 1234.5")
            value = float(text.replace(",", ".").replace("−", "-")) if is_number(text) else math.nan
            if not math.isfinite(value):
                raise ValueError("is not a finite number like -1234.5")
            self._numbers[text] = value
        return self._numbers[text]

    def _is_ambiguous(self, text: str) -> bool:
        """Return whether the file leaves open if a cell such as 1,234 is a fraction or a thousand."""
        if not _MAY_BE_THOUSANDS.fullmatch(text):
            return False
        if "." in text:
            return "," in self._decimal_marks
        return self._decimal_marks != {","} and (self._separator != ";" or "." in self._decimal_marks)

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that the file uses where they can only be decimal."""
        distinct = {cell for cells in self._rows for cell in cells}
        plain = "".join(
            cell for cell in distinct if is_number(cell) and not _MAY_BE_THOUSANDS.fullmatch(cell)
        )
        return {mark for mark in ".," if mark in plain}
