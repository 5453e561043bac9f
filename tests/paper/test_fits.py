from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_kernels import entry_of, incomplete_entry, made_up_entry
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import hinge_loss, mean_squared_error
from sklearn.svm import SVC

from spinkernel.config.whole import Config
from spinkernel.paper.classification import fit_svm
from spinkernel.paper.datasets import Points, draw_all, draw_dataset
from spinkernel.paper.grams import (
    NOISE_FREE,
    PAIR_NOISE,
    REPAIRED,
    UNREPAIRED,
    assemble_grams,
    gram_matrix,
    load_grams,
    save_grams,
)
from spinkernel.paper.regression import fit_all_ridges, fit_ridge

CONFIG = Config()
RIDGE = replace(CONFIG.ridge, floor=1e-4, steps_per_decade=1, other_floors=())


def case(task, processing=NOISE_FREE, seed=0, sharpness=3.0):
    source = "simulated" if processing == NOISE_FREE else "measured"
    entry = made_up_entry(source, 2, 1 if task.startswith("sin") else 2, sharpness)
    dataset = draw_dataset(task, CONFIG.datasets, seed)
    return SimpleNamespace(entry=entry, dataset=dataset, gram=gram_matrix(entry, processing, dataset, seed))


@pytest.mark.filterwarnings("ignore:Singular matrix")
@settings(max_examples=20)
@given(st.sampled_from([NOISE_FREE, PAIR_NOISE]), st.integers(0, 1000), st.floats(1, 8))
def test_ridge_agrees_with_scikit_learn_at_the_best_lambda(processing, seed, sharpness):
    chosen = case("sin", processing, seed, sharpness)
    gram, dataset = chosen.gram, chosen.dataset
    models = [KernelRidge(10.0**power, kernel="precomputed") for power in range(-4, 1)]
    errors = [
        mean_squared_error(dataset.evaluation.y, model.fit(gram[:40], dataset.training.y).predict(gram[:64]))
        for model in models
    ]
    best = models[np.argmin(errors)]
    [fit] = fit_ridge(gram, dataset, RIDGE)
    assert (fit.alpha, fit.error) == pytest.approx((best.alpha, min(errors)))
    assert fit.held_out_error == pytest.approx(
        mean_squared_error(dataset.held_out.y, best.predict(gram[64:]))
    )


def test_held_out_points_choose_nothing():
    chosen = case("sinc", PAIR_NOISE)
    spoilt = replace(chosen.dataset, held_out=Points(chosen.dataset.held_out.x, -chosen.dataset.held_out.y))
    [fit], [spoilt_fit] = (fit_ridge(chosen.gram, data, RIDGE) for data in (chosen.dataset, spoilt))
    assert np.array_equal(fit.weights, spoilt_fit.weights)
    assert spoilt_fit.held_out_error > 10 * fit.held_out_error


def test_each_minimum_bounds_lambda_and_the_main_one_comes_first():
    chosen = case("sin")
    fits = list(fit_ridge(chosen.gram, chosen.dataset, replace(RIDGE, other_floors=(1e-2, 1e-4, 1e-8))))
    assert [fit.min_alpha for fit in fits] == [1e-4, 1e-2, 1e-8]
    assert all(fit.alpha >= fit.min_alpha for fit in fits)
    assert fits[1].error > fits[0].error > fits[2].error


@pytest.mark.parametrize("task", ["circles", "moons"])
def test_svm_agrees_with_a_plain_use_of_the_kernel(task):
    chosen = case(task)
    training, held_out = chosen.dataset.training, chosen.dataset.held_out
    hard, soft = fit_svm(chosen.gram, chosen.dataset, [1e6, 1.0], 10**6)
    model = SVC(kernel=chosen.entry.kernel, C=1).fit(training.x, training.y)
    assert soft.hinge_loss == pytest.approx(hinge_loss(training.y, model.decision_function(training.x)), 1e-2)
    assert soft.held_out_accuracy == model.score(held_out.x, held_out.y)
    assert hard.hinge_loss < 1e-3 < soft.hinge_loss
    assert not hard.capped


def test_a_fit_that_runs_out_of_iterations_is_flagged():
    chosen = case("moons")
    assert next(fit_svm(chosen.gram, chosen.dataset, [1e6], 5)).capped


def test_per_pair_noise_is_symmetric_repeatable_and_of_the_measured_size():
    noise = case("sin", PAIR_NOISE).gram - case("sin", REPAIRED).gram
    assert noise[:40] == pytest.approx(noise[:40].T)
    assert [noise[:40].std(), noise[40:].std()] == pytest.approx([0.01, 0.01], rel=0.1)
    assert np.array_equal(case("sin", PAIR_NOISE).gram, case("sin", PAIR_NOISE).gram)


def test_the_unrepaired_gram_matrix_keeps_its_negative_eigenvalues():
    repaired, unrepaired = (case("moons", way).gram[:100] for way in (REPAIRED, UNREPAIRED))
    assert np.linalg.eigvalsh(repaired)[0] > -1e-10
    assert np.linalg.eigvalsh(unrepaired)[0] < -1e-3


def test_nothing_is_learnt_from_missing_or_incomplete_kernels():
    entries = [entry_of("measured", 1), incomplete_entry("measured", 2), made_up_entry("measured", 9)]
    draws = {"sin": {0: case("sin").dataset}}
    assert [each.label.name for each in assemble_grams(entries, draws)] == [
        "sin_N9_repaired_seed0",
        "sin_N9_per-pair-noise_seed0",
    ]


@pytest.mark.parametrize(
    ("kind", "components", "arrays", "maps"),
    [
        ("regression", 1, 6, []),
        ("classification", 2, 10, ["circles_N3_repaired_seed4", "moons_N3_repaired_seed4"]),
    ],
)
def test_gram_matrices_of_every_draw_survive_their_file(tmp_path, kind, components, arrays, maps):
    draws = draw_all(kind, replace(CONFIG.datasets, seed=4, draws=2))
    grams = list(assemble_grams([made_up_entry("measured", 3, components)], draws))
    save_grams(tmp_path / "grams.npz", "measured", grams)
    loaded = list(load_grams(tmp_path / "grams.npz"))
    assert [each.label for each in loaded] == [each.label for each in grams] and len(loaded) == 8
    assert all(np.array_equal(one.matrix, other.matrix) for one, other in zip(loaded, grams, strict=True))
    assert [each.label.name for each in loaded if each.map_matrix is not None] == maps
    with np.load(tmp_path / "grams.npz") as archive:
        assert len(set(archive.files) - {"description"}) == arrays
        assert all(each.label.name in archive for each in grams if each.label.seed == 4)


def test_the_curves_of_fig_2_have_the_errors_that_the_verdict_judges():
    draws = draw_all("regression", replace(CONFIG.datasets, draws=2))
    fits = fit_all_ridges(assemble_grams([made_up_entry("measured", 1)], draws), draws, RIDGE)
    [(error, held_out_error)] = [row[-2:] for row in fits.rows if row[1:5] == ("sin", 1, PAIR_NOISE, 0)]
    plotted = np.sum((fits.predictions["sin_N1"] - fits.predictions["sin_true"]) ** 2)
    assert plotted == pytest.approx(64 * error + 200 * held_out_error)


def test_a_kernel_whose_repair_was_turned_off_is_never_called_repaired():
    kernel = made_up_entry("measured", 1, components=2).kernel
    entry = entry_of("measured", 1, replace(kernel, coefficients=kernel.unrepaired))
    assert [
        each.label.processing for each in assemble_grams([entry], {"moons": {0: case("moons").dataset}})
    ] == [UNREPAIRED]


def test_a_model_does_not_rest_on_orders_far_below_the_measurements_error():
    spectrum = np.array([1e-5] * 5 + [0.25, 0.5, 0.25] + [1e-5] * 5)
    entry = made_up_entry("measured", 1)
    dataset, ridge = draw_dataset("sin", CONFIG.datasets, 0), replace(RIDGE, floor=1e-10)
    kernel = replace(entry.kernel, coefficients=spectrum)
    [whole_series] = fit_ridge(kernel(dataset.all_points.x, dataset.training.x), dataset, ridge)
    [ours] = fit_ridge(gram_matrix(replace(entry, stored=kernel), REPAIRED, dataset, 0), dataset, ridge)
    assert whole_series.error < 1e-4 and ours.error > 0.1


def test_the_noise_on_a_pair_includes_the_scatter_of_the_rows():
    assert made_up_entry("published", 1, noise=0.003, scatter=0.004).pair_noise == pytest.approx(0.005)
