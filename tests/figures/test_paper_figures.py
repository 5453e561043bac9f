"""The figures, on a campaign in progress: one N missing, one incomplete and one outside the plan."""

import numpy as np
import pandas as pd
import pytest
from made_up_kernels import incomplete_slot, made_up_slot, slot_of
from matplotlib.text import Text
from scipy.spatial.distance import cdist
from scratch_project import small_config

from spinkernel.config.validation import checked_config
from spinkernel.figures.classification import plot_maps, plot_sweep
from spinkernel.figures.kernels import adamantane, plot_overview, plot_slices
from spinkernel.figures.regression import plot_errors, plot_fits
from spinkernel.kernels.series import FourierKernel
from spinkernel.paper.classification import learn_classes
from spinkernel.paper.datasets import first_training
from spinkernel.paper.regression import learn_functions

CONFIG = checked_config(small_config())


def campaign(source, components, with_data, sample):
    times = (2, 9) if with_data else ()
    acquired = [made_up_slot(source, time, components, 2 + time / 3, sample) for time in times]
    slots = [slot_of(source, 1, sample=sample), incomplete_slot(source, 3, sample), *acquired]
    return [*sorted(slots, key=lambda slot: slot.time), made_up_slot("simulated", 0.5, components)]


def plates(source, with_data, sample=""):
    slots = campaign(source, 1, with_data, sample)
    fits = learn_functions(slots, CONFIG.datasets, CONFIG.ridge)
    scores = pd.DataFrame(fits.scores, columns=fits.columns)
    yield "fig1", plot_overview(slots[:-1])
    yield "fig2", plot_fits("sin", slots, first_training(fits.draws)["sin"], fits.predictions)
    yield "fig3", plot_errors(slots, scores[scores.floor == CONFIG.ridge.floor])
    slots = campaign(source, 2, with_data, sample)
    fits = learn_classes(slots, CONFIG.datasets, CONFIG.svm)
    scores = pd.DataFrame(fits.scores, columns=fits.columns)
    shown = scores[(scores.penalty > 1) & (scores.seed == 0)]
    yield "fig4", plot_maps(slots, first_training(fits.draws), fits.predictions, shown)
    yield "sweep", plot_sweep(slots, scores)


def saved(plate, folder, name):
    """The words in the figure, and the numbers beside it."""
    plate.save([str(folder / f"{name}.png"), str(folder / f"{name}.csv")])
    return " ".join(text.get_text() for text in plate.figure.findobj(Text)), pd.read_csv(
        folder / f"{name}.csv"
    )


@pytest.fixture(scope="module")
def virtual(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    return {name: saved(plate, folder, name) for name, plate in plates("virtual", with_data=True)}


def test_every_figure_marks_virtual_and_lacking_data(virtual):
    for name, (words, numbers) in virtual.items():
        assert "virtual" in words and "not acquired" in words and "incomplete" in words, name
        assert set(numbers.status.dropna()) == {"not acquired", "incomplete: 20 of 70 rows"}, name
        assert set(numbers[numbers.kernel.str.startswith("N")].source) == {"virtual"}, name
        assert "N = 9, virtual" in set(numbers.kernel), name


def test_a_campaign_without_a_complete_kernel_still_gets_its_figures(tmp_path):
    for name, plate in plates("measured", with_data=False):
        words, numbers = saved(plate, tmp_path, name)
        assert "not acquired" in words and "virtual" not in words, name
        assert numbers[numbers.source == "measured"].status.notna().all(), name


def test_every_figure_names_its_sample(tmp_path):
    slices = plot_slices(made_up_slot("measured", 1, 2, sample="$gly$"))
    for name, plate in [*plates("measured", True, "$gly$"), ("slices", slices)]:
        words, numbers = saved(plate, tmp_path, name)
        assert "$gly$" in words, name
        assert set(numbers[numbers.source == "measured"]["sample"]) == {"$gly$"}, name


def test_a_kernel_without_reference_rows_leaves_the_others_scaled(tmp_path):
    heights = {1: 0.9, 2: None, 3: 0.6}
    plate = plot_overview(
        [made_up_slot("measured", time, echo_height=each) for time, each in heights.items()]
    )
    drawn = [(line.get_ydata().max(), line.get_linestyle()) for line in plate.figure.axes[2].lines]
    assert drawn == [(pytest.approx(0.9), "-"), (pytest.approx(1), "--"), (pytest.approx(0.6), "-")]
    words, numbers = saved(plate, tmp_path, "fig1")
    assert "reference rows" in words
    assert numbers.groupby("kernel").signal.max().dropna().to_dict() == pytest.approx(
        {"N = 1": 0.9, "N = 3": 0.6}
    )


@pytest.mark.filterwarnings("error")
def test_a_character_that_the_lean_font_lacks_is_drawn_all_the_same(tmp_path):
    plate = plot_slices(slot_of("measured", 1, sample="глицин"))
    plate.save([str(tmp_path / f"slices.{suffix}") for suffix in ("pdf", "png", "csv")])
    assert b"/Type3" not in (tmp_path / "slices.pdf").read_bytes()


def test_the_plotted_prediction_follows_the_function(virtual):
    curve = virtual["fig2"][1].query("series == 'prediction' and kernel == 'N = 9, virtual'")
    assert np.abs(curve.y - np.sin(2 * np.pi * curve.x_deg / 50)).median() < 1e-2


def test_the_plotted_map_has_the_sign_of_the_points_on_it(virtual):
    moons = virtual["fig4"][1].query("task == 'moons' and source == 'simulated'")
    points, grid = moons[moons.series == "class"], moons[moons.series != "class"]
    nearest = cdist(points[["x1_deg", "x2_deg"]], grid[["x1_deg", "x2_deg"]]).argmin(axis=1)
    assert np.array_equal(np.sign(grid.value.iloc[nearest]), points.value)


def test_slices_use_the_papers_coordinates(tmp_path):
    factors = np.random.default_rng(0).normal(size=(5, 5, 5))
    kernel = FourierKernel(np.einsum("qmi,qni->mnq", factors, factors))
    numbers = saved(plot_slices(slot_of("simulated", 0.1, kernel)), tmp_path, "slices")[1]
    assert numbers.P3_deg.nunique() == 17
    for row in numbers.sample(10, random_state=0).itertuples():
        x, other = np.radians([[row.P1_deg, row.P2_deg], [row.P3_deg, 0]]) + 0.3
        assert row.k == pytest.approx(kernel([x], [other]).item(), abs=1e-7)


@pytest.mark.parametrize(
    ("slot", "note"),
    [
        (None, "not configured"),
        (slot_of("measured", 2), "not acquired"),
        (incomplete_slot("virtual", 2), "20 of 70"),
    ],
)
def test_slices_without_a_kernel_say_why(tmp_path, slot, note):
    assert note in saved(plot_slices(slot), tmp_path, "slices")[0]


def test_the_molecule_is_adamantane():
    carbons, hydrogens = adamantane()
    to_carbon = np.isclose(cdist(carbons, carbons), 1.54).sum(axis=1)
    to_hydrogen = np.isclose(cdist(carbons, hydrogens), 1.09).sum(axis=1)
    assert sorted(zip(to_carbon, to_hydrogen, strict=True)) == [(2, 2)] * 6 + [(3, 1)] * 4
