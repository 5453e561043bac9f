"""The report's words on the user's data, all of them computed from the results."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from spinkernel.files.cells import Kind, kind_of_values, missing_in
from spinkernel.kernels.identity import Source
from spinkernel.learning.columns import column_count, cycles_covered
from spinkernel.learning.grams import Diagnostics
from spinkernel.learning.scores import SIGNIFICANCE
from spinkernel.own_data.families import CONSTANT, GAUSSIAN, LABELS, SPIN, Choice
from spinkernel.own_data.outcome import Outcome
from spinkernel.own_data.prepared_rows import Rows
from spinkernel.report.sections import Exhibit, Section
from spinkernel.report.typesetting import joined, number
from spinkernel.simulation.spin_system import SpinSystem

SYMBOLS = {"tau": "τ", "N": "N", "gamma": "γ"}


def own_data_section(
    outcome: Outcome, system: SpinSystem, attention: Sequence[str], files: Mapping[str, Any]
) -> Section:
    """`files` are the outputs of the rule `summarise_own_data`."""
    rivals = [_comparison(outcome, model) for model in outcome.searches if model != SPIN]
    if Source.VIRTUAL in outcome.searches:
        rivals.append("The virtual-spectrometer kernel is a simulated prediction, not a measurement.")
    shown = "Test rows by their true and predicted class." if outcome.rows.classes else "The test rows."
    figures = [
        Exhibit(files["test_figures"][0], shown),
        Exhibit(files["tuning_figures"][0], "Cross-validation on the training rows, and the choice made."),
    ]
    tables = [
        Exhibit(
            files["scores"], "Each model's test score, its 95 % interval from low to high, and its choice."
        ),
        Exhibit(files["diagnostics"], "Each chosen kernel's Gram matrix of the training rows."),
        *(Exhibit(path, "Predictions for the second file.") for path in files["new"]),
    ]
    paragraphs = [_finding(outcome), " ".join(rivals), _diagnosis(outcome)]
    details = [" ".join(_columns(outcome.rows)), _split(outcome.rows), _choices(outcome, system)]
    return Section("Your own data", paragraphs, figures, tables, attention, details)


def _score(outcome: Outcome, value: float) -> str:
    return f"{value:.1%}" if outcome.rows.classes else number(value, 3)


def _finding(outcome: Outcome) -> str:
    rows = outcome.rows
    score, low, high = (_score(outcome, each) for each in outcome.judged_score(SPIN))
    constant = f"the commonest class, {outcome.predicted[CONSTANT][0]}," if rows.classes else "the mean"
    baseline = _score(outcome, outcome.judged_score(CONSTANT)[0])
    unseen = f", whose {rows.group} it has not seen" if rows.group else ""
    return (
        f"The {LABELS[SPIN]} predicts {rows.target} in {rows.file} with {'a' if rows.balanced else 'an'} "
        f"{outcome.score_label} of {score} (95 % interval {low} to {high}) on {(~rows.training).sum():,} "
        f"test rows{unseen}. Always predicting {constant} gives {baseline}."
    )


def _comparison(outcome: Outcome, model: str) -> str:
    is_better, p_value = outcome.against_spin(model)
    verdict = f"which is {'better' if is_better else 'worse'}"
    if p_value >= SIGNIFICANCE:
        verdict = "which these rows cannot tell from it"
    score = _score(outcome, outcome.judged_score(model)[0])
    return f"The {LABELS[model]} gives {score}, {verdict} (p = {number(p_value)})."


def _diagnosis(outcome: Outcome) -> str:
    spin, gaussian = (Diagnostics(**outcome.predictions.diagnostics[model]) for model in (SPIN, GAUSSIAN))
    confused = f"confuses {spin.confused_rows:,}" if spin.confused_rows else "tells apart all"
    return (
        f"The spin kernel {confused} distinct training rows. Its values between them lie at "
        f"{number(spin.mean_kernel, 3)} ± {number(spin.kernel_deviation)}, and its effective rank is "
        f"{number(spin.effective_rank)}. Its alignment with the target is {number(spin.alignment)}, where "
        f"chance gives {number(spin.chance_alignment)} and the Gaussian has {number(gaussian.alignment)}."
    )


def _columns(rows: Rows) -> Iterator[str]:
    yield f"The features are {joined(rows.features)}."
    if rows.phases:
        yield f"They are phases in {rows.phases}, and are taken as they are."
    for name, training in rows.training_features.items():
        kind, missing = kind_of_values(training), missing_in(rows.features[name]).sum()
        if kind is Kind.CATEGORY:
            yield f"{name} holds categories, and becomes {column_count(training)} one-hot column(s)."
        elif kind is Kind.DATE:
            places = [f"its place in the {cycle}" for cycle in cycles_covered(training)]
            yield f"{name} holds dates, and each becomes {joined(['its number of days', *places])}."
            if not rows.group:
                yield "The test rows lie between training rows in time, so the scores are not a forecast's."
        elif np.isin(training[~np.isnan(training)], (0, 1)).all():
            yield f"{name} is 1 for true and 0 for false."
        if missing:
            remedy = "count as a category" if kind is Kind.CATEGORY else "take the training rows' median"
            yield f"In {name}, {missing:,} missing value(s) {remedy}."


def _split(rows: Rows) -> str:
    text = f"All models were scaled and tuned alike, on {rows.training.sum():,} training rows."
    if rows.groups is not None:
        tested = len(np.unique(rows.groups[~rows.training]))
        text += (
            f" Rows with one {rows.group} stay on one side of every split. The test has {tested} of the "
            f"{len(np.unique(rows.groups))} groups, and its intervals count groups, not rows."
        )
    if rows.balanced:
        text += (
            " The classes are unequal, so each has the same weight in fitting and tuning, and the score is "
            "the mean of the classes' own accuracies."
        )
    return text


def _choices(outcome: Outcome, system: SpinSystem) -> str:
    evolution = "exact evolution" if system.step is None else f"Trotter steps of {system.step:g}"
    sentences = [f"The simulated kernel has {system.spins} spins, the {system.state} state and {evolution}."]
    for model, search in outcome.searches.items():
        settings = [*_settings(search.choice), f"{outcome.strength_symbol} = {search.tuning.strength:g}"]
        sentences.append(f"The {LABELS[model]} chose {joined(settings)}.")
    return " ".join(sentences)


def _settings(choice: Choice) -> Iterator[str]:
    if choice.kernel:
        yield choice.kernel
    if choice.repeats:
        yield f"a span of {choice.value:g}°" + f" with the features {choice.repeats} times" * (
            choice.repeats > 1
        )
    elif choice.parameter:
        yield f"{SYMBOLS[choice.parameter]} = {choice.value:g}"
