from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics.pairwise import rbf_kernel

from spinkernel import SpinKernel, random_couplings
from spinkernel.config.own_data import TuningSettings
from spinkernel.config.paper import DatasetSettings, SvmSettings
from spinkernel.config.simulation import CouplingSettings
from spinkernel.config.studies import (
    ClusterSettings,
    PulseTrain,
    RealDataSettings,
    ResponseSettings,
    SwapTestSettings,
    SyntheticDataSettings,
)
from spinkernel.kernels.series import FourierKernel
from spinkernel.learning.encoding import LONG_TAU, encodings
from spinkernel.learning.learners import tune
from spinkernel.open_questions.comparison import (
    GAUSSIAN,
    LINEAR,
    classifier_for,
    dataset_scores,
    gaussian_family,
    phase_family,
    score_splits,
    tune_classifier,
    turn_family,
)
from spinkernel.open_questions.problems import real_problems, synthetic_problems
from spinkernel.open_questions.pulse_response import (
    SYMMETRIC_FEATURES,
    conclude,
    learning_curve,
    response_scores,
)
from spinkernel.open_questions.responses import quantum_response, save_cluster_response, save_lattice_response
from spinkernel.open_questions.results import contrast
from spinkernel.open_questions.shortcuts import largest_deviation, matched_kernel
from spinkernel.open_questions.tau_sweep import sweep_scores
from spinkernel.simulation.spin_system import SpinSystem
from spinkernel.virtual.lattice_model import LatticeModel

DATASETS = DatasetSettings(draws=2)
TUNING = TuningSettings(ridge_lambdas=(1e-4, 0.01, 1), svm_penalties=(1, 100), folds=3)


def drawn(name, **settings):
    return list(synthetic_problems(SyntheticDataSettings((name,), **settings), DATASETS))


def test_only_training_targets_get_noise():
    clean, noisy = (drawn("sin", label_noise=noise)[0] for noise in (0, 0.1))
    noise, (split,) = noisy.targets["sin"] - clean.targets["sin"], clean.splits
    assert not noise[split.test].any()
    assert noise[split.training].std() / clean.targets["sin"].std() == pytest.approx(0.1, rel=0.3)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["friedman1", "friedman3", "hastie"])
def test_the_added_datasets_are_nonlinear(name):
    problems = synthetic_problems(SyntheticDataSettings((name,)), DatasetSettings(draws=5))
    found = pd.DataFrame(dataset_scores(problems, "classical", SpinSystem(2, CouplingSettings()), TUNING))
    assert contrast(found[found.minimum_shift == 0], GAUSSIAN, LINEAR).lead == 1


@pytest.mark.parametrize("name", ["iris", "diabetes"])
def test_test_targets_decide_no_setting(name):
    (problem,) = real_problems(RealDataSettings((name,), splits=1))
    targets, grams = problem.targets[name].copy(), gaussian_family(problem.features, 3)
    targets[problem.splits[0].test] = 0
    honest, spoilt = (
        next(score_splits(each, "", grams, TUNING))
        for each in (problem, replace(problem, targets={name: targets}))
    )
    assert {key for key in honest if honest[key] != spoilt[key]} == {"score"}


def test_without_noise_the_minimum_lambda_decides_the_error():
    problem = drawn("sin", label_noise=0)[0]
    grams = gaussian_family(problem.features, 9)
    main, lower, higher = score_splits(problem, "", grams, TuningSettings(), vary_minimum=True)
    assert [each["regularisation"] for each in (lower, main, higher)] == pytest.approx([1e-9, 1e-6, 1e-3])
    assert 3 * lower["score"] < main["score"] < higher["score"] / 3
    assert main == next(score_splits(problem, "", grams, TuningSettings()))


@pytest.mark.parametrize("name", list(SYMMETRIC_FEATURES)[1:])
def test_the_symmetric_features_ignore_a_common_turn_and_no_other(name):
    features, phasors = SYMMETRIC_FEATURES[name], np.exp(2j * np.random.default_rng(0).uniform(0, 3, (5, 4)))
    np.testing.assert_allclose(features(phasors * 1j), features(phasors))
    assert not np.allclose(features(phasors * [1j, 1, 1, 1]), features(phasors))


def test_a_learning_curve_grows_its_training_rows_beside_one_test():
    settings = ResponseSettings(training_rows=(20, 10), test_rows=15, splits=2)
    small, large, other, _ = learning_curve(np.zeros((35, 2)), {}, settings).splits
    assert set(small.training) < set(large.training) == set(range(35)) - set(small.test)
    assert set(small.test) == set(large.test) != set(other.test)


@pytest.mark.slow
def test_the_spin_kernel_and_the_tops_both_halve_the_best_gaussians_error_at_one_cycle(tmp_path):
    """On other phases, states and couplings than the default study's."""
    settings = ResponseSettings(training_rows=(60,), test_rows=60, splits=3, taus=(0.4, 0.8, 1.6))
    path = str(tmp_path / "response.npz")
    save_lattice_response(
        path, LatticeModel(60, 3, 200, 30, seed=7), PulseTrain(cycles=1, blocks=5), rows=120
    )
    spins = SpinSystem(6, CouplingSettings(seed=7), state="thermal")
    found = [
        row
        for models in ("spin", "tops", "classical")
        for row in response_scores([path], models, spins, settings, TuningSettings())
    ]
    (row,) = conclude(pd.DataFrame(found)).table.itertuples()
    assert max(row.spin, row.tops) < 0.5 * row.best_gaussian


@pytest.mark.parametrize("spins", [4, 5])
def test_the_quantum_response_is_an_echo_of_the_thermal_kernel(spins):
    """Blocks at phases 90° further on, in reverse order, run backwards in time."""
    couplings, phases = random_couplings(spins, 3), np.random.default_rng(0).uniform(0, np.pi, (5, 4))
    echoes = SpinKernel(couplings, 0.9, state="thermal")(phases[:, :2], phases[:, :1:-1] + np.pi / 2)
    assert np.ptp(echoes.diagonal()) > 0.1
    np.testing.assert_allclose(quantum_response(couplings, 0.9, phases), echoes.diagonal(), atol=1e-9)


def test_the_cluster_and_the_lattice_begin_to_lose_their_magnetisation_alike(tmp_path):
    model, train = LatticeModel(8, 3, 200, 30, seed=0), PulseTrain(cycles=1, blocks=2)
    save_lattice_response(tmp_path / "lattice.npz", model, train, rows=20)
    save_cluster_response(tmp_path / "cluster.npz", model, ClusterSettings(spins=5, noise=0), train, rows=20)
    lattice, cluster = (1 - np.load(tmp_path / f"{name}.npz")["kept"] for name in ("lattice", "cluster"))
    np.testing.assert_allclose(cluster, lattice, atol=0.1 * lattice.max())


@pytest.mark.parametrize("seed", range(6))
def test_the_best_first_search_chooses_what_the_full_grid_does(seed):
    """On so few rows, many cells tie."""
    features, labels = make_blobs(30, centers=2 + seed % 2, cluster_std=3, random_state=seed)
    grams = {gamma: kernel(features, features) for gamma, kernel in gaussian_family(features, 4).items()}
    learner = classifier_for(labels, replace(TUNING, svm_penalties=(0.1, 3, 100)))
    quick, full = tune_classifier(learner, grams), tune(learner, grams.items())
    assert quick.best == full.best
    assert quick.losses.min() == pytest.approx(full.losses.min())


def test_targets_that_share_a_problem_score_as_they_do_alone():
    (sin, _), (sinc, _) = drawn("sin"), drawn("sinc")
    family, both = gaussian_family(sin.features, 5), replace(sin, targets=sin.targets | sinc.targets)
    together = pd.DataFrame(score_splits(both, "", family, TUNING))
    alone = pd.DataFrame(row for each in (sin, sinc) for row in score_splits(each, "", family, TUNING))
    pd.testing.assert_frame_equal(together, alone)


def test_the_encodings_give_the_librarys_kernels():
    system, features = SpinSystem(4, CouplingSettings()), np.random.default_rng(0).uniform(-0.5, 0.5, (6, 3))
    papers = SpinKernel(random_couplings(4), 0.64)(features * np.pi / 2)
    np.testing.assert_allclose(phase_family(system)[0.64](features[:2], features), papers[:2], atol=1e-10)
    widest = encodings(3)[-1]
    ours = SpinKernel(random_couplings(4), LONG_TAU)(widest.angles(features))
    np.testing.assert_allclose(
        turn_family(system, 3)[widest.total_span_deg](features, features), ours, atol=1e-10
    )


@pytest.mark.parametrize("tau", [0, 0.1, 0.4])
def test_the_matched_kernel_has_the_pure_ones_area(tau):
    pure, x = SpinKernel(random_couplings(8), tau), np.linspace(0, np.pi, 64, endpoint=False)[:, None]
    matched = matched_kernel(pure.series(1), SpinSystem(8, CouplingSettings(), state="thermal"))
    thermal = SpinKernel(random_couplings(8), matched.settings["tau"], state="thermal")
    assert 1 - thermal(x).mean() == pytest.approx(1 - pure(x).mean(), rel=0.01, abs=1e-12)


def test_the_swap_test_catches_a_kernel_that_is_blind_to_swaps():
    def blind(x, y):
        return rbf_kernel(np.sort(x), np.sort(y), gamma=30)

    settings = SwapTestSettings(tau=1, noise=0.01), DATASETS, TUNING, SvmSettings(max_iterations=5000)
    found = pd.DataFrame(sweep_scores(blind, 1, *settings))
    accuracy = found[found.noise == 0].groupby(["task", "kernel"]).tuned_accuracy.mean()
    assert found.swapped_distance.max() == pytest.approx(0)
    assert accuracy.moons.signed > 0.95 > 0.85 > accuracy.moons.unsigned
    assert min(accuracy.circles.signed, accuracy.circles.unsigned) > 0.95


def test_the_deviation_is_taken_over_the_whole_period():
    # cos²(x − x′) falls to 0 at 90°.
    assert largest_deviation(FourierKernel(np.array([0.25, 0.5, 0.25])), FourierKernel(np.ones(1))) == 1
