from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from spinkernel.config.own_data import TuningSettings
from spinkernel.config.paper import DatasetSettings, SvmSettings
from spinkernel.config.studies import SwapTestSettings
from spinkernel.kernels.series import FourierKernel
from spinkernel.learning.baselines import gaussian_widths
from spinkernel.open_questions.gaussian_trials import paper_task_trials
from spinkernel.open_questions.sweep_trials import sweep_trials
from spinkernel.open_questions.variant_trials import largest_deviation
from spinkernel.paper.datasets import draw_dataset

DATASETS = DatasetSettings(draws=2)
TUNING = TuningSettings(ridge_lambdas=(1e-4, 0.01, 1), svm_penalties=(1, 100), folds=3)


@pytest.mark.parametrize("task", ["sinc", "moons"])
def test_a_gaussian_in_the_spin_kernels_place_ties_with_the_gaussian(task):
    spread = draw_dataset(task, DATASETS, 0).training.x.var(axis=0).sum()
    kernels = {width: partial(rbf_kernel, gamma=width / spread) for width in gaussian_widths(3)}
    trial = next(paper_task_trials(task, kernels, DATASETS, TUNING))
    for part in ("score", "setting", "strength"):
        assert trial[f"spin_{part}"] == pytest.approx(trial[f"gaussian_{part}"])


def test_the_swap_test_catches_a_kernel_that_is_blind_to_swaps():
    def blind(x, y):
        return rbf_kernel(np.sort(x), np.sort(y), gamma=30)

    settings = SwapTestSettings(tau=1, noise=0.01), DATASETS, TUNING, SvmSettings(max_iterations=5000)
    trials = pd.DataFrame(sweep_trials(blind, 1, *settings))
    accuracy = trials[trials.noise == 0].groupby(["task", "kernel"]).tuned_accuracy.mean()
    assert trials.swapped_distance.max() == pytest.approx(0)
    assert accuracy.moons.sighted > 0.95 > 0.85 > accuracy.moons.blind
    assert min(accuracy.circles.sighted, accuracy.circles.blind) > 0.95


def test_the_deviation_is_taken_over_the_whole_period():
    # cos²(x − x′) falls to 0 at 90°.
    assert largest_deviation(FourierKernel(np.array([0.25, 0.5, 0.25])), FourierKernel(np.ones(1))) == 1
