import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinkernel.report.typesetting import listed, number, typeset, typeset_cell


def read_back(text):
    mantissa, times, exponent = text.replace("−", "-").rpartition("10")
    if not exponent or exponent[-1] not in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        return float(mantissa + times + exponent)
    factor = {"": "1", "-": "-1"}.get(mantissa, mantissa.removesuffix(" × "))
    return float(f"{factor}e{exponent.translate(str.maketrans('⁻⁰¹²³⁴⁵⁶⁷⁸⁹', '-0123456789'))}")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (5e-6, "5 × 10⁻⁶"),
        (-4.86e-6, "−4.9 × 10⁻⁶"),
        (9.99e-6, "10⁻⁵"),
        (1.7e19, "1.7 × 10¹⁹"),
        (0.1365, "0.14"),
        (177.6, "178"),
        (99.7, "100"),
        (-0.0, "0"),
        (float("nan"), "nan"),
    ],
)
def test_numbers_are_set_as_in_the_docs(value, text):
    assert number(value) == text


@given(st.floats(-9.99, 9.99), st.integers(-30, 30), st.integers(1, 6))
def test_a_number_reads_back_to_its_digits(mantissa, exponent, digits):
    value = mantissa * 10.0**exponent
    assert read_back(number(value, digits)) == pytest.approx(value, rel=5 * 10.0**-digits, abs=0)
    assert read_back(typeset(repr(value))) == value


def test_prose_is_typeset_and_names_are_not():
    assert typeset("from -0.3 (at 1e-06), to [-2, 4.90e+07].") == "from −0.3 (at 10⁻⁶), to [−2, 4.9 × 10⁷]."
    names = "D1_tau1e-05.npz raw_data/1e-05/run-3 2024-01-05 3e5 -20C --cores 1e-05.csv rows 3-7"
    assert typeset(names) == names


def test_cells_and_lists():
    cells = ["1.10", "-0.123456789", "1e-06", "1000000.0", "12345.678", "20240105"]
    assert list(map(typeset_cell, cells)) == ["1.10", "−0.1235", "10⁻⁶", "10⁶", "12346", "20240105"]
    assert listed([1, 100, 1e4, 1e6]) == "1, 100, 10⁴ and 10⁶"
