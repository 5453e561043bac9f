from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinkernel.files.cells import Kind, kind_of_texts, read_cells

SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d-%b-%y", "%B %d, %Y"]


@pytest.mark.parametrize("day", SPELLINGS)
@given(
    moment=st.datetimes(datetime(1976, 1, 1), datetime(2060, 1, 1)),
    time=st.sampled_from([" %H:%M:%S", "T%H:%M:%S.%fZ", " %I:%M:%S %p"]),
)
def test_a_date_reads_the_same_however_it_is_spelt(day, moment, time):
    moments = [moment, datetime(2024, 12, 31)]
    texts = [each.strftime(day + time) for each in moments] + ["NA"]
    assert kind_of_texts(texts) is Kind.DATE
    values, faults = read_cells(texts, Kind.DATE, float)
    np.testing.assert_array_equal(values, np.array([*moments, None], "datetime64[s]"))
    assert not faults


@pytest.mark.parametrize(
    ("texts", "faulty", "cause"),
    [
        (["01/02/2024", "03/03/2024"], "01/02/2024", "day or the month first"),
        (["1960-01-01", "31/12/68"], "31/12/68", "either century"),
        (["2024-02-28", "2024-02-30"], "2024-02-30", "not a date"),
        (["13/02/2024", "14/02/2024", "02/15/2024"], "02/15/2024", "not a date"),
    ],
)
def test_a_wrong_or_ambiguous_date_is_a_fault(texts, faulty, cause):
    faults = read_cells(texts, Kind.DATE, float).faults
    assert list(faults) == [faulty]
    assert cause in faults[faulty]


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["1", "2.5", "deep", "NA", "NA", "NA"], Kind.NUMBER),
        (["$1,200", "$30", "12 %"], Kind.NUMBER),
        ([f"{weight} kg" for weight in range(20)], Kind.NUMBER),
        (["TRUE", "false", ""], Kind.NUMBER),
        (["5 mg", "10 mg"], Kind.CATEGORY),
        (["10-19", "20-29", "1st"], Kind.CATEGORY),
        (["yes", "no", "maybe"], Kind.CATEGORY),
    ],
)
def test_what_is_meant_as_numbers_never_becomes_categories(texts, kind):
    assert kind_of_texts(texts) is kind


@pytest.mark.parametrize("spelling", ["31/12/{}", "31-Dec-{}", "31.12.{} 10:30+0100"])
def test_two_digit_years_are_refused_only_where_they_wrap(spelling):
    def read(years, like=None):
        return read_cells([spelling.format(f"{year % 100:02}") for year in years], Kind.DATE, float, like)

    assert len(read([1968, 1969]).faults) == 2
    assert read(range(1930, 2005)).faults
    assert read([1969], like=read(range(1960, 1969)).values).faults
    values, faults = read(range(1970, 2025))
    assert not faults
    assert [each.year for each in values.tolist()] == list(range(1970, 2025))


def test_labels_stay_as_typed():
    typed = ["Na", "Nan", "1.1", "1.10", "007", "7", "1e3"]
    assert read_cells([*typed, "NA", ""], Kind.CATEGORY, float).values.tolist() == [*typed, "", ""]


def test_a_new_label_takes_the_spelling_of_the_one_known_label_with_its_number():
    known = np.array(["007", "1.1", "1.10", "NA"])
    values = read_cells(["7.0", "1.100", "1.10", "NA", "N/A", "Na"], Kind.CATEGORY, float, known).values
    assert values.tolist() == ["007", "1.100", "1.10", "NA", "", "Na"]
