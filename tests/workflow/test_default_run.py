"""The default run, at the paper's size. These are the numbers of README.md and docs/findings.md.

Rounding differs between CPUs, and capped SVM fits magnify it, so nothing that rests on one is pinned tightly.
"""

import re

import numpy as np
import pandas as pd
import pytest
from scratch_project import ScratchProject, default_config, virtual_errors

from spinkernel import load_kernel
from spinkernel.paper.claims.shapes import width_deg

pytestmark = pytest.mark.slow

FIGURES = [*(f"fig{number}" for number in range(1, 5)), *(f"figS{number}" for number in range(1, 10))]
FIGURES += ["penalty_sweep", "published_sweeps"]


def test_the_default_run_makes_everything_and_gives_the_documented_findings(tmp_path):
    project = ScratchProject(tmp_path, default_config())
    project.run()
    made = [f"figures/{name}.{suffix}" for name in FIGURES for suffix in ("pdf", "png", "csv")]
    made += ["tables/table1.csv", "tables/table2.csv", "tables/claims.csv", "report.html", "summary.json"]
    assert [name for name in made if not (project.results / name).stat().st_size] == []
    assert (project.results / "report.html").stat().st_size < 6e6

    check_verdicts(pd.read_csv(project.results / "tables/claims.csv", index_col="id"))
    check_published(project.results / "tables")
    check_kernels(project.results / "kernels")
    check_virtual_campaign(project)
    check_trends(pd.read_csv(project.results / "tables/trends.csv"))
    table2 = pd.read_csv(project.results / "tables/table2.csv")
    assert set(table2.status) == {"converged"}
    assert list(table2.hinge_loss) == pytest.approx([0, 0, 0, 0.11, 0, 0], abs=0.02)


def check_verdicts(claims):
    simulation, experiment = claims[claims.side == "simulation"], claims[claims.side == "experiment"]
    verdicts = simulation.verdict.to_dict()
    # At the largest C it rests on capped fits, which rise in about as many draws as a trend needs.
    assert verdicts.pop("simulation_classification_held_out") in (
        "partly reproduced",
        "not determined by the paper",
    )
    assert verdicts == {
        "simulation_sharpening": "reproduced",
        "simulation_regression": "reproduced",
        "simulation_regression_held_out": "reproduced",
        "simulation_classification": "not reproduced",
        "simulation_hinge_losses": "not determined by the paper",
    }
    assert list(claims[claims.side == "published"].verdict) == ["reproduced"] * 4
    assert claims[claims.side != "published"].departures.isna().all()
    assert set(experiment.verdict) == {"needs measured data"}
    predicted = experiment.prediction.str.extract(r"virtual: (.*?)\.")[0]
    for key in ("sharpening", "regression", "regression_held_out", "order_10"):
        assert predicted[f"experiment_{key}"] == "reproduced"
    # The predictions on classification change with the noise of the virtual data, so they are not pinned.
    assert "own Table 2 falls for circles" in claims.result.simulation_classification


def check_published(folder):
    kernels = pd.read_csv(folder / "published_kernels.csv")
    measured, lattice = (kernels[kernels.source == source] for source in ("published", "virtual"))
    assert list(measured.width_deg) == pytest.approx([84, 72, 58, 41.5, 34, 27], abs=0.6)
    assert list(measured.order_10) == pytest.approx([0, 0, 0.002, 0.011, 0.021, 0.028], abs=0.002)
    assert list(measured.pair_noise) == pytest.approx([0.006] * 6, abs=0.003)
    assert list(measured.sin_error) == pytest.approx([0.44, 0.12, 0.0051, 0.0019, 5.8e-4, 3.2e-4], rel=0.3)
    assert list(lattice.rms_from_sweep) == pytest.approx(
        [0.013, 0.008, 0.005, 0.016, 0.022, 0.035], abs=0.002
    )
    aliasing = pd.read_csv(folder / "published_aliasing.csv")
    assert list(aliasing.verdict) == ["reproduced"] * 11 and set(aliasing.unresolved_N) == {"5 and 6"}
    trends = pd.read_csv(folder / "trends.csv").query(
        "source == 'published' and processing == 'per-pair noise'"
    )
    assert list(trends.falling) == [20] * 12


def check_kernels(folder):
    simulated = [width_deg(load_kernel(folder / f"simulated/D1_tau{tau}.npz")) for tau in (0.02, 0.12)]
    assert simulated == pytest.approx([177.5, 115.9], abs=0.05)
    # The last published kernel is not resolved, and says so, but it can be used.
    published = load_kernel(folder / "published/D1_N6.npz")
    assert width_deg(published) == pytest.approx(27, abs=0.6)
    assert "although incomplete" in published.settings["findings"][-1]
    first, last = (load_kernel(folder / f"virtual/D1_N{cycles}.npz") for cycles in (1, 6))
    assert [width_deg(first), width_deg(last)] == pytest.approx([82, 23], rel=0.05)
    assert last.unrepaired[len(last.unrepaired) // 2 + 5] == pytest.approx(0.034, rel=0.1)


def check_virtual_campaign(project):
    """The default schedules recover the model, and the fits report the faults that were put in."""
    findings = ""
    for name in [*(f"D1_N{n}.npz" for n in range(1, 7)), *(f"D2_N{n}.npz" for n in range(1, 4))]:
        errors = virtual_errors(project, name)
        assert errors.max() < 0.03, name
        assert np.sqrt(np.mean(errors**2)) < 0.006, name
        findings += " ".join(load_kernel(project.results / "kernels/virtual" / name).settings["findings"])
    for fault in ("background", "Dropped", "spike"):
        assert fault in findings
    largest_shift = max(map(float, re.findall(r"shifted by ([\d.]+)°", findings)))
    assert largest_shift == pytest.approx(6 * 0.25, abs=0.1)


def check_trends(trends):
    simulated = trends[trends.source == "simulated"].set_index(["task", "measure", "value"])
    for key, ends in {
        ("sin", "error", 1e-6): [0.14, 4.9e-6],
        ("sin", "held_out_error", 1e-6): [0.15, 8.1e-6],
        ("sinc", "error", 1e-6): [8.4e-4, 4.0e-8],
        ("sinc", "held_out_error", 1e-6): [1.1e-3, 5.4e-8],
        ("circles", "hinge_loss", 1.0): [0.67, 0.18],
        ("moons", "hinge_loss", 100.0): [0.77, 0.40],
    }.items():
        row = simulated.loc[key]
        assert [row.first_median, row.last_median] == pytest.approx(ends, rel=0.05), key
        assert row.falling == row.draws == 20, key
