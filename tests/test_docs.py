"""What the manual points to exists: pages, headings, files and settings."""

import re
from functools import reduce
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "raw_data/README.md", *sorted(ROOT.glob("docs/*.md"))]
CHANGELOG = ROOT / "CHANGELOG.md"


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each([*PAGES, CHANGELOG])
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_links_to_every_page():
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in prose(PAGES[0])] == []


@each(PAGES)
def test_named_source_files_exist(page):
    names = re.findall(r"\b\w+(?:/\w+)+\.(?:py|smk)\b", prose(page))
    homes = [ROOT, ROOT / "src/spinkernel", ROOT / "workflow"]
    assert [name for name in names if not any((home / name).exists() for home in homes)] == []


@each(PAGES)
def test_named_settings_exist(page):
    config = yaml.safe_load((ROOT / "config.yaml").read_text(encoding="utf-8"))
    for name in re.findall(rf"`((?:{'|'.join(config)})(?:\.\w+)+)[`:]", prose(page)):
        *sections, key = name.split(".")
        is_file_or_function = (
            key == "csv" or (ROOT / "src/spinkernel").joinpath(*sections).with_suffix(".py").exists()
        )
        assert is_file_or_function or key in reduce(dict.get, sections, config), name
