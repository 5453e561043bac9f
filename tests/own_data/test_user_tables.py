import numpy as np
import pandas as pd
import pytest

from spinkernel.config.own_data import TableSettings
from spinkernel.errors import InputError
from spinkernel.own_data import user_tables
from spinkernel.own_data.models import tuning_rows_and_inputs
from spinkernel.own_data.report_section import new_row_warnings

LINES = ["width,depth,kind", *(f"{row / 4},{row * 7 % 11},{'ab'[row % 2]}" for row in range(24))]
RNG = np.random.default_rng(0)


@pytest.fixture
def read(tmp_path):
    def rows_of(lines=LINES, new=(), **changes):
        (tmp_path / "data.csv").write_text("\n".join(lines))
        (tmp_path / "new.csv").write_text("\n".join(new))
        named = {"file": str(tmp_path / "data.csv"), "target": "kind", "task": "classification"}
        return user_tables.read_rows(
            TableSettings(**named | changes), [str(tmp_path / "new.csv")] * bool(new)
        )[0]

    return rows_of


def with_line(number, text, lines=LINES):
    return [*lines[: number - 1], text, *lines[number:]]


def with_column(name, values, lines=LINES):
    return [f"{line},{cell}" for line, cell in zip(lines, [name, *values], strict=True)]


def inputs_of(rows):
    return tuning_rows_and_inputs(rows)[1]


def test_the_test_rows_have_no_part_in_the_scale_the_median_or_the_levels(read):
    lines = with_column("colour", ["red", "green", "blue"] * 8, with_line(2, "0,NA,a"))
    rows = read(lines)
    line = rows.lines[~rows.training][-1]
    changed = read(with_line(line, f"1000,-1000,{LINES[line - 1][-1]},mauve", lines))
    np.testing.assert_array_equal(inputs_of(changed), inputs_of(rows))
    *_, note = new_row_warnings(
        changed,
        "data.csv",
        [line],
        {name: each[changed.lines == line] for name, each in changed.features.items()},
    )
    assert f"in width, depth and colour, first on line {line}" in note


def test_a_file_from_a_spreadsheet_gives_the_same_rows(read):
    saved = ["Samples;;", "", *(line.replace(",", ";").replace(".", ",").title() for line in LINES), ";;"]
    np.testing.assert_array_equal(inputs_of(read(saved)), inputs_of(read()))


def test_columns_are_chosen_by_name(read):
    numbered = [f"{row or ''},{line}" for row, line in enumerate(LINES)]
    assert list(read(numbered).features) == ["width", "depth"]
    assert list(read(features=["Depth", "width"]).features) == ["depth", "width"]
    assert read(ignore=["width"], ranges={"DEPTH": [-5, 20]}).ranges == {"depth": [-5, 20]}
    assert read(with_column("doors", ["2", "3", "4", "5more"] * 6), categories=["doors"]).columns == 6


@pytest.mark.parametrize("labels", [["K", "Na"], ["1.1", "1.10"], ["007", "12"], ["+1", "-1"], [2, 10]])
def test_classes_stay_as_typed(read, labels):
    rows = read(["x,kind", *(f"{row},{labels[row % 2]}" for row in range(24))])
    assert (rows.classes, rows.skipped_lines) == (labels, [])


def test_every_cell_of_a_listed_category_is_a_label(read):
    lines = ["x,kind", *(f"{row},{['CO', 'Co', 'NA'][row % 3]}" for row in range(24))]
    assert read(lines, categories=["kind"]).classes == ["CO", "Co", "NA"]


@pytest.mark.parametrize(("present", "absent"), [("T2", "T2*"), ("C", "C#"), ("x", "x'"), ("a+b", "a-b")])
def test_punctuation_is_part_of_a_name(read, present, absent):
    only, both = with_line(1, f"{present},depth,kind"), with_line(1, f"{present},{absent},kind")
    assert list(read(both, ignore=[absent]).features) == [present]
    for options in ({"lines": only, "ignore": [absent]}, {"lines": both, "new": [present, "1"]}):
        with pytest.raises(InputError) as refusal:
            read(**options)
        assert f"no column {absent!r}" in str(refusal.value)


def test_a_column_does_not_stand_in_for_one_of_another_case(read):
    with pytest.raises(InputError, match="no column 't'; 'T' is another column"):
        read(with_line(1, "T,t,kind"), ["T", "1"])


def test_a_wide_table_is_refused_with_each_name_looked_at_a_few_times(read, monkeypatch):
    looked_at = []
    monkeypatch.setattr(user_tables, "user_name_key", lambda name: looked_at.append(name) or name)
    lines = [",".join(["kind", *(f"c{index}" for index in range(16_000))]), *["a" + ",1" * 16_000] * 3]
    with pytest.raises(InputError, match="there are 16,000 feature columns"):
        read(lines)
    assert len(looked_at) < 10 * 16_000


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_copies_of_a_row_stay_on_one_side(read, task):
    lines = ["x,y,kind", *[f"{x:.3f},{y:.3f},{int(x > y)}" for x, y in RNG.normal(size=(40, 2))] * 2]
    rows = read(with_column("id", range(80), lines), task=task, ignore=["id"])
    np.testing.assert_array_equal(rows.training[:40], rows.training[40:])
    assert 18 <= (~rows.training).sum() <= 20


DAYS = pd.date_range("2024-01-01", periods=24).strftime("%Y-%m-%d").to_numpy()
TIME_SERIES = {
    "rising": DAYS,
    "falling": DAYS[::-1],
    "two a day": DAYS[:12].repeat(2),
    "two series": np.tile(DAYS[:12], 2),
    "one missing": np.array([*DAYS[:3], "", *DAYS[4:]]),
}


@pytest.mark.parametrize("days", TIME_SERIES.values(), ids=TIME_SERIES)
@pytest.mark.parametrize("options", [{}, {"ignore": ["day"]}])
def test_a_time_series_is_tested_on_its_latest_rows(read, days, options):
    rows = read(with_column("day", days), **options)
    assert (rows.time_column, (~rows.training).sum()) == ("day", 6)
    assert max(days[rows.training]) < min(days[~rows.training])


def test_shuffled_dates_a_group_or_the_config_give_a_random_split(read):
    lines = with_column("day", DAYS)
    shuffled = with_column("day", np.random.default_rng(0).permutation(DAYS))
    for rows in (read(lines, split="random"), read(shuffled)):
        np.testing.assert_array_equal(rows.training, read().training)
    assert read(with_column("site", "abcdef" * 4, lines), group="site").times is None


def test_ambiguous_dates_that_decide_the_split_are_refused_even_if_ignored(read):
    lines = with_column("day", [f"31/12/{year}" for year in range(60, 84)])
    with pytest.raises(InputError, match=r"line 2: .* either century.* own_data\.split"):
        read(lines, ignore=["day"])


def test_a_row_without_a_target_is_left_out(read):
    rows = read(with_line(5, "1,3,NA"))
    assert (rows.skipped_lines, rows.classes, len(rows.lines)) == ([5], ["a", "b"], 23)


LONG = ["noise,kind", *(f"{value:.4f},{'ab'[row // 60]}" for row, value in enumerate(RNG.normal(size=120)))]
SERIAL_NUMBERS = {
    "counting": np.arange(120),
    "one gap": np.delete(np.arange(121), 50),
    "many gaps": np.sort(RNG.choice(10**6, 120, replace=False)),
    "falling in tens": np.arange(1200, 0, -10),
    "shuffled": RNG.permutation(np.r_[1000:1060, 2000:2060]),
    "shuffled with gaps": RNG.choice(150, 120, replace=False),
    "each twice": np.arange(120) // 2,
    "one missing": ["", *range(119)],
    "with a letter": [f"S{row:03}" for row in range(120)],
}


@pytest.mark.parametrize("values", SERIAL_NUMBERS.values(), ids=SERIAL_NUMBERS)
def test_a_serial_number_must_be_listed_one_way_or_the_other(read, values):
    lines = with_column("specimen", values, LONG)
    with pytest.raises(InputError, match=r"column specimen .* own_data.ignore.* own_data.features"):
        read(lines)
    assert list(read(lines, ignore=["specimen"]).features) == ["noise"]
    assert list(read(lines, features=["noise", "specimen"]).features) == ["noise", "specimen"]


@pytest.mark.parametrize(
    "values",
    [
        RNG.integers(18, 80, 120),
        RNG.integers(3000, 6000, 120),
        np.tile(np.arange(1935, 1955), 6),
        np.arange(120) // 20,
        np.arange(120) / 8,
    ],
    ids=["age", "mass", "year", "dose", "time"],
)
def test_a_measurement_is_no_serial_number(read, values):
    assert "acid" in read(with_column("acid", values, LONG)).features


def test_all_problems_are_listed_at_once(read):
    lines = with_line(9, "wide,2,c", with_line(7, "1,<2,a", with_line(5, "1,deep,a")))
    with pytest.raises(InputError) as refusal:
        read(with_column("id", range(24), lines), ["width,id", "narrow,1"], ignore=["remark"], group="batch")
    for cause in (
        "data.csv, line 5: 'deep' in column depth is not a finite number like -1234.5 (likewise line 7)",
        "data.csv, line 9: 'wide' in column width",
        "data.csv, line 9: the class 'c' has 1 row",
        "column id looks like a serial number",
        "data.csv: no column 'remark'",
        "data.csv: no column 'batch'",
        "new.csv: no column 'depth'",
        "new.csv, line 2: 'narrow'",
    ):
        assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("lines", "changes", "cause"),
    [
        (with_line(5, "1,3,A"), {}, "line 5: .* differ only in letter case"),
        (with_column("sex", ["male", "female", "Male"] * 8), {}, "line 4: 'Male' .* own_data.categories"),
        (with_column("price", ["$3", "$4.50"] * 12), {}, r"line 2: '\$3' in column price"),
        (with_line(5, ",3,a"), {"phases": "degrees"}, "line 5: .* which a phase may not be"),
        (with_column("batch", "abc" * 8), {"group": "batch"}, "3 group"),
        (
            with_column("batch", ["", *"abcde" * 4, *"abc"]),
            {"group": "batch"},
            "line 2: the group .* missing",
        ),
        ([*with_column("site", "xy" * 12), "69,120,a,Total"], {}, "line 26: 'Total' marks a summary"),
        (LINES, {"target": "colour"}, "colour.* width, depth, kind"),
        (LINES, {"features": ["height"]}, "no column 'height'"),
        (LINES, {"features": ["width", "kind"]}, "holds the target"),
        (LINES, {"ignore": ["width", "depth"]}, "0 feature columns"),
        (LINES, {"task": "regression"}, "line 2: 'a' in column kind"),
        (LINES, {"task": None}, "needs own_data.target and own_data.task"),
        (LINES, {"ranges": {"width": [3, 1]}}, r"ranges.width is \[3, 1\]"),
        (LINES, {"ranges": {"kind": [0, 1]}}, "not a feature"),
        (LINES, {"ranges": {"width": [100, 101]}}, "holds none of"),
        ([LINES[0], *LINES[1:7] * 4], {}, "6 rows are too few, and the rest are copies"),
        (LINES[:10], {}, "9 rows are too few"),
        (["x,kind", *["1,a"] * 24], {}, "1 distinct value"),
        (["x,kind", *["1,a", "1,b"] * 12], {}, "every feature is constant"),
        (["x,kind", *["1,5"] * 24], {"task": "regression"}, "one value in all the training rows"),
        (["x,kind", *["1,a"] * (user_tables.MAX_ROWS + 1)], {}, "more than the limit of 10,000"),
    ],
)
def test_bad_input_is_named(read, lines, changes, cause):
    with pytest.raises(InputError, match=cause):
        read(lines, **changes)
