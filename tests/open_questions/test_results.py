"""Each study's result must follow its scores, whichever way they fall."""

from itertools import product

import numpy as np
import pytest
from pandas import DataFrame, concat

from spinkernel.open_questions import (
    gaussian,
    hamiltonians,
    lattice,
    pulse_response,
    robustness,
    shortcuts,
    swap_test,
    tau_sweep,
)
from spinkernel.open_questions.comparison import GAUSSIAN, LINEAR, PAPERS_ENCODING, SPIN
from spinkernel.open_questions.pulse_response import TOPS

SEEDS = range(20)
JITTER = np.tile([-1, 1], 10)


def scored(scores, **labels):
    """The scores of each model, from its score or its scores by seed."""
    shared = {"dataset": "d", "task": "regression", "overlap": 0, "minimum_shift": 0, "width_at_edge": False}
    return concat(
        DataFrame({"model": model, "seed": SEEDS, "score": score} | shared | labels)
        for model, score in scores.items()
    )


@pytest.mark.parametrize(
    ("task", "lead", "overlap", "better"),
    [
        ("classification", 0.01, 0, "spin"),
        ("classification", -0.01, 0, "Gaussian"),
        ("classification", 0.001, 0, "neither"),
        ("classification", 0.01, 1 / 3, "neither"),
        ("regression", 0.01, 0, "Gaussian"),
        ("regression", -0.01, 0, "spin"),
    ],
)
def test_the_better_kernel_is_the_one_that_the_interval_shows(task, lead, overlap, better):
    scores = {SPIN: 0.8 + lead + 0.01 * JITTER, GAUSSIAN: 0.8, LINEAR: 0.7}
    found = gaussian.conclude(scored(scores | {PAPERS_ENCODING: 0.8}, task=task, overlap=overlap))
    assert found.table.better[0] == better
    assert f"linear kernel on {'d' if task == 'classification' else 'none'}." in found.details[0]


def test_a_verdict_that_depends_on_the_minimum_lambda_is_withheld_and_named():
    floors = [
        scored(
            {SPIN: error + 0.01 * JITTER, PAPERS_ENCODING: 0.8, GAUSSIAN: 0.8, LINEAR: 1},
            minimum_shift=decades,
        )
        for decades, error in {0: 0.7, -3: 0.9, 3: 0.7}.items()
    ]
    found = gaussian.conclude(concat(floors))
    assert "estimators' encoding, neither kernel is clearly better" in found.answer
    assert "On d (the encoding of the estimators) the verdict changes" in found.caveats[0]


def test_each_hamiltonian_is_judged_against_eq_14():
    tables = scored({SPIN: 1, "a": 0.9 + 0.01 * JITTER, "b": 1 + 0.01 * JITTER, GAUSSIAN: 0.9}, source=None)
    response = [
        scored({SPIN: 1, "a": 2, "b": rows}, source="virtual", cycles=1, blocks=6, rows=rows)
        for rows in (2, 3, 4)
    ]
    found = hamiltonians.conclude(concat([tables, *response], ignore_index=True))
    assert list(found.table.verdict) == ["better", "level", "worse", "worse"]
    assert found.table.contrast.iloc[-1] == pytest.approx(3)
    assert "in 1 (by at most 10% in error), loses to it in none, and beats a Gaussian in none" in found.answer
    assert list(found.table.against_gaussian[:2]) == ["level", "worse"]
    assert "2 to 3 times" in found.caveats[0]


def test_each_encoding_gets_its_own_verdict():
    scores = {SPIN: 0.8 + 0.01 * JITTER, PAPERS_ENCODING: 1.2 + 0.01 * JITTER, GAUSSIAN: 0.8, LINEAR: 2}
    found = gaussian.conclude(scored(scores))
    assert dict(zip(found.table.encoding, found.table.better, strict=True)) == {
        "estimators": "neither",
        "paper": "Gaussian",
    }
    assert "paper's encoding, of 1 datasets the spin kernel is clearly better on none" in found.answer
    assert "a Gaussian on 1 (by at most 50% in error)" in found.answer


@pytest.mark.parametrize(
    ("tops", "answer"),
    [(0.04, "better in 1 and clearly worse in 1 of 2"), (0.01, "better in none and clearly worse in 2 of 2")],
)
def test_the_spin_kernel_is_judged_against_the_tops_and_the_best_gaussian(tops, answer):
    labels = {"system": "cluster", "source": "simulated", "blocks": 4, "rows": 30}
    trains = [
        scored({SPIN: error, TOPS: tops, GAUSSIAN: 0.4, "runs": 0.1}, cycles=cycles, **labels)
        for cycles, error in {1: 0.02, 2: 0.15}.items()
    ]
    found = pulse_response.conclude(concat(trains))
    assert set(found.table.its_features) == {"runs"}
    assert answer in found.answer
    assert "at N = 1 (D = 4), it has 0.2 times the best Gaussian's error" in found.caveats[0]
    assert f"the tops have {tops / 0.1:.2g} times. Elsewhere it has 1.5 times." in found.caveats[0]


def test_a_sweep_gives_its_cluster_size_and_its_tenth_order():
    phases_deg = np.linspace(0, 360, 33)
    tenth, fourth, third = (np.cos(order * np.radians(phases_deg)) for order in (10, 4, 3))
    sweep = {"measured": 0.8 + 0.2 * tenth + 0.05 * third, "virtual": 0.5 + 0.5 * fourth}
    (row,) = lattice.conclude_sweeps(
        DataFrame({"cycles": 6, "phase_deg": phases_deg} | sweep)
    ).table.itertuples()
    assert (row.measured_cluster_size, row.measured_order_10) == pytest.approx((40, 0.1))
    assert (row.virtual_cluster_size, row.virtual_order_10) == pytest.approx((16, 0))


def test_the_lattice_is_judged_by_all_its_misses():
    scores = DataFrame({"axis": list("xxyy"), "measured": 0.5, "virtual": [0.5, 0.5, 0.5, 0.1]})
    found = lattice.conclude_decays(scores.assign(xi_x=1, xi_y=0, xi_z=-1))
    assert (
        "2 measured curves of decaying magnetisation by 0.200 (root mean square), and by 0.40" in found.answer
    )


def test_the_best_time_and_its_equals_are_named():
    means = {0.1: 0.8, 0.2: 0.949, 0.4: 0.95}
    scores = DataFrame(
        {"tau": tau, "seed": seed, "tuned_accuracy": mean + 0.05 * tau * JITTER[seed]}
        for (tau, mean), seed in product(means.items(), SEEDS)
    ).assign(task="moons", kernel="plain", noise=0, hard_margin_accuracy=0.5, hard_margin_capped=False)
    found = tau_sweep.conclude(scores)
    assert list(found.table.as_good_as_best) == [False, True, True]
    assert "lie at 0.2 to 0.4, 15.0 points" in found.answer
    assert "best τ is 0.4, at the edge" in found.details[1]


@pytest.mark.parametrize(
    ("breaks", "verdict"),
    [
        (lambda noise, kernel: noise > 0, "noise can explain it"),
        (lambda noise, kernel: kernel != "signed", "the symmetry can explain it"),
        (lambda noise, kernel: noise > 0 and kernel != "signed", "symmetry and noise together"),
        (lambda noise, kernel: False, "neither"),
    ],
)
def test_the_cause_of_a_breakdown_is_the_one_whose_removal_cures_it(breaks, verdict):
    cases = product([0.1, 0.2], ["circles", "moons"], ["plain", "unsigned", "signed"], [0, 0.03], SEEDS)
    scores = DataFrame(cases, columns=["tau", "task", "kernel", "noise", "seed"])
    losses = [5.0 * breaks(*case) for case in zip(scores.noise, scores.kernel, strict=True)]
    distances = {"swapped_distance": scores.tau**6, "other_distance": scores.tau**2}
    found = swap_test.conclude(scores.assign(hard_margin_hinge_loss=losses, tuned_accuracy=0.9, **distances))
    assert verdict in found.answer
    assert "6.0 for swapped pairs, and 2.0 for others" in found.details[1]


@pytest.mark.parametrize("matched_width", [90, 120])
def test_a_shortcut_is_judged_by_its_deviation(matched_width):
    deviations = {"exact": 0, "trotter": 0.001, "thermal": 0.4}
    line = DataFrame({"variant": [*deviations, "matched"], "deviation": [*deviations.values(), 0.05]})
    line = line.assign(components=1, task="sin", width_deg=[90, 90, 150, matched_width])
    plane = DataFrame(
        {"variant": list(deviations), "deviation": [0, 0.001, 0.5], "components": 2, "task": "moons"}
    )
    shared = {
        "tau": 0.1,
        "own_tau": 0.2,
        "setting": 1,
        "held_out": 0.5,
        "spins": 20,
        "step": 0.001,
        "capped": False,
    }
    found = shortcuts.conclude(concat([line, plane], ignore_index=True).assign(**shared))
    assert "at most 0.001" in found.answer
    assert "up to 0.50" in found.answer
    assert "0.40 at the same τ, and by 0.05 once" in found.caveats[0]
    assert ("No τ makes" in found.caveats[-1]) == (matched_width != 90)


def test_a_trend_is_counted_for_each_draw_of_the_couplings():
    cases = product([10, 12], [1, 2], ["sin", "sinc"], [0.1, 0.2, 0.3], SEEDS)
    scores = DataFrame(cases, columns=["spins", "coupling_seed", "task", "tau", "seed"])
    reversed_ = (scores.spins == 12) & (scores.coupling_seed == 2) & (scores.task == "sinc")
    errors = {"loss": 1 / scores.tau, "held_out": np.where(reversed_, scores.tau, 1 / scores.tau)}
    scores = scores.assign(components=1, setting=1e-6, width_deg=90, capped=False, **errors)
    only_in_2d = scores.head(1).assign(spins=20, components=2, task="moons", width_deg=np.nan)
    found = robustness.conclude(concat([scores, only_in_2d]))
    assert "20_spins" not in found.table
    assert found.table[["10_spins", "12_spins"]].to_numpy().tolist() == [
        ["0 of 2", "0 of 2"],
        ["2 of 2", "2 of 2"],
        ["2 of 2", "1 of 2"],
    ]
    assert "1 hold for all" in found.answer
    assert "or that the held-out error falls" in found.answer
