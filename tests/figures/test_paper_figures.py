"""The figures, on a campaign in progress: one N missing, one incomplete and one outside the plan."""

import numpy as np
import pandas as pd
import pytest
from made_up_kernels import entry_of, incomplete_entry, made_up_entry
from matplotlib.text import Text
from scipy.spatial.distance import cdist
from scratch_project import small_config

from spinkernel.config.validation import checked_config
from spinkernel.figures.classification import plot_decision_maps, plot_penalty_sweep
from spinkernel.figures.kernels import adamantane, plot_experimental_kernels, plot_slices
from spinkernel.figures.regression import plot_curves, plot_errors
from spinkernel.kernels.series import FourierKernel
from spinkernel.paper import datasets
from spinkernel.paper.classification import fit_all_svms
from spinkernel.paper.datasets import draw_all, first_draws
from spinkernel.paper.grams import assemble_grams
from spinkernel.paper.regression import fit_all_ridges

CONFIG = checked_config(small_config())


def campaign(source, components, with_data, sample):
    times = (2, 9) if with_data else ()
    acquired = [made_up_entry(source, time, components, 2 + time / 3, sample) for time in times]
    entries = [
        entry_of(source, 1, None, sample, components),
        incomplete_entry(source, 3, sample, components),
        *acquired,
    ]
    return [*sorted(entries, key=lambda entry: entry.time), made_up_entry("simulated", 0.5, components)]


def figures(source, with_data, sample=""):
    entries = campaign(source, 1, with_data, sample)
    draws = draw_all("regression", CONFIG.datasets)
    fits = fit_all_ridges(assemble_grams(entries, draws), draws, CONFIG.ridge)
    scores = pd.DataFrame(fits.table)
    yield "fig1", plot_experimental_kernels(entries[:-1])
    yield "fig2", plot_curves("sin", entries, first_draws(draws)["sin"].training, fits.predictions)
    yield "fig3", plot_errors(entries, scores[scores.floor == CONFIG.ridge.floor])
    entries = campaign(source, 2, with_data, sample)
    draws = draw_all("classification", CONFIG.datasets)
    fits = fit_all_svms(assemble_grams(entries, draws), draws, CONFIG.svm)
    scores = pd.DataFrame(fits.table)
    shown = scores[scores.penalty > 1]
    yield "fig4", plot_decision_maps(entries, first_draws(draws), fits.predictions, shown)
    yield "sweep", plot_penalty_sweep(entries, scores)


def saved(figure, folder, name):
    """The words in the figure, and the numbers beside it."""
    figure.save([str(folder / f"{name}.csv")])
    return " ".join(text.get_text() for text in figure.figure.findobj(Text)), pd.read_csv(
        folder / f"{name}.csv"
    )


@pytest.fixture(scope="module")
def virtual(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    return {name: saved(figure, folder, name) for name, figure in figures("virtual", with_data=True)}


def test_every_figure_marks_virtual_and_missing_data(virtual):
    for name, (words, numbers) in virtual.items():
        assert "virtual" in words and "not acquired" in words and "incomplete" in words, name
        assert set(numbers.status.dropna()) == {"not acquired", "incomplete: 20 of 70 rows"}, name
        assert set(numbers[numbers.kernel.str.startswith("N")].source) == {"virtual"}, name
        assert "N = 9, virtual" in set(numbers.kernel), name


@pytest.mark.slow
def test_a_campaign_without_a_complete_kernel_still_gets_its_figures(tmp_path):
    for name, figure in figures("measured", with_data=False):
        words, numbers = saved(figure, tmp_path, name)
        figure.save([str(tmp_path / f"{name}.png")])
        assert "not acquired" in words and "virtual" not in words, name
        assert numbers[numbers.source == "measured"].status.notna().all(), name


@pytest.mark.slow
def test_every_figure_names_its_sample(tmp_path):
    slices = plot_slices(made_up_entry("measured", 1, 2, sample="$gly$"))
    for name, figure in [*figures("measured", True, "$gly$"), ("slices", slices)]:
        words, numbers = saved(figure, tmp_path, name)
        assert "$gly$" in words, name
        assert set(numbers[numbers.source == "measured"]["sample"]) == {"$gly$"}, name


@pytest.mark.slow
def test_a_third_task_of_each_kind_is_one_function_and_stays_on_the_page(tmp_path, monkeypatch):
    def stripes(count, settings, state):
        points = state.uniform(size=(count, 2))
        return points, (points[:, 0] > 0.5).astype(int)

    monkeypatch.setitem(datasets.REGRESSION_TASKS, "parabola", np.square)
    monkeypatch.setitem(datasets.CLASSIFICATION_TASKS, "stripes", stripes)
    drawn = dict(figures("virtual", with_data=True))
    for name, task in {"fig3": "parabola", "fig4": "stripes", "sweep": "stripes"}.items():
        page = drawn[name].figure
        assert task in set(saved(drawn[name], tmp_path, name)[1].task)
        assert sum(task in axes.get_title("left") for axes in page.axes) >= 2
        boxes = [axes.get_position() for axes in page.axes]
        assert all(box.min.min() > 0 and box.max.max() < 1 for box in boxes), name
        assert all(box.count_overlaps(boxes) == 1 for box in boxes), name


def test_a_kernel_without_reference_rows_leaves_the_others_scaled(tmp_path):
    heights = {1: 0.9, 2: None, 3: 0.6}
    figure = plot_experimental_kernels(
        [made_up_entry("measured", time, echo_height=each) for time, each in heights.items()]
    )
    drawn = [(line.get_ydata().max(), line.get_linestyle()) for line in figure.figure.axes[2].lines]
    assert drawn == [(pytest.approx(0.9), "-"), (pytest.approx(1), "--"), (pytest.approx(0.6), "-")]
    words, numbers = saved(figure, tmp_path, "fig1")
    assert "reference rows" in words
    assert numbers.groupby("kernel").signal.max().dropna().to_dict() == pytest.approx(
        {"N = 1": 0.9, "N = 3": 0.6}
    )


@pytest.mark.filterwarnings("error")
def test_a_pdf_embeds_a_cyrillic_name_without_type_3_fonts(tmp_path):
    figure = plot_slices(entry_of("measured", 1, sample="глицин"))
    figure.save([str(tmp_path / f"slices.{suffix}") for suffix in ("pdf", "png", "csv")])
    assert b"/Type3" not in (tmp_path / "slices.pdf").read_bytes()


def test_the_plotted_prediction_follows_the_function(virtual):
    curve = virtual["fig2"][1].query("series == 'prediction' and kernel == 'N = 9, virtual'")
    assert np.abs(curve.y - np.sin(2 * np.pi * curve.x_deg / 50)).median() < 0.1


def test_the_plotted_map_has_the_sign_of_the_points_on_it(virtual):
    moons = virtual["fig4"][1].query("task == 'moons' and source == 'simulated'")
    points, grid = moons[moons.series == "class"], moons[moons.series != "class"]
    nearest = cdist(points[["x1_deg", "x2_deg"]], grid[["x1_deg", "x2_deg"]]).argmin(axis=1)
    assert np.array_equal(np.sign(grid.value.iloc[nearest]), points.value)


def test_slices_use_the_papers_coordinates(tmp_path):
    factors = np.random.default_rng(0).normal(size=(5, 5, 5))
    kernel = FourierKernel(np.einsum("qmi,qni->mnq", factors, factors))
    numbers = saved(plot_slices(entry_of("simulated", 0.1, kernel)), tmp_path, "slices")[1]
    assert numbers.P3_deg.nunique() == 17
    for row in numbers.sample(10, random_state=0).itertuples():
        x, other = np.radians([[row.P1_deg, row.P2_deg], [row.P3_deg, 0]]) + 0.3
        assert row.k == pytest.approx(kernel([x], [other]).item(), abs=1e-7)


@pytest.mark.parametrize(
    ("entry", "note"),
    [
        (None, "not configured"),
        (entry_of("measured", 2), "not acquired"),
        (incomplete_entry("virtual", 2), "20 of 70"),
    ],
)
def test_slices_without_a_kernel_say_why(tmp_path, entry, note):
    assert note in saved(plot_slices(entry), tmp_path, "slices")[0]


def test_the_molecule_is_adamantane():
    carbons, hydrogens = adamantane()
    to_carbon = np.isclose(cdist(carbons, carbons), 1.54).sum(axis=1)
    to_hydrogen = np.isclose(cdist(carbons, hydrogens), 1.09).sum(axis=1)
    assert sorted(zip(to_carbon, to_hydrogen, strict=True)) == [(2, 2)] * 6 + [(3, 1)] * 4
