"""What the pages and the spin-counting tables say, without the workflow."""

from dataclasses import replace

import numpy as np
import pytest
from acquisitions import NEGATIVE, SETTINGS, acquire, grid, ingested, record, schedule_of, write_acquisition

from spinkernel.figures.quality import quality_figure
from spinkernel.figures.spin_counting import cluster_growth_figure
from spinkernel.files.spreadsheet import read_table
from spinkernel.ingest.discovery.folders import find_entries
from spinkernel.ingest.projection.acquisition import RefusedFolder, load_acquisition, save_acquisition
from spinkernel.ingest.projection.reading import ingest_folder
from spinkernel.ingest.quality.counting import fit_outcome
from spinkernel.ingest.quality.diagnosis import diagnose
from spinkernel.ingest.quality.folder_page import quality_section, quality_table
from spinkernel.ingest.quality.kernel_states import StateSettings, named_findings, write_kernel_states
from spinkernel.ingest.quality.outcomes import load_outcome, save_outcome
from spinkernel.ingest.quality.spin_counting import count_rows, count_table, spin_counting_section
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.report.sections import load_section
from spinkernel.schedules.schedule import RecordedSequence

SWEEP = schedule_of(grid(1, 5))


def diagnosed(acquisition):
    return acquisition, diagnose(acquisition, SETTINGS)


def section_of(folder):
    return quality_section(*folder, "", figure="a.png", table="a.csv")


def outcome_of(folder, sample=""):
    return fit_outcome(KernelId(Source.VIRTUAL, 1, 1, sample), [folder], SETTINGS)[0]


def first_panel(folder):
    return {line.get_label(): line for line in quality_figure(*folder).axes[0].lines}


def test_the_first_panel_has_the_points_and_crosses_out_a_dropped_one():
    fids = record(NEGATIVE, SWEEP)
    row = np.flatnonzero(SWEEP.forward_deg[:, 0] == 10)[0]
    fids.data[row] *= 0.5
    shown = first_panel(folder := diagnosed(ingested(fids, SWEEP)))
    phases, values = shown["N = 1"].get_data()
    np.testing.assert_allclose(values, NEGATIVE(phases[:, None], 0), atol=0.01)
    assert shown["dropped"].get_xdata() == pytest.approx([10])
    assert any(f"FID {row + 1}" in line for line in section_of(folder).attention)


def test_a_refused_fit_does_not_rescale_the_points():
    folder = diagnosed(ingested(record(NEGATIVE, schedule_of(grid(1, 5), seed=1)), SWEEP))
    assert first_panel(folder)["N = 1, no fit"].get_ydata().max() == pytest.approx(1, abs=0.05)
    assert section_of(folder).attention[0].startswith("run: schedule.csv does not belong")


def test_a_refused_folder_is_stored_with_its_fids_for_the_page(tmp_path):
    fids = record(NEGATIVE, SWEEP)
    (entry,) = find_entries(write_acquisition(tmp_path / "run", fids, SWEEP[:-1]))
    save_acquisition(tmp_path / "run.npz", ingest_folder(entry, SETTINGS))
    folder = load_acquisition(tmp_path / "run.npz"), []
    assert "more FIDs than rows" in section_of(folder).attention[0]
    sizes = np.linalg.norm(fids.data, axis=1)
    shown = quality_figure(*folder).axes[1].lines[0].get_ydata()
    np.testing.assert_allclose(shown, 100 * sizes / sizes.max(), rtol=1e-5)


@pytest.mark.parametrize(("components", "rows"), [(1, 1), (1, 4), (2, 2), (2, 9)])
def test_a_run_that_has_barely_begun_has_its_page(tmp_path, components, rows):
    schedule = schedule_of(grid(components, 15))
    folder = diagnosed(ingested(record(NEGATIVE, schedule[:rows]), schedule))
    quality_figure(*folder).savefig(tmp_path / "page.png", dpi=30)
    assert dict(zip(*quality_table(*folder).values(), strict=True))["rows_acquired"] == rows - 1
    stopped = f"The run stopped {len(schedule) - rows:,} rows before the end of its schedule."
    assert stopped in section_of(folder).paragraphs


def test_an_incomplete_kernel_says_how_long_it_still_needs(tmp_path):
    save_outcome(tmp_path / "fit.json", outcome_of(diagnosed(acquire(NEGATIVE, SWEEP, noise=0.06))))
    outcome = load_outcome(tmp_path / "fit.json")
    files = {name: str(tmp_path / name) for name in ("table", "residuals", "refusals", "section", "page")}
    write_kernel_states([outcome], StateSettings(Source.MEASURED, [], 9), files)
    # Four scans of nine seconds are a hundredth of an hour.
    hours = read_table(files["table"]).numbers("hours_needed")
    assert hours == pytest.approx(outcome.record["rows_needed"] / 100)
    assert "more on the spectrometer" in load_section(files["section"]).attention[0]


def test_the_table_has_every_sample_on_its_own_clock_and_says_what_is_missing():
    schedules = {
        "recorded": replace(SWEEP, sequence=RecordedSequence(48)),
        "stopped": SWEEP[:2],
        "typed": SWEEP,
    }
    outcomes = [outcome_of(diagnosed(acquire(NEGATIVE, each)), name) for name, each in schedules.items()]
    outcomes.append(outcome_of((RefusedFolder("cut", Source.VIRTUAL, "cut: truncated"), []), "unread"))
    rows = count_rows(outcomes, 60, [("without", "bare: no schedule")])
    table = count_table(rows, Source.VIRTUAL)
    assert table["sample"] == ["recorded", "stopped", "typed", "unread", "without"]
    assert table["time_us"] == [48, 60, 60, None, None]
    assert table["cluster_size"] == [
        pytest.approx(18, rel=0.03),
        None,
        pytest.approx(18, rel=0.03),
        None,
        None,
    ]
    assert [bool(note) for note in table["note"]] == [False, True, False, True, True]
    assert table["note"][3:] == ["refused: cut: truncated", "refused: bare: no schedule"]

    rounded = replace(rows[0], count=replace(rows[0].count, cluster_size=4.7512, cluster_size_error=0.0123))
    section = spin_counting_section([rounded], Source.VIRTUAL, figure="a.png", table="a.csv", spectra="b.csv")
    assert "In recorded, the cluster size is 4.751 ± 0.012 spins after 48 µs (N = 1)." in section.paragraphs
    figure = cluster_growth_figure([rows[0], *rows[2:]], Source.VIRTUAL)
    assert [text.get_text() for text in figure.legends[0].texts] == ["recorded (virtual)", "typed (virtual)"]
    assert (figure.axes[0].get_xscale(), figure.axes[0].get_yscale()) == ("log", "log")


def test_a_finding_names_its_n_unless_every_n_has_it():
    both = np.arange(2 * len(SWEEP)) % len(SWEEP)
    schedule = replace(SWEEP[both], cycles=np.r_[SWEEP.cycles, 2 * SWEEP.cycles])
    fids = record(NEGATIVE, schedule)
    fids.data[np.flatnonzero(schedule.forward_deg[:, 0] == 10)[-1]] *= 0.5
    section = section_of(diagnosed(ingested(fids, schedule)))
    assert ["N = 2: Dropped FID" in line for line in section.attention if "Dropped" in line] == [True]
    found = {"a": ["Wet.", "Shifted."], "b": ["Wet.", "Shifted."], "c": ["Wet."]}
    assert named_findings(found) == ["Wet.", "a, b: Shifted."]
