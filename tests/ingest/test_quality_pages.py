"""What the pages and the spin-counting tables say, without the workflow."""

from dataclasses import replace

import numpy as np
import pytest
from acquisitions import NEGATIVE, SETTINGS, acquire, fitted, grid, record, schedule_of, write_acquisition

from spinkernel.figures.quality import quality_figure
from spinkernel.figures.spin_counting import cluster_growth_figure
from spinkernel.files.spreadsheet import read_table
from spinkernel.ingest.discovery.folders import find_entries
from spinkernel.ingest.quality.folder_page import inspect_folder, quality_section, quality_table
from spinkernel.ingest.quality.kernel_states import StateSettings, named_findings, write_kernel_states
from spinkernel.ingest.quality.spin_counting import (
    count_table,
    spectrum_table,
    spin_counting_section,
    spin_counts,
)
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.report.sections import load_section
from spinkernel.schedules.schedule import RecordedSequence

SWEEP = schedule_of(grid(1, 5))


def inspected(folder, fids, schedule):
    (entry,) = find_entries(write_acquisition(folder, fids, schedule))
    return inspect_folder(entry, SETTINGS)


def lines(axes):
    return {line.get_label(): line for line in axes.lines}


def test_the_first_panel_has_the_points_and_crosses_out_a_dropped_one(tmp_path):
    fids = record(NEGATIVE, SWEEP)
    row = np.flatnonzero(SWEEP.forward_deg[:, 0] == 10)[0]
    fids.data[row] *= 0.5
    inspection = inspected(tmp_path, fids, SWEEP)
    shown = lines(quality_figure(inspection).axes[0])
    phases, values = shown["N = 1"].get_data()
    np.testing.assert_allclose(values, NEGATIVE(phases[:, None], 0), atol=0.01)
    assert shown["dropped"].get_xdata() == pytest.approx([10])
    section = quality_section(inspection, "", figure="a.png", table="a.csv")
    assert any(f"FID {row + 1}" in line for line in section.attention)


def test_a_refused_fit_does_not_rescale_the_points(tmp_path):
    inspection = inspected(tmp_path, record(NEGATIVE, schedule_of(grid(1, 5), seed=1)), SWEEP)
    assert lines(quality_figure(inspection).axes[0])["N = 1, no fit"].get_ydata().max() == pytest.approx(
        1, abs=0.05
    )
    assert str(tmp_path) in quality_section(inspection, "", figure="a.png", table="a.csv").attention[0]


@pytest.mark.parametrize("components", [1, 2])
@pytest.mark.parametrize("rows", [1, 2, 4, 9])
def test_a_run_that_has_barely_begun_has_its_page(tmp_path, components, rows):
    schedule = schedule_of(grid(components, 15))
    inspection = inspected(tmp_path, record(NEGATIVE, schedule[:rows]), schedule)
    quality_figure(inspection).savefig(tmp_path / "page.png", dpi=30)
    assert dict(zip(*quality_table(inspection).values(), strict=True))["rows_acquired"] == rows - 1
    section = quality_section(inspection, "", figure="a.png", table="a.csv")
    assert (
        f"The run stopped {len(schedule) - rows:,} rows before the end of its schedule." in section.paragraphs
    )


def test_an_incomplete_kernel_says_how_long_it_still_needs(tmp_path):
    kernel = fitted(acquire(NEGATIVE, SWEEP, noise=0.06))
    files = {name: str(tmp_path / name) for name in ("table", "residuals", "section", "page")}
    write_kernel_states(
        {KernelId(Source.MEASURED, 1, 1): kernel}, StateSettings(Source.MEASURED, [], 9), files
    )
    # Four scans of nine seconds are a hundredth of an hour.
    assert read_table(files["table"]).numbers("hours_needed") == pytest.approx(
        kernel.settings["rows_needed"] / 100
    )
    assert "more on the spectrometer" in load_section(files["section"]).attention[0]


def test_spins_are_counted_in_complete_kernels_on_the_recorded_clock():
    schedules = {
        "recorded": replace(SWEEP, sequence=RecordedSequence(48)),
        "typed": SWEEP,
        "stopped": SWEEP[:5],
    }
    kernels = {
        KernelId(Source.VIRTUAL, 1, 1, name): fitted(acquire(NEGATIVE, each))
        for name, each in schedules.items()
    }
    counts = spin_counts(kernels, cycle_us=60)
    table = count_table(counts)
    assert (table["sample"], table["time_us"]) == (["recorded", "typed"], [48, 60])
    spectrum = spectrum_table(counts[:1])
    assert spectrum["order"][:4] == [0, 2, 4, 6]
    assert spectrum["intensity"][:4] == pytest.approx([0.15, 0.55 / 2, 0.2 / 2, 0.1 / 2], abs=0.003)
    rounded = replace(counts[0], cluster_size=4.7512, cluster_size_error=0.0123)
    section = spin_counting_section([rounded], Source.VIRTUAL, figure="a.png", table="a.csv", spectra="b.csv")
    assert "In recorded, the cluster size is 4.751 ± 0.012 spins after 48 µs (N = 1)." in section.paragraphs
    (legend,) = cluster_growth_figure(counts, Source.VIRTUAL).legends
    assert [text.get_text() for text in legend.texts] == ["recorded (virtual)", "typed (virtual)"]


def test_a_finding_names_its_n_unless_every_n_has_it(tmp_path):
    both = np.arange(2 * len(SWEEP)) % len(SWEEP)
    schedule = replace(SWEEP[both], cycles=np.r_[SWEEP.cycles, 2 * SWEEP.cycles])
    fids = record(NEGATIVE, schedule)
    fids.data[np.flatnonzero(schedule.forward_deg[:, 0] == 10)[-1]] *= 0.5
    section = quality_section(inspected(tmp_path, fids, schedule), "", figure="a.png", table="a.csv")
    assert ["N = 2: Dropped FID" in line for line in section.attention if "Dropped" in line] == [True]
    found = {"a": ["Wet.", "Shifted."], "b": ["Wet.", "Shifted."], "c": ["Wet."]}
    assert named_findings(found) == ["Wet.", "a, b: Shifted."]
