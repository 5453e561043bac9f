import numpy as np
import pytest
from scratch_study import default_config

from spinkernel.errors import InputError
from spinkernel.own_data import user_tables
from spinkernel.own_data.notes import range_notes
from spinkernel.own_data.preparing import prepare_rows, training_mask

DEFAULTS = default_config()["own_data"]
LINES = ["width,depth,kind", *(f"{row / 4},{row * 7 % 11},{'ab'[row % 2]}" for row in range(24))]


@pytest.fixture
def prepare(tmp_path):
    def prepared(lines=LINES, **changes):
        (tmp_path / "data.csv").write_text("\n".join(lines))
        named = {"file": str(tmp_path / "data.csv"), "target": "kind", "task": "classification"}
        return prepare_rows(DEFAULTS | named | changes)

    return prepared


def with_line(number, text):
    return [*LINES[: number - 1], text, *LINES[number:]]


def test_the_test_rows_have_no_part_in_the_scale(prepare):
    rows = prepare()
    line = rows.lines[~rows.training][0]
    changed = prepare(with_line(line, f"1000,-1000,{LINES[line - 1][-1]}"))
    np.testing.assert_array_equal(changed.training_angles, rows.training_angles)
    np.testing.assert_allclose(np.degrees(rows.training_angles).max(axis=0), 45)
    (note,) = range_notes(changed, "data.csv", changed.lines, changed.values)
    assert f"line {line}: width is 1000" in note


def test_a_file_from_a_spreadsheet_gives_the_same_rows(prepare):
    saved = ["Samples;;", "", *(line.replace(",", ";").replace(".", ",").title() for line in LINES), ";;"]
    np.testing.assert_array_equal(prepare(saved).training_angles, prepare().training_angles)


def test_columns_are_chosen_by_name(prepare):
    numbered = [f"{row or ''},{line}" for row, line in enumerate(LINES)]
    assert prepare(numbered).features == ["width", "depth"]
    assert prepare(features=["Depth", "width"]).features == ["depth", "width"]
    assert prepare(ignore=["width"], ranges={"DEPTH": [-5, 20]}).ranges == [[-5, 20]]


def test_a_number_is_one_class_however_it_is_written(prepare):
    lines = ["x,kind", *(f"{row},{['2', '2.0', '10'][row % 3]}" for row in range(24))]
    assert prepare(lines).classes == ["2", "10"]


def test_a_rare_class_is_both_tested_and_trained_on():
    targets = np.repeat([0, 1], [97, 3])
    training = training_mask(targets, "classification", 0.1, seed=0)
    assert np.bincount(targets[~training]).tolist() == [9, 1]


@pytest.mark.parametrize(
    ("lines", "changes", "cause"),
    [
        (with_line(5, ",3,a"), {}, "line 5: column width is empty"),
        (with_line(5, "1,deep,a"), {}, "line 5: 'deep' in column depth"),
        (with_line(5, "1,3,NA"), {}, "line 5: the class in column kind is missing"),
        (with_line(5, "1,3,A"), {}, "line 5: .* differ only in letter case"),
        (with_line(5, "1,3,c"), {}, "line 5: the class 'c' has 1 row"),
        ([f"{line},note" for line in LINES], {}, "column note .* own_data.ignore"),
        (LINES, {"target": "colour"}, "colour"),
        (LINES, {"features": ["height"]}, "line 1: no column 'height'"),
        (LINES, {"features": ["width", "kind"]}, "holds the target"),
        (LINES, {"ignore": ["width", "depth"]}, "0 feature columns"),
        (LINES, {"task": "regression"}, "line 2: 'a' in column kind"),
        (LINES, {"task": None}, "needs own_data.target and own_data.task"),
        (LINES, {"ranges": {"width": [3, 1]}}, r"ranges.width is \[3, 1\]"),
        (LINES, {"ranges": {"kind": [0, 1]}}, "not a feature"),
        (LINES, {"features": ["width"], "ranges": {"width": [100, 101]}}, "the same angles"),
        (LINES[:10], {}, "9 rows are too few"),
        (["x,kind", *["1,a"] * 24], {}, "1 distinct value"),
        (["x,kind", *["1,5"] * 24], {"task": "regression"}, "one value in all the training rows"),
        (["x,kind", *["1,a"] * (user_tables.MAX_ROWS + 1)], {}, "more than the limit of 10,000"),
    ],
)
@pytest.mark.filterwarnings("ignore::spinkernel.learning.scaling.OutsideRangeWarning")
def test_bad_input_is_named(prepare, lines, changes, cause):
    with pytest.raises(InputError, match=cause):
        prepare(lines, **changes)
