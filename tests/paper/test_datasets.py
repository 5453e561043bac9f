from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinkernel.config.whole import Config
from spinkernel.paper.datasets import draw_all, draw_dataset, load_draws, save_draws

SETTINGS = Config().datasets


@pytest.mark.parametrize(("task", "function"), [("sin", np.sin), ("sinc", lambda u: np.sin(u) / u)])
def test_regression_follows_the_paper(task, function):
    dataset = draw_dataset(task, SETTINGS, 3)
    assert (len(dataset.training.y), len(dataset.evaluation.y)) == (40, 64)
    assert np.array_equal(dataset.evaluation.x[:40], dataset.training.x)
    assert not np.isin(dataset.held_out.x, dataset.evaluation.x).any()
    for points in (dataset.evaluation, dataset.held_out):
        degrees = np.degrees(points.x[:, 0])
        assert 40 < np.abs(degrees).max() <= 45
        assert points.y == pytest.approx(function(2 * np.pi * degrees / 50))


@given(st.sampled_from(["circles", "moons"]), st.integers(0, 10**9))
def test_classes_are_balanced_and_the_training_points_fill_the_range(task, seed):
    dataset = draw_dataset(task, SETTINGS, seed)
    assert sorted(dataset.training.y) == [-1] * 50 + [1] * 50
    assert np.degrees(dataset.training.x.min(axis=0)) == pytest.approx([-45, -45])
    assert np.degrees(dataset.training.x.max(axis=0)) == pytest.approx([45, 45])
    assert not np.isin(dataset.held_out.x, dataset.training.x).any()


def test_draws_differ_and_survive_their_file(tmp_path):
    save_draws(tmp_path / "draws.npz", draw_all("classification", replace(SETTINGS, seed=7, draws=2)))
    moons = load_draws(tmp_path / "draws.npz")["moons"]
    assert list(moons) == [7, 8]
    assert not np.array_equal(moons[7].training.x, moons[8].training.x)
    again = draw_dataset("moons", SETTINGS, 8)
    assert np.array_equal(moons[8].held_out.x, again.held_out.x)
    assert np.array_equal(moons[8].held_out.y, again.held_out.y)
