"""Numbers and lists as a reader expects them in print."""

import re
from collections.abc import Iterable

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# Between these sizes a number reads better without a power of ten.
_PLAIN_FROM, _PLAIN_BELOW = 1e-3, 1e4


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def number(value: float, digits: int = 2) -> str:
    """To this many significant digits, with whole numbers in full: 0.14, −3, 178, 4.9 × 10⁻⁶, 10⁶."""
    if _PLAIN_FROM <= abs(float(f"{value:.{digits}g}")) < _PLAIN_BELOW or value == 0:
        whole_digits = len(f"{abs(value):.0f}")
        return f"{value + 0:.{max(digits, whole_digits)}g}".replace("-", "−")
    return _with_power(f"{value:.{digits - 1}e}")


def _with_power(scientific: str) -> str:
    mantissa, _, exponent = scientific.replace("-", "−", scientific.startswith("-")).partition("e")
    if not exponent:
        return mantissa
    mantissa = re.sub(r"\.0*$|(\.\d*[1-9])0+$", r"\1", mantissa)
    factor = mantissa.removesuffix("1") if mantissa in ("1", "−1") else f"{mantissa} × "
    return factor + power_of_ten(int(exponent))


def joined(names: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *others, last = list(names) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def listed(values: Iterable[float]) -> str:
    return joined(f"{value:g}" for value in values)
