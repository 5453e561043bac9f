import re

import pytest
from scratch_project import PROJECT


@pytest.mark.slow
def test_every_block_prints_what_the_tutorial_shows(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    page = (PROJECT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", page, flags=re.DOTALL)
    assert len(blocks) == page.count("```python") > 0
    names = {}
    for code, shown in blocks:
        exec(code, names)
        assert capsys.readouterr().out == shown
