"""Made-up results must give each verdict."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_kernels import QUALITY, entry_of, incomplete_entry, made_up_entry
from pandas import DataFrame, concat

from spinkernel.config.validation import checked_config
from spinkernel.config.whole import Config
from spinkernel.kernels.identity import Source
from spinkernel.kernels.series import FourierKernel
from spinkernel.paper.claims import printed
from spinkernel.paper.claims.departures import PAPER, StatedSettings
from spinkernel.paper.claims.judging import claims_table, judge_claims
from spinkernel.paper.claims.losses import judge_breakdown, judge_values, loss_table
from spinkernel.paper.claims.shapes import judge_order, judge_sharpening, width_deg
from spinkernel.paper.claims.trends import ERROR, HINGE_LOSS, count_trends, judge_trend, papers_own_trends
from spinkernel.paper.claims.verdicts import (
    NEEDS_DATA,
    NOT_REPRODUCED,
    NOT_TESTED,
    PARTLY,
    REPRODUCED,
    UNDETERMINED,
    Evidence,
)
from spinkernel.paper.datasets import TASK_COMPONENTS
from spinkernel.paper.grams import PAIR_NOISE, REPAIRED, UNREPAIRED, processings


def stated(**sections):
    return StatedSettings.of(checked_config(sections))


def test_the_defaults_are_the_settings_that_the_paper_states():
    assert StatedSettings.of(Config()) == PAPER


def evidence(kind, value, source="simulated", draws=20, times=None, **kernel):
    """Every score is `value(...)`, a function of task, time, step, processing, setting and seed."""
    source = Source(source)
    times = times or printed.reported_times(source, kind)
    rows = []
    for task, (step, time), setting, seed in product(
        printed.TASKS[kind], enumerate(times), [1.0, 100.0], range(draws)
    ):
        for processing in processings(entry_of(source, time, components=TASK_COMPONENTS[kind])):
            keys = {"task": task, "time": time, "processing": processing, "seed": seed}
            score = value(**keys, step=step, setting=setting)
            scores = dict.fromkeys(["error", "held_out_error", "hinge_loss", "held_out_accuracy"], score)
            rest = {
                "floor": setting,
                "penalty": setting,
                "capped": False,
                "rank": 9,
                "least_eigenvalue": -0.1,
            }
            rows.append({"source": source, **keys, **scores, **rest})
    entries = [
        made_up_entry(source, time, TASK_COMPONENTS[kind], 2 + step, **kernel)
        for step, time in enumerate(times)
    ]
    return Evidence(source, kind, entries, DataFrame(rows))


def falls_if(condition):
    return lambda step, **keys: 9 - step if condition(**keys) else 1 + step


@pytest.mark.parametrize(
    ("value", "verdict"),
    [
        (falls_if(lambda **_: True), REPRODUCED),
        (falls_if(lambda seed, **_: seed < 16), REPRODUCED),
        (falls_if(lambda seed, **_: seed < 15), NOT_REPRODUCED),
        (lambda **_: 0.5, NOT_REPRODUCED),
        (lambda step, **_: [6, 5, 4, 3, 2, 7][step], NOT_REPRODUCED),
        (falls_if(lambda task, **_: task == "sin"), PARTLY),
        (falls_if(lambda setting, **_: setting == 1), UNDETERMINED),
        (falls_if(lambda task, setting, **_: task == "sin" or setting == 1), UNDETERMINED),
        (falls_if(lambda task, setting, **_: task == "sin" and setting == 1), NOT_REPRODUCED),
        (falls_if(lambda task, setting, **_: (task == "sin") == (setting == 1)), PARTLY),
    ],
)
def test_falling_error(value, verdict):
    assert judge_trend(evidence("regression", value), ERROR, expect_fall=True).verdict == verdict


@pytest.mark.parametrize(
    ("value", "verdict"),
    [
        (falls_if(lambda seed, **_: seed % 2), REPRODUCED),
        (lambda step, **_: 1e-4 * step, REPRODUCED),
        (falls_if(lambda **_: True), NOT_REPRODUCED),
        (falls_if(lambda **_: False), NOT_REPRODUCED),
        (falls_if(lambda task, seed, **_: task == "moons" or seed % 2), PARTLY),
        (falls_if(lambda setting, seed, **_: setting == 1 or seed % 2), UNDETERMINED),
    ],
)
def test_no_trend(value, verdict):
    assert judge_trend(evidence("classification", value), HINGE_LOSS, expect_fall=False).verdict == verdict


def test_a_trend_is_told_in_one_sentence_and_its_table_marks_what_speaks_against_the_claim():
    value = falls_if(lambda task, setting, seed, **_: task == "moons" or setting == 1 or seed % 2)
    judgement = judge_trend(evidence("classification", value), HINGE_LOSS, expect_fall=False)
    assert (
        judgement.result == "The hinge loss falls for circles only at C = 1, and falls for moons at every C."
    )
    assert judgement.table.header == ["C", "circles", "moons"]
    assert [row[1:] for row in judgement.table.rows] == [
        [("falls in 20 of 20", "9.00 → 7.00", True)] * 2,
        [("10 fall, 10 rise", "5.00 → 5.00", False), ("falls in 20 of 20", "9.00 → 7.00", True)],
    ]


def test_opposite_trends_are_both_told():
    judgement = judge_trend(
        evidence("regression", falls_if(lambda setting, **_: setting == 1)), ERROR, expect_fall=True
    )
    assert judgement.result == "The error falls for sin and sinc at minimum λ = 1 but rises at 100."


def test_the_papers_own_losses_are_put_to_the_same_rule(monkeypatch):
    remark = "Table 2 falls for circles (0.85 to 0.22) and falls for moons (0.4 to 0.27)"
    assert remark in judged("simulated").result.simulation_classification
    assert "Table 1 rises for circles (0.043 to 0.15) and falls for moons" in papers_own_trends(
        Source.MEASURED
    )
    monkeypatch.setitem(printed.SIMULATED_LOSSES, "moons", {0.03: 0.4, 0.06: 0.1, 0.09: 0.4})
    assert "shows no trend for moons" in papers_own_trends(Source.SIMULATED)


def test_a_trend_needs_twenty_draws_and_two_times():
    falls = falls_if(lambda **_: True)
    for scarce in (evidence("regression", falls, draws=19), evidence("regression", falls, times=[0.02])):
        assert judge_trend(scarce, ERROR, expect_fall=True).verdict == NOT_TESTED


def test_a_task_that_the_paper_does_not_have_changes_no_verdict():
    papers = evidence("regression", falls_if(lambda **_: True))
    further = papers.scores.query("task == 'sin'").assign(task="parabola", error=0.5)
    scores = concat([papers.scores, further])
    assert judge_trend(replace(papers, scores=scores), ERROR, expect_fall=True).verdict == REPRODUCED
    assert {row["task"] for row in count_trends(scores, ERROR)} == {"sin", "sinc", "parabola"}


def test_measured_trends_are_judged_with_the_papers_noise():
    def verdict(falling):
        value = falls_if(lambda processing, **_: processing == falling)
        return judge_trend(evidence("regression", value, "measured"), ERROR, expect_fall=True).verdict

    assert (verdict(PAIR_NOISE), verdict(REPAIRED)) == (REPRODUCED, NOT_REPRODUCED)


@settings(max_examples=15)
@given(st.lists(st.floats(0.01, 1), min_size=2, max_size=6))
def test_reversing_time_swaps_falls_and_rises(values):
    def counts(series):
        made_up = evidence("regression", lambda step, **_: series[step], draws=1, times=[*range(len(series))])
        row = count_trends(made_up.scores, ERROR)[0]
        return row["falling"], row["rising"]

    assert counts(values) == counts(values[::-1])[::-1]


@pytest.mark.parametrize(
    ("offset", "verdict"),
    [
        (lambda seed, **_: 0.002 * (seed - 10), REPRODUCED),
        (lambda setting, **_: 0.1 if setting == 1 else -0.1, UNDETERMINED),
        (lambda **_: -0.1, UNDETERMINED),
        (lambda task, **_: 0.05 * (task == "moons"), NOT_REPRODUCED),
    ],
)
def test_table_values(offset, verdict):
    def value(task, time, **keys):
        return printed.SIMULATED_LOSSES[task][time] + offset(task=task, **keys)

    assert judge_values(evidence("classification", value)).verdict == verdict


@pytest.mark.parametrize(("largest", "verdict"), [(30, REPRODUCED), (1, NOT_REPRODUCED)])
def test_only_a_broken_fit_meets_the_papers_huge_loss(largest, verdict):
    def value(task, time, **_):
        return min(printed.EXPERIMENTAL_LOSSES[task][time], largest)

    assert judge_values(evidence("classification", value, "measured")).verdict == verdict


@pytest.mark.parametrize(
    ("breaks", "verdict"),
    [
        (lambda processing, **_: processing == UNREPAIRED, REPRODUCED),
        (lambda setting, **_: setting == 100, UNDETERMINED),
        (lambda processing, **_: processing == REPAIRED, NOT_REPRODUCED),
        (lambda task, time, **_: task == "circles" or time > 1, NOT_REPRODUCED),
    ],
)
def test_breakdown(breaks, verdict):
    made_up = evidence("classification", lambda **keys: 50 if breaks(**keys) else 0.2, "measured")
    assert judge_breakdown(made_up).verdict == verdict


def test_width_is_the_area_under_the_kernel():
    kernel = made_up_entry("simulated", 0.1).kernel
    angles = np.linspace(0, np.pi, 64, endpoint=False)[:, None]
    assert width_deg(kernel) == pytest.approx(180 * kernel(angles, [[0]]).mean())


@pytest.mark.parametrize(
    ("sharpnesses", "verdict"),
    [([1, 2, 3], REPRODUCED), ([1, 3, 2], PARTLY), ([2, 2, 2], NOT_REPRODUCED), ([2], NEEDS_DATA)],
)
def test_sharpening(sharpnesses, verdict):
    entries = [made_up_entry("measured", time, sharpness=each) for time, each in enumerate(sharpnesses, 1)]
    assert (
        judge_sharpening(
            Evidence(Source.MEASURED, "regression", [*entries, entry_of("measured", 6)], DataFrame())
        ).verdict
        == verdict
    )


@pytest.mark.parametrize(
    ("entry", "verdict"),
    [
        (made_up_entry("measured", 6, sharpness=6), REPRODUCED),
        (made_up_entry("measured", 6, sharpness=6, intensity_error=0.02), NOT_REPRODUCED),
        (made_up_entry("measured", 6, sharpness=2), NOT_REPRODUCED),
        (made_up_entry("measured", 6, sharpness=6, intensity_errors=[0] * 5 + [0.02, 0]), NOT_REPRODUCED),
        (made_up_entry("measured", 6, sharpness=6, intensity_errors=[1] * 5 + [0.002, 1]), REPRODUCED),
        (
            made_up_entry("measured", 6, sharpness=6, intensity_error=0.02, intensity_errors=[0] * 7),
            NOT_REPRODUCED,
        ),
        (made_up_entry("measured", 5, sharpness=6), NEEDS_DATA),
        (incomplete_entry("measured", 6), NEEDS_DATA),
        (entry_of("measured", 6, FourierKernel(np.ones(9), settings=QUALITY)), NOT_REPRODUCED),
    ],
)
def test_order_ten(entry, verdict):
    assert judge_order(Evidence(Source.MEASURED, "regression", [entry], DataFrame())).verdict == verdict


def judged(source, run=PAPER, **options):
    kinds = {kind: evidence(kind, falls_if(lambda **_: True), source, **options) for kind in printed.TASKS}
    return claims_table(judge_claims(list(kinds.values()), run)).set_index("id")


def test_virtual_data_only_predicts():
    virtual, measured = judged("virtual"), judged("measured")
    assert set(virtual.verdict) == {NEEDS_DATA}
    assert list(virtual.prediction) == [
        f"virtual: {row.verdict}. {row.result}" for row in measured.itertuples()
    ]
    assert measured.verdict.experiment_regression == REPRODUCED
    assert "virtual" not in measured.to_csv()


def test_claims_name_each_departure_from_the_paper():
    assert set(judged("simulated").departures) == {""}
    changed = stated(simulation={"spins": 8}, datasets={"regression": {"training_points": 10}})
    departures = judged("simulated", changed, times=[0.03, 0.06, 0.09]).departures
    assert departures.simulation_hinge_losses == "simulation.spins is 8 (the paper: 20)"
    assert (
        "training_points is 10 (the paper: 40); τ is 0.03, 0.06 and 0.09" in departures.simulation_regression
    )
    assert "training_points" not in departures.simulation_sharpening


def test_another_hamiltonian_sequence_or_sample_is_a_departure_on_its_own_side():
    changed = stated(
        simulation={"anisotropy": [-1, 0.6, 0.4]}, spectrometer={"dipolar_share": 0.1, "pattern": "+-" * 8}
    )
    assert set(judged("simulated", changed).departures) == {
        "simulation.anisotropy is [-1, 0.6, 0.4] (the paper: [-1, 1, 0])"
    }
    assert set(judged("measured", changed).departures) == {
        "spectrometer.dipolar_share is 0.1 (the paper: 0); a cycle has 16 pulses (the paper: 8)"
    }
    assert set(judged("measured", sample="CaF2").departures) == {"the sample is CaF2 (the paper: adamantane)"}
    assert set(judged("measured", sample="Adamantane_2").departures) == {""}


def test_measured_data_depart_from_the_paper_as_their_schedules_say():
    sequence = {"cycle_us": 60.0, "pulse_us": 1.5, "dipolar_share": 0.0, "pattern": "++----++"}
    next_campaign = stated(spectrometer={"gap_us": 5})
    assert set(judged("measured", next_campaign, sequence=sequence).departures) == {""}
    assert set(
        judged("measured", sequence=sequence | {"dipolar_share": 0.1, "pulse_us": None}).departures
    ) == {"the schedule's dipolar_share is 0.1 (the paper: 0)"}


def test_the_loss_table_keeps_a_row_for_every_kernel():
    made_up = evidence("classification", lambda seed, setting, **_: seed + setting, "measured", times=[1, 7])
    entries = [
        made_up.entries[0],
        entry_of("measured", 2, components=2),
        incomplete_entry("measured", 3, components=2),
        made_up.entries[1],
    ]
    table = loss_table(Evidence(Source.MEASURED, "classification", entries, made_up.scores), 100.0)
    moons = table[(table.dataset == "moons") & (table.processing == UNREPAIRED)].fillna(-1)
    assert list(moons.status) == ["converged", "not acquired", "incomplete: 20 of 70 rows", "converged"]
    assert list(moons.paper) == [1.7e19, 1.0, 0.23, -1]
    assert list(moons.hinge_loss) == [100, -1, -1, 100]
    assert list(moons.most_of_draws) == [119, -1, -1, 119]
