"""Each finding must follow its trials, whichever way they fall."""

from itertools import product

import numpy as np
import pytest
from pandas import DataFrame, concat

from spinkernel.open_questions import (
    gaussian_finding,
    robustness_finding,
    shortcut_finding,
    swap_finding,
    sweep_finding,
)

SEEDS = range(20)
JITTER = np.tile([-1, 1], 10)


@pytest.mark.parametrize(
    ("task", "lead", "overlap", "better"),
    [
        ("classification", 0.01, 0, "spin"),
        ("classification", -0.01, 0, "Gaussian"),
        ("classification", 0.001, 0, "undecided"),
        ("classification", 0.01, 1 / 3, "undecided"),
        ("regression", 0.01, 0, "Gaussian"),
        ("regression", -0.01, 0, "spin"),
    ],
)
def test_the_better_kernel_is_the_one_that_the_interval_shows(task, lead, overlap, better):
    scores = {"spin_score": 0.8 + lead + 0.01 * JITTER, "gaussian_score": 0.8, "overlap": overlap}
    choices = {"spin_setting": 0.1, "spin_at_edge": False, "gaussian_at_edge": False}
    found = gaussian_finding.conclude(DataFrame({"dataset": "d", "task": task} | scores | choices))
    assert found.table.better.item() == better


def test_the_best_time_and_its_equals_are_named():
    means = {0.1: 0.8, 0.2: 0.949, 0.4: 0.95}
    trials = DataFrame(
        {"tau": tau, "seed": seed, "tuned_accuracy": mean + 0.05 * tau * JITTER[seed]}
        for (tau, mean), seed in product(means.items(), SEEDS)
    ).assign(task="moons", kernel="plain", noise=0, hard_margin_accuracy=0.5, hard_margin_capped=False)
    found = sweep_finding.conclude(trials)
    assert list(found.table.as_good_as_best) == [False, True, True]
    assert "best τ is 0.4, at the edge" in found.paragraphs[0]


@pytest.mark.parametrize(
    ("breaks", "verdict"),
    [
        (lambda noise, kernel: noise > 0, "Noise can explain it"),
        (lambda noise, kernel: kernel != "sighted", "The symmetry can explain it"),
        (lambda noise, kernel: noise > 0 and kernel != "sighted", "symmetry and noise together"),
        (lambda noise, kernel: False, "Neither"),
    ],
)
def test_the_cause_of_a_breakdown_is_the_one_whose_removal_cures_it(breaks, verdict):
    cases = product([0.1, 0.2], ["circles", "moons"], ["plain", "blind", "sighted"], [0, 0.03], SEEDS)
    trials = DataFrame(cases, columns=["tau", "task", "kernel", "noise", "seed"])
    losses = [5.0 * breaks(*case) for case in zip(trials.noise, trials.kernel, strict=True)]
    distances = {"swapped_distance": trials.tau**6, "other_distance": trials.tau**2}
    found = swap_finding.conclude(
        trials.assign(hard_margin_hinge_loss=losses, tuned_accuracy=0.9, **distances)
    )
    assert verdict in found.paragraphs[0]
    assert "6.0 for swapped pairs, and 2.0 for others" in found.paragraphs[1]


def test_a_shortcut_is_judged_by_its_deviation():
    deviations = {"exact": 0, "trotter": 0.001, "thermal": 0.4}
    trials = DataFrame(
        {"components": components, "task": task, "variant": variant, "deviation": deviation}
        for (components, task), (variant, deviation) in product(
            [(1, "sin"), (2, "moons")], deviations.items()
        )
    ).assign(tau=0.1, setting=1, width_deg=90, held_out=0.5, spins=20, step=0.001, capped=False)
    trotter, thermal = shortcut_finding.conclude(trials).paragraphs
    assert "within 0.001" in trotter
    assert "by up to 0.4" in thermal


def test_a_trend_is_counted_for_each_draw_of_the_couplings():
    cases = product([10, 12], [1, 2], ["sin", "sinc"], [0.1, 0.2, 0.3], SEEDS)
    trials = DataFrame(cases, columns=["spins", "coupling_seed", "task", "tau", "seed"])
    reversed_ = (trials.spins == 12) & (trials.coupling_seed == 2) & (trials.task == "sinc")
    errors = {"loss": 1 / trials.tau, "held_out": np.where(reversed_, trials.tau, 1 / trials.tau)}
    trials = trials.assign(components=1, setting=1e-6, width_deg=90, capped=False, **errors)
    only_in_2d = trials.head(1).assign(spins=20, components=2, task="moons", width_deg=np.nan)
    found = robustness_finding.conclude(concat([trials, only_in_2d]))
    assert "20_spins" not in found.table
    assert found.table[["10_spins", "12_spins"]].to_numpy().tolist() == [
        ["0 of 2", "0 of 2"],
        ["2 of 2", "2 of 2"],
        ["2 of 2", "1 of 2"],
    ]
