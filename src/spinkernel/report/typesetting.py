"""Numbers and lists as a reader expects them in print."""

import re
from collections.abc import Iterable

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# From the first size up to the second, a number reads better without a power of ten.
_PLAIN_FROM, _PLAIN_BELOW = 1e-3, 1e6
# A number as Python prints it, standing by itself: not one inside a name, a path or a date.
_IN_PROSE = re.compile(r"(?<![^\s(\[=±<>≈−])-?\d+(?:\.\d+)?(?:e[+-]\d\d+)?(?=[%°]?(?:[.,;:)\]]*(?:\s|$)))")
_DECIMAL = re.compile(r"-?\d+(\.\d+(e[+-]\d+)?|e[+-]\d+)")
# A shorter cell, such as 1.10, may be a name, and keeps its digits.
_LONGEST_UNROUNDED_CELL = 7


def power_of_ten(exponent: int) -> str:
    """Format 10 to this power with superscript digits, such as 10⁻⁶."""
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def number(value: float, digits: int = 2) -> str:
    """Format to `digits` significant digits, with whole numbers in full: 0.14, −3, 178, 4.9 × 10⁻⁶, 10⁴."""
    rounded = abs(float(f"{value:.{digits}g}"))
    if value == 0 or (_PLAIN_FROM <= rounded < _PLAIN_BELOW and abs(value) not in (1e4, 1e5)):
        kept = max(digits, len(str(int(abs(value)))))
        return _printed(repr(float(f"{value:.{kept}g}") + 0).removesuffix(".0"))
    return _printed(f"{value:.{digits - 1}e}")


def two_decimals(value: float) -> str:
    """Format a loss or a share, such as 0.40. From 10 up it has two significant digits instead."""
    return _printed(f"{value:.2f}") if abs(value) < 10 else number(value)


def typeset(text: str) -> str:
    """Rewrite the numbers in a text for print, -0.3 as −0.3 and 4.9e-06 as 4.9 × 10⁻⁶, losing no digit."""
    return _IN_PROSE.sub(lambda found: _printed(found[0]), text)


def typeset_cell(cell: str) -> str:
    """Typeset the cell of a CSV file, rounding a long decimal to four significant digits."""
    if len(cell) > _LONGEST_UNROUNDED_CELL and _DECIMAL.fullmatch(cell):
        return number(float(cell), 4)
    return typeset(cell)


def joined(names: Iterable[str]) -> str:
    """Join names as in a sentence: "a, b and c", or "none"."""
    *others, last = list(names) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def listed(values: Iterable[float]) -> str:
    """Format numbers and join them as in a sentence: "1, 100 and 10⁴"."""
    return joined(number(value, 6) for value in values)


def _printed(digits: str) -> str:
    """Rewrite one number from Python's notation, with a minus sign and a power of ten."""
    mantissa, _, exponent = digits.partition("e")
    mantissa = mantissa.replace("-", "−")
    if not exponent:
        return mantissa
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    factor = mantissa.removesuffix("1") if mantissa in ("1", "−1") else f"{mantissa} × "
    return factor + power_of_ten(int(exponent))
