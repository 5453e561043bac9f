import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinkernel.errors import InputError
from spinkernel.files.spreadsheet import read_matrix, read_table, write_table


def saved(folder, text):
    path = folder / "table.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.mark.parametrize("columns", [(), ("x", "y value")])
@pytest.mark.parametrize(
    "text",
    [
        "x,y_value\n1,-2.5\n3,5.625\n",
        "\ufeffX;Y Value\r\n1;-2,5\r\n3;5,625\r\n;\r\n",
        "x\ty_value\r1\t−2.5\r\r3\t5.625",
        "Run 4, by hand\n\nx;y_value\n1;-2,5\n3;5,625\n",
        'x, y_value,\n"1", "-2,5",\n3, "5,625",\n',
        "```csv\nx,y_value\n1,-2.5\n3,5.625\n```\n",
        "x y_value\n 1  -2.5\n 3   5.625\n",
        "y_value,note,x\n-25e-1,a; b,1.0\n5.625,c; d,3\n",
        "Winkel in °\nx,y_value\n1,-2.5\n3,5.625\n".encode("cp1252"),
        "測定、角度\nx,y_value\n1,-2.5\n3,5.625\n".encode("shift_jis"),
        "x\ty_value\r\n1\t−2.5\r\n3\t5.625\r\n".encode("utf-16"),
        "\ufeffx,y_value\n1,-2.5\n3,5.625".encode("utf-16-be"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text, columns):
    table = read_table(saved(tmp_path, text), columns)
    assert table.numbers("x").tolist() == [1, 3]
    assert table.numbers("y_value").tolist() == [-2.5, 5.625]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n\n3,n/a\n", "line 4: 'n/a' in column y"),
        ("x,y\n1,nan\n", "line 2: 'nan'"),
        ("x,y\n1,1e999\n", "line 2: '1e999'"),
        ("x,y\n1,2\n3\n", "line 3: column y is empty"),
        ("x,y\n1,2\n3,4,5\n", "line 3: 3 cells.*semicolons"),
        ('x,y\n1.5,"1,234"\n', "fraction or thousands"),
        ("x;y\n1,5;1.234\n", "fraction or thousands"),
        ("x,y,y\n1,2,3\n", "more than one column 'y'"),
        ("x,z\n1,2\n", "no column 'y' among x, z"),
        ("x,y\n", "no rows"),
        ("\n", "empty"),
        (b"PK\x03\x04\x14\x00\x06\x00", "CSV UTF-8"),
        (b"", "empty"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"table\.csv.*{message}"):
        read_table(saved(tmp_path, text), ["x", "y"]).numbers("y")


@pytest.mark.parametrize(
    "text",
    [
        "0,0.5\n0.5,0\n",
        "a,b\n0,0.5\n0.5,0\n",
        "0,1\n0,0.5\n0.5,0\n",
        ",0,1\n0,0,0.5\n1,0.5,0\n",
        "Couplings\n\nspin;H1;H2\nH1;0;0,5\nH2;0,5;0\n",
        "0.0e+00 5.0e-01\n5.0e-01 0.0e+00\n",
    ],
)
def test_a_matrix_loses_its_labels(tmp_path, text):
    assert read_matrix(saved(tmp_path, text)).tolist() == [[0, 0.5], [0.5, 0]]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("rows", [1, 3000])
def test_names_keep_their_letters(tmp_path, encoding, rows):
    western = ["Größe", "Maß", "T °C", "µm", "é", "Coût €", "año", "Å", "ÄÖÜ", "±²°", "“a”–b", "ação", "ÉTÉ"]
    for name in western + ["x−y", "τ", "温度", "Температура"] * (encoding != "cp1252"):
        table = read_table(saved(tmp_path, (f"{name};y\r\n" + "1;2\r\n" * rows).encode(encoding)))
        assert table.names == [name, "y"]
    assert (
        read_table(saved(tmp_path, ("x;y\n" + "1;2\n" * rows + "3;süß").encode(encoding))).texts("y")[-1]
        == "süß"
    )


@pytest.mark.parametrize("size", [2, 3, 5])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("labels", ["none", "above", "above and beside", "numbers"])
def test_an_empty_cell_of_a_matrix_is_named_wherever_it_is(tmp_path, size, separator, labels):
    names = [str(spin) if labels == "numbers" else f"H{spin}" for spin in range(1, size + 1)]
    for row, column in np.ndindex(size, size):
        cells = [[str(0.25 * (i + j) * (i != j)) for j in range(size)] for i in range(size)]
        cells[row][column] = ""
        if labels == "above":
            cells = [names, *cells]
        elif labels != "none":
            cells = [["", *names], *([name, *line] for name, line in zip(names, cells, strict=True))]
        line, name = (row + 1, column + 1) if labels == "none" else (row + 2, names[column])
        with pytest.raises(InputError, match=f"line {line}: column {name} is empty"):
            read_matrix(saved(tmp_path, "\n".join(map(separator.join, cells))))


@pytest.mark.parametrize(
    ("text", "line"),
    [("0 1 2\n1 3\n2 3 0", 2), ("0\n1,0\n2,3,0", 1), ("0,1,2\n,0,3\n,,0", 2), (",50,9\n50,0,3\n9,3,0", 1)],
)
def test_a_short_row_or_half_a_matrix_is_refused_at_its_first_gap(tmp_path, text, line):
    with pytest.raises(InputError, match=f"line {line}: column . is empty"):
        read_matrix(saved(tmp_path, text))


def test_text_never_becomes_a_formula(tmp_path):
    write_table(
        tmp_path / "t.csv", {"=name": ["=1+1", " @x", "-2.5", "é"], "n": [-1, None, np.nan, np.float64(2)]}
    )
    with (tmp_path / "t.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    assert rows == [["'=name", "n"], ["'=1+1", "-1"], ["' @x", ""], ["-2.5", ""], ["é", "2.0"]]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8))
def test_written_numbers_come_back_exactly(tmp_path_factory, values):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    write_table(path, {"a": values, "b": values[::-1]})
    assert read_table(path).numbers("b").tolist() == values[::-1]


@pytest.mark.parametrize("rows", [6, 30_000])
@pytest.mark.parametrize("remarks", [['"'], ['"', '"'], ['"', "", '"'], ['"', '"a, b"'], ['"open']])
@pytest.mark.parametrize("line", ["{},1,2", "1,{},2", "1,2,{}"])
def test_an_unclosed_quotation_mark_is_refused_at_its_line(tmp_path, line, remarks, rows):
    lines = ["a,b,c", *map(line.format, ["first", *remarks, *["last"] * rows])]
    with pytest.raises(InputError, match='line 3: a cell starts with a " that is not closed'):
        read_table(saved(tmp_path, "\n".join(lines)), ["a"])


@pytest.mark.parametrize("ending", ["", "\n"])
def test_a_ditto_mark_on_the_last_line_is_refused_too(tmp_path, ending):
    with pytest.raises(InputError, match="line 3: a cell starts"):
        read_table(saved(tmp_path, 'a,b,c\n1,x,2\n3,",4' + ending))


def test_quoted_line_breaks_and_inch_marks_are_text(tmp_path):
    table = read_table(saved(tmp_path, 'a,b,c\n1,2,"two\nlines, here"\n3,4,5" pipe\n5,6,""""'))
    assert (table.texts("c"), table.lines) == (["two\nlines, here", '5" pipe', '"'], [2, 4, 5])
