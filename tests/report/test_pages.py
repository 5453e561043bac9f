import re
from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from spinkernel.report.page import write_page
from spinkernel.report.sections import Exhibit, Section, load_section, save_section


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "picture.png").write_bytes(b"x" * 100)
    return tmp_path


def test_a_page_holds_its_exhibits_and_keeps_text_as_text(study):
    markup = "<b>{{ 1 + 1 }}"
    (study / "table.csv").write_text(f"{markup},value\n1.10,0.123456789\n" + f"{markup},1\n" * 150)
    section = Section(markup, [markup], [Exhibit("picture.png", markup)], [Exhibit("table.csv", markup)])
    write_page("page.html", markup + "!", [section])
    page = (study / "page.html").read_text()
    assert "<b>" not in page and "&lt;b&gt;{{ 1 + 1 }}" in page
    assert b64encode(b"x" * 100).decode() in page
    assert "<td>1.10</td><td>0.1235</td>" in page
    assert "first 100 of the 151 rows" in page


@settings(max_examples=20)
@given(st.text(), st.lists(st.text(), max_size=3))
def test_a_section_survives_its_file(tmp_path_factory, title, paragraphs):
    path = tmp_path_factory.getbasetemp() / "section.json"
    section = Section(title, paragraphs, [Exhibit("a.png", title)], [], paragraphs, paragraphs)
    save_section(path, section)
    assert load_section(path) == section


def test_a_table_loses_its_empty_columns_and_shows_its_units(study):
    (study / "table.csv").write_text("sample,time_us,error\n,60,\n,120,0.5\n")
    write_page("page.html", "title", [Section("title", tables=[Exhibit("table.csv", "")])])
    assert re.findall("<t[hd]>(.*?)<", (study / "page.html").read_text()) == [
        "time (µs)",
        "error",
        "60",
        "",
        "120",
        "0.5",
    ]


def test_attention_comes_first_and_details_are_folded(study):
    section = Section("title", ["k is -0.5"], attention=["Row <7> is off by 1e-05."], details=["The method."])
    write_page("page.html", "title", [section])
    page = (study / "page.html").read_text().partition("<body>")[2]
    assert page.index("Row &lt;7&gt; is off by 10⁻⁵.") < page.index("k is −0.5") < page.index("<details>")
    assert "The method." in page.partition("<details>")[2]


def test_a_large_picture_is_embedded_smaller_and_still_shows_the_same(study):
    ramp = np.add.outer(np.arange(400), np.arange(400)) / 4
    Image.fromarray(np.dstack([ramp] * 3).astype(np.uint8)).save("large.png", compress_level=0)
    write_page("page.html", "title", [Section("section", figures=[Exhibit("large.png", "")])])
    embedded = b64decode(re.search('base64,([^"]+)', (study / "page.html").read_text())[1])
    assert len(embedded) < (study / "large.png").stat().st_size / 10
    assert np.abs(np.array(Image.open(BytesIO(embedded)))[..., 0] - ramp).max() < 5
