import json
import re
from dataclasses import asdict, replace

import pytest
from made_up_kernels import entry_of, made_up_entry
from scratch_project import PROJECT

from spinkernel.config.ingest import IngestSettings
from spinkernel.config.whole import Config
from spinkernel.paper.claims.verdicts import (
    EvidenceCell,
    EvidenceTable,
    JudgedClaim,
    load_claims,
    save_claims,
)
from spinkernel.paper.report_page.captions import PaperExhibit, captioned
from spinkernel.paper.report_page.main_page import (
    ReportContents,
    within_budget,
    without_machine_paths,
    write_report,
    write_summary,
)
from spinkernel.report.sections import Exhibit, Section

CLAIM = JudgedClaim(
    id="simulation_a",
    side="simulation",
    topic="A topic",
    claim="A claim",
    paper="It says so.",
    verdict="reproduced",
    predicted="",
    result="It holds.",
    remark="",
    notes=[],
    evidence=EvidenceTable("A caption.", ["C"], [[EvidenceCell("1", "small", True)]]),
    exhibits=["fig4"],
    departures=[],
    rule="A rule.",
)
WAITING = replace(CLAIM, id="experiment_a", side="experiment", verdict="needs measured data")


@pytest.fixture(autouse=True)
def pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("picture", "fig1", "fig2", "fig3", "fig4"):
        (tmp_path / f"{name}.png").write_bytes(b"x" * 100)


def contents(source="measured", sample="", own_tables=()):
    return ReportContents(
        config=Config(ingest=IngestSettings(samples={sample: ("*",)} if sample else {})),
        experiment=[made_up_entry(source, 1, sample=sample), entry_of(source, 2, sample=sample)],
        claims=[CLAIM, WAITING, replace(WAITING, id="experiment_b", topic="Another")],
        exhibits=[PaperExhibit("A title", Exhibit(f"fig{number}.png", "")) for number in range(1, 5)],
        own_tables=own_tables,
        samples=[Section("Counts", ["THE SAMPLES"], attention=["N = 2 is incomplete."])],
        acquisitions=[Section("Folder", attention=["N = 2 is incomplete.", "It clips."])],
        studies=[],
        checksums={},
    )


@pytest.mark.parametrize(
    ("made", "order"),
    [
        (contents("virtual"), ['class="verdicts"', "It holds.", "THE SAMPLES"]),
        (contents(), ['class="verdicts"', "THE SAMPLES", "It holds."]),
        (contents(sample="<gly>"), ["&lt;gly&gt;, measured", "THE SAMPLES", 'class="verdicts"']),
        (contents("virtual", own_tables=[Section("Mine", ["THE TABLE"])]), ["THE TABLE", 'class="verdicts"']),
    ],
)
def test_a_users_own_results_come_first_and_every_link_has_its_target(tmp_path, made, order):
    write_report("report.html", made)
    page = (tmp_path / "report.html").read_text()
    places = [page.index(text) for text in ["N = 2 is incomplete.", *order[1:], "It clips."]]
    assert places == sorted(places) and page.index(order[0]) < places[1]
    targets = re.findall(r' id="([^"]+)"', page)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(targets) and len(set(targets)) == len(targets)


def test_the_summary_tallies_the_verdicts(tmp_path):
    write_summary("summary.json", contents())
    summary = json.loads((tmp_path / "summary.json").read_bytes())
    assert summary["made"] == [
        "Simulation (20 spins, pure state, Trotter step 0.001): 1 reproduced",
        "Experiment (measured, 1 complete kernel, 1 not acquired): 2 need measured data",
    ]


@pytest.mark.parametrize(
    ("name", "caption", "heading", "title", "phrase"),
    [
        ("fig2", "regression_curves", "Fig. 2", "Learning the sine function", "at least 1e-06."),
        (
            "fig2_step",
            "regression_curves",
            "Fig. 2, continued",
            "Learning the step function",
            "virtual kernel",
        ),
        (
            "figS6_N4",
            "kernel_slices",
            "Fig. S6, continued",
            "Slices of a kernel of two components",
            "the virtual kernels",
        ),
        ("table2", "hinge_losses", "Table 2", "Hinge losses with the simulated kernels", "C = 1e+06"),
        (
            "penalty_sweep",
            "penalty_sweep",
            "Penalty sweep",
            "Classification against the penalty C",
            "20 draws",
        ),
    ],
)
def test_a_caption_file_gives_the_title_and_caption_of_its_figure(name, caption, heading, title, phrase):
    found = captioned(f"{name}.png", PROJECT / f"workflow/report/{caption}.rst", asdict(Config()), "virtual")
    assert (found.heading, found.title) == (heading, title) and phrase in found.exhibit.caption


def test_claims_survive_their_file():
    claims = [CLAIM, replace(WAITING, evidence=None)]
    save_claims("claims.json", claims)
    assert load_claims("claims.json") == claims


def test_a_section_that_needs_attention_keeps_its_picture():
    plain = Section("run", figures=[Exhibit("picture.png", "")])
    kept = within_budget([plain, plain, replace(plain, attention=["It clips."])], 250)
    assert [len(section.figures) for section in kept] == [1, 0, 1]


def test_pictures_past_the_budget_are_named_and_all_text_stays():
    sections = [Section(f"run {index}", ["fine"], [Exhibit("picture.png", "")]) for index in range(200)]
    kept = list(within_budget(sections, 350))
    assert [len(section.figures) for section in kept] == [1] * 3 + [0] * 197
    assert kept[-1].paragraphs[0] == "fine" and "picture.png" in kept[-1].paragraphs[1]


def test_paths_outside_the_study_lose_their_folders():
    config = {"a": {"file": "/home/me/d.csv", "more": ["~/x/e.csv", "../me/f.csv", "data/g.csv", 3]}}
    expected = {"a": {"file": "…/d.csv", "more": ["…/e.csv", "…/f.csv", "data/g.csv", 3]}}
    assert without_machine_paths(config) == expected
