"""From a file to the report's words, as the jobs do it, but in one process."""

import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from spinkernel.config.own_data import TableSettings, TuningSettings
from spinkernel.config.simulation import CouplingSettings
from spinkernel.figures.own_data import held_out_figure
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import FourierKernel, save_kernel
from spinkernel.learning import splits, training
from spinkernel.learning.encoding import encodings
from spinkernel.learning.grams import save_gram
from spinkernel.own_data.comparison import Comparison
from spinkernel.own_data.families import ClassicalFamily, Predictions, SpinFamily, load_search, save_search
from spinkernel.own_data.models import predict, search, tuning_rows_and_inputs
from spinkernel.own_data.report_section import own_data_section, result_warnings, short_tau_warnings
from spinkernel.own_data.user_tables import read_rows
from spinkernel.simulation.jobs import spin_kernel
from spinkernel.simulation.spin_system import SpinSystem

SYSTEM = SpinSystem(6, CouplingSettings())
TUNING = TuningSettings(svm_penalties=(1, 100), folds=3)
FILES = {"test_figures": ["a"], "tuning_figures": ["b"], "scores": "c", "diagnostics": "d", "new": []}


@pytest.fixture
def tables():
    if not (folder := os.environ.get("SPINKERNEL_TABLES")):
        pytest.skip("SPINKERNEL_TABLES names no folder of published tables")
    return Path(folder)


def compared(path, target, task, **changes):
    rows, _ = read_rows(TableSettings(str(path), target, task, **changes))
    spin = SpinFamily("spin", (KernelId(Source.SIMULATED, rows.columns, 2.56),), 90, system=SYSTEM)
    families = [spin, ClassicalFamily("rbf", 9), ClassicalFamily("linear")]
    searches = {family: search(family, rows, TUNING) for family in families}
    by_name = {family.model: found for family, found in searches.items()}
    comparison = Comparison(rows, by_name, predict(searches, rows, TUNING, [])[0])
    return comparison, own_data_section(comparison, SYSTEM, result_warnings(comparison), FILES)


def test_the_penguins_mass_is_learnt_through_categories_and_gaps(tables):
    comparison, section = compared(tables / "penguins.csv", "body_mass_g", "regression")
    assert comparison.scores["spin"]["r_squared"] > max(0.85, comparison.scores["rbf"]["r_squared"] - 0.01)
    assert "2 row(s) without body_mass_g" in section.attention[0]
    assert "In sex, 9 missing" in section.details[0]


def test_grunfelds_firms_are_harder_to_predict_than_their_years(tables):
    options = (tables / "grunfeld.csv", "invest", "regression")
    by_row, by_firm = compared(*options, ignore=("firm",))[0], compared(*options, group="firm")[0]
    assert "firm" not in by_firm.rows.features
    assert not set(by_firm.test_table()["firm"]) & set(by_firm.rows.training_groups)
    assert by_firm.searches["spin"].tuning.losses.min() > 2 * by_row.searches["spin"].tuning.losses.min()


@pytest.mark.slow
def test_seattles_rare_weather_counts_as_much_as_its_sun(tables):
    comparison, section = compared(
        tables / "seattle-weather.csv", "weather", "classification", split="random"
    )
    assert comparison.main_score("constant")[0] == pytest.approx(1 / 5)
    assert comparison.main_score("spin")[0] > 0.5
    assert "balanced accuracy" in section.paragraphs[0]
    assert "commonest class, sun, gives 20.0%" in section.paragraphs[0]
    assert "its place in the year" in section.details[0]


def test_the_share_of_the_majority_is_not_passed_off_as_a_result(tmp_path):
    noise = np.random.default_rng(0).normal(size=(96, 3))
    frame = pd.DataFrame(noise, columns=["line", "predicted_spin", "outside_range"])
    frame.assign(kind=np.where(np.arange(96) % 8, "common", "rare")).to_csv(tmp_path / "t.csv", index=False)
    comparison, section = compared(tmp_path / "t.csv", "kind", "classification")
    assert comparison.scores["constant"]["test_accuracy"] == 0.875
    assert "gives 50.0%" in section.paragraphs[0]
    assert "do not show that the spin kernel beats a constant" in section.attention[0]
    # The user's columns bear the names of ours, and keep them.
    tested = pd.DataFrame(comparison.test_table())
    np.testing.assert_array_equal(tested[frame.columns], noise[tested.line_ - 2])
    assert set(tested.predicted_spin_) <= {"common", "rare"}


def test_rows_that_the_kernel_confuses_are_named_by_their_lines(tmp_path):
    levels = np.arange(40) % 4
    frame = pd.DataFrame(90 * np.eye(6)[levels + 1], columns=list("abcdef")).assign(y=np.arange(40))
    frame.to_csv(tmp_path / "t.csv", index=False)
    comparison, section = compared(tmp_path / "t.csv", "y", "regression", phases="degrees")
    first, second = map(
        int, re.search(r"such as lines (\d+) and (\d+)", " ".join(section.attention)).groups()
    )
    assert levels[first - 2] != levels[second - 2]
    assert {first, second} <= set(comparison.rows.lines[comparison.rows.training])
    assert "cannot tell 30 training rows from others" in " ".join(section.attention)


def test_a_short_tau_is_named_only_for_turns(tmp_path):
    pd.DataFrame({"x": np.arange(30) / 7, "y": np.arange(30)}).to_csv(tmp_path / "t.csv", index=False)
    turns, phases = (
        read_rows(TableSettings(str(tmp_path / "t.csv"), "y", "regression", phases=unit))[0]
        for unit in (None, "radians")
    )
    assert "own_data.taus" in next(short_tau_warnings(turns, SYSTEM, 0.1))
    assert not [*short_tau_warnings(turns, SYSTEM, 2.56), *short_tau_warnings(phases, SYSTEM, 0.1)]


def test_an_incomplete_kernel_is_left_out_with_a_note(tmp_path):
    pd.DataFrame({"x": np.arange(30) / 7, "y": np.arange(30)}).to_csv(tmp_path / "t.csv", index=False)
    rows, _ = read_rows(TableSettings(str(tmp_path / "t.csv"), "y", "regression"))
    names, paths = (
        [KernelId(Source.MEASURED, 1, cycles) for cycles in (2, 3)],
        [tmp_path / "2.npz", tmp_path / "3.npz"],
    )
    for path, name, cause in zip(paths, names, ["too few angles", ""], strict=True):
        save_kernel(path, FourierKernel(np.ones(3), name.source, {"cycles": name.time}, incomplete=cause))
    found = search(SpinFamily("measured", tuple(names), 90, tuple(paths)), rows, TUNING)
    assert {choice.kernel for choice in found.choices} == {"N = 3"}
    assert found.left_out == ["The measured kernel D1_N2 is incomplete, and was left out: too few angles."]
    assert not search(SpinFamily("measured", tuple(names[:1]), 90, tuple(paths[:1])), rows, TUNING).choices


def test_the_confusion_plot_names_fifty_classes(tmp_path):
    names = [f"species {index:02}" for index in range(50)]
    pd.DataFrame({"x": np.arange(200) / 7, "kind": names * 4}).to_csv(tmp_path / "t.csv", index=False)
    rows, _ = read_rows(TableSettings(str(tmp_path / "t.csv"), "kind", "classification"))
    figure = held_out_figure(
        Comparison(rows, {}, Predictions({"spin": rows.targets[~rows.training]}, None, {}))
    )
    figure.draw_without_rendering()
    labels = figure.axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == names
    assert not labels[0].get_window_extent().overlaps(labels[1].get_window_extent())


@pytest.mark.parametrize(
    ("labels", "models"),
    [(["ja", "nein"], 4), (["a rather long name", "b", "c"], 3), (np.arange(60) ** 1.5, 4)],
)
def test_the_test_rows_figure_cuts_off_no_text(tmp_path, labels, models):
    pd.DataFrame({"x": np.arange(60) / 7, "y": np.resize(labels, 60)}).to_csv(tmp_path / "t.csv", index=False)
    task = "classification" if isinstance(labels, list) else "regression"
    rows, _ = read_rows(TableSettings(str(tmp_path / "t.csv"), "y", task))
    predicted = dict.fromkeys(["spin", "rbf", "linear", "virtual"][:models], rows.targets[~rows.training])
    figure = held_out_figure(Comparison(rows, {}, Predictions(predicted, None, {})))
    figure.draw_without_rendering()
    assert all(
        figure.bbox_inches.padded(0.01).contains(*corner) for corner in figure.get_tightbbox().corners()
    )


@pytest.mark.parametrize("in_training", [True, False])
def test_a_wild_cell_is_named_and_decides_no_comparison(tmp_path, in_training):
    x = np.random.default_rng(0).normal(size=(160, 3))
    frame = pd.DataFrame(x, columns=list("abc")).assign(y=np.sin(x[:, 0]) + x[:, 1] ** 2)
    frame["y"] += np.random.default_rng(1).normal(0, 0.2, 160)
    row = np.flatnonzero(splits.training_mask(frame.y, "regression", 0.25, 0) == in_training)[0]
    frame.loc[row, "c"] = 99999
    frame.to_csv(tmp_path / "t.csv", index=False)
    comparison, section = compared(tmp_path / "t.csv", "y", "regression")
    errors = {model: scores["test_rmse"] for model, scores in comparison.scores.items()}
    # Without the cell, the two differ by up to a fifth from one draw to the next.
    assert errors["rbf"] < 1.5 * errors["spin"] < 0.5 * errors["constant"]
    assert errors["linear"] < 1.2 * errors["constant"]
    assert f"c = 99999 on line {row + 2}" in " ".join(section.attention)


def test_a_random_walk_is_scored_as_a_forecast(tmp_path):
    walk = np.random.default_rng(0).normal(size=160).cumsum()
    pd.DataFrame({"day": pd.date_range("2024-01-01", periods=160), "y": walk}).to_csv(
        tmp_path / "t.csv", index=False
    )
    (ahead, section), (between, _) = (
        compared(tmp_path / "t.csv", "y", "regression", split=each) for each in ("auto", "random")
    )
    assert ahead.scores["spin"]["test_rmse"] > 2 * between.scores["spin"]["test_rmse"]
    for model, found in ahead.searches.items():
        assert (
            model == "linear" or found.tuning.losses.min() > 4 * between.searches[model].tuning.losses.min()
        )
    assert "40 test rows, which are the latest, from 2024-04-30 on" in section.paragraphs[0]
    tested = pd.DataFrame(ahead.test_table())
    coverage = np.mean((tested.predicted_spin - tested.y).abs() <= 1.96 * tested.std_spin)
    assert ahead.score_table()["coverage"][0] == coverage
    assert f"It holds {coverage:.0%} of all test rows" in section.paragraphs[0]


def test_labels_that_are_one_number_are_pointed_out(tmp_path):
    pd.DataFrame({"x": np.arange(30) / 7, "y": ["2", "2.0", "3"] * 10}).to_csv(
        tmp_path / "t.csv", index=False
    )
    assert "'2' and '2.0' in y are one number" in " ".join(
        compared(tmp_path / "t.csv", "y", "classification")[1].attention
    )


def test_gram_files_of_a_sample_give_the_search_that_one_process_gives(tmp_path, monkeypatch):
    for module in (splits, training):
        monkeypatch.setattr(module, "MAX_TUNING_ROWS", 30)
    x = np.random.default_rng(0).normal(size=(80, 3))[np.arange(100) % 80]
    pd.DataFrame(x, columns=list("abc")).assign(y=x[:, 0] * x[:, 1]).to_csv(tmp_path / "t.csv", index=False)
    rows, _ = read_rows(TableSettings(str(tmp_path / "t.csv"), "y", "regression"))
    chosen, inputs = tuning_rows_and_inputs(rows)
    assert len(chosen) == rows.training[chosen].sum() == 30
    files = [tmp_path / f"{index}.npz" for index in range(9)]
    for path, encoding in zip(files, encodings(3), strict=True):
        save_gram(path, spin_kernel(SYSTEM, 2.56)(encoding.angles(inputs)))
    family = SpinFamily("spin", (KernelId(Source.SIMULATED, 3, 2.56),), 90, system=SYSTEM)
    save_search(tmp_path / "search.npz", search(family, rows, TUNING, files))
    stored, direct = load_search(tmp_path / "search.npz").tuning, search(family, rows, TUNING).tuning
    np.testing.assert_allclose(stored.losses, direct.losses, rtol=1e-4)
    assert stored.best == direct.refined


def test_a_measured_kernel_learns_only_from_the_orders_that_it_determines(tmp_path):
    x = np.random.default_rng(0).uniform(0, np.pi, 120)
    pd.DataFrame({"x": x, "y": np.sin(6 * x)}).to_csv(tmp_path / "t.csv", index=False)
    rows, _ = read_rows(TableSettings(str(tmp_path / "t.csv"), "y", "regression", phases="radians"))
    intensities, losses = np.array([1e-5] * 4 + [0.1, 0.8, 0.1] + [1e-5] * 4), []
    family = SpinFamily("measured", (KernelId(Source.MEASURED, 1, 1),), 90, (tmp_path / "kernel.npz",))
    for error in (1e-7, 1e-3):
        record = {"cycles": 1, "intensity_error": error, "intensity_errors": [error] * 6}
        save_kernel(family.paths[0], FourierKernel(intensities, Source.MEASURED, record))
        losses.append(search(family, rows, TUNING).tuning.losses.min() / rows.targets.var())
    assert losses[0] < 0.01 and losses[1] > 0.85
