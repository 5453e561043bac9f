"""The report's section on the user's data: its sentences and warnings, computed from the results."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from spinkernel.engines.effort import coupling_rms
from spinkernel.files.cells import Kind, kind_of_values, label_number, missing_in
from spinkernel.hamiltonian import Anisotropy
from spinkernel.kernels.identity import Source
from spinkernel.learning.encoding import Features, column_count, cycles_covered
from spinkernel.learning.grams import Diagnostics
from spinkernel.learning.scores import SIGNIFICANCE
from spinkernel.own_data.comparison import Comparison, as_written
from spinkernel.own_data.families import CONSTANT, GAUSSIAN, LABELS, LINEAR, SPIN, Choice, Search
from spinkernel.own_data.prepared_rows import Rows
from spinkernel.report.sections import Exhibit, Section
from spinkernel.report.typesetting import joined, number
from spinkernel.simulation.spin_system import SpinSystem

SYMBOLS = {"tau": "τ", "N": "N", "gamma": "γ"}


def own_data_section(
    comparison: Comparison, system: SpinSystem, attention: Sequence[str], files: Mapping[str, Any]
) -> Section:
    """Build the section. `attention` holds its warnings, and `files` the outputs of `summarise_own_data`."""
    rivals = [_rival_sentence(comparison, model) for model in comparison.searches if model != SPIN]
    if Source.VIRTUAL in comparison.searches:
        rivals.append("The virtual-spectrometer kernel is a simulated prediction, not a measurement.")
    shown = "Test rows by their true and predicted class." if comparison.rows.classes else "The test rows."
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
    paragraphs = [_headline(comparison) + _coverage(comparison), " ".join(rivals), _diagnosis(comparison)]
    details = [" ".join(_columns(comparison.rows)), _split(comparison.rows), _choices(comparison, system)]
    return Section("Your own data", paragraphs, figures, tables, attention, details)


def _score(comparison: Comparison, value: float) -> str:
    """Format a score: accuracies in percent, and errors to three digits."""
    return f"{value:.1%}" if comparison.rows.classes else number(value, 3)


def _headline(comparison: Comparison) -> str:
    """State the spin kernel's test score beside that of a constant prediction."""
    rows = comparison.rows
    score, low, high = (_score(comparison, each) for each in comparison.main_score(SPIN))
    constant = f"the commonest class, {comparison.predicted[CONSTANT][0]}," if rows.classes else "the mean"
    baseline = _score(comparison, comparison.main_score(CONSTANT)[0])
    unseen = f", whose {rows.group} it has not seen" if rows.group else ""
    if rows.times is not None:
        first = as_written(rows.times[~rows.training].min(keepdims=True))[0]
        unseen = f", which are the latest, from {first} on"
    return (
        f"The {LABELS[SPIN]} predicts {rows.target} in {rows.file} with {'a' if rows.balanced else 'an'} "
        f"{comparison.score_label} of {score} (95 % interval {low} to {high}) on {(~rows.training).sum():,} "
        f"test rows{unseen}. Always predicting {constant} gives {baseline}."
    )


def _coverage(comparison: Comparison) -> str:
    """State how often the predicted standard deviations cover the test errors. Classes have none."""
    if not (shares := comparison.coverage):
        return ""
    return (
        f" The interval of ±1.96 std_spin about a prediction should hold 95% of the targets. It holds "
        f"{shares['coverage']:.0%} of all test rows, and {shares['coverage_highest']:.0%} of the quarter "
        "with the highest predictions."
    )


def _rival_sentence(comparison: Comparison, model: str) -> str:
    """State another model's test score, and whether it differs significantly from the spin kernel's."""
    is_better, p_value = comparison.against_spin(model)
    verdict = f"which is {'better' if is_better else 'worse'}"
    if p_value >= SIGNIFICANCE:
        verdict = "which these rows cannot tell from it"
    score = _score(comparison, comparison.main_score(model)[0])
    return f"The {LABELS[model]} gives {score}, {verdict} (p = {number(p_value)})."


def _diagnosis(comparison: Comparison) -> str:
    """Describe the spin kernel's Gram matrix."""
    spin, gaussian = (Diagnostics(**comparison.predictions.diagnostics[model]) for model in (SPIN, GAUSSIAN))
    confused = f"confuses {spin.confused_rows:,}" if spin.confused_rows else "tells apart all"
    return (
        f"The spin kernel {confused} distinct training rows. Its values between them lie at "
        f"{number(spin.mean_kernel, 3)} ± {number(spin.kernel_deviation)}, and its effective rank is "
        f"{number(spin.effective_rank)}. Its alignment with the target is {number(spin.alignment)}, where "
        f"chance gives {number(spin.chance_alignment)} and the Gaussian has {number(gaussian.alignment)}."
    )


def _columns(rows: Rows) -> Iterator[str]:
    """Yield sentences on how each feature was read and preprocessed."""
    yield f"The features are {joined(rows.features)}."
    if rows.phases:
        yield f"They are phases in {rows.phases}, and are taken as they are."
    for name, training in rows.training_features.items():
        kind, missing = kind_of_values(training), missing_in(rows.features[name]).sum()
        if kind is Kind.CATEGORY:
            yield f"{name} holds categories, and becomes {column_count(training)} one-hot column(s)."
        elif kind is Kind.DATE:
            positions = [f"its place in the {cycle}" for cycle in cycles_covered(training)]
            yield f"{name} holds dates, and each becomes {joined(['its number of days', *positions])}."
        elif np.isin(training[~np.isnan(training)], (0, 1)).all():
            yield f"{name} is 1 for true and 0 for false."
        if missing:
            remedy = "count as a category" if kind is Kind.CATEGORY else "take the training rows' median"
            yield f"In {name}, {missing:,} missing value(s) {remedy}."


def _split(rows: Rows) -> str:
    """Describe how the rows were split, merged and weighted."""
    fitted, tuned = rows.fitted_and_tuning_counts
    text = f"All models got the same inputs and the same folds, from {rows.training.sum():,} training rows."
    if rows.copies is not None:
        extra = len(rows.copies) - len(np.unique(rows.copies))
        text += f" {extra:,} row(s) are copies of others, and stay with those on one side of every split."
    if tuned < fitted:
        text += f" The grids were searched on {tuned:,} of the rows, and each choice was refined on all."
    if rows.groups is not None:
        tested = len(np.unique(rows.groups[~rows.training]))
        text += (
            f" Rows with one {rows.group} stay on one side of every split. The test has {tested} of the "
            f"{len(np.unique(rows.groups))} groups, and its intervals count groups, not rows."
        )
    if rows.times is not None:
        text += (
            f" The rows run in the order of the dates in column {rows.time_column}. So the test is on the "
            "latest rows, tuning likewise predicts later rows from earlier ones, and the intervals allow for "
            "errors that last. For a random split, set own_data.split to random."
        )
    elif any(kind_of_values(values) is Kind.DATE for values in rows.features.values()):
        text += " The split ignores the dates, so the scores are not those of a forecast."
    if rows.balanced:
        text += (
            " The classes are unequal, so each has the same weight in tuning and in predicting, and "
            "the score is the mean of the classes' own accuracies. Probabilities follow the real "
            "frequencies, so a rare class may be predicted although its probability is low."
        )
    return text


def _choices(comparison: Comparison, system: SpinSystem) -> str:
    """State the simulated system, and the hyperparameters that each model chose."""
    evolution = "exact evolution" if system.step is None else f"Trotter steps of {system.step:g}"
    sentences = [f"The simulated kernel has {system.spins} spins, the {system.state} state and {evolution}."]
    for model, search in comparison.searches.items():
        settings = [
            *_settings(search.choice),
            f"{comparison.regularisation_symbol} = {search.tuning.regularisation:g}",
        ]
        sentences.append(f"The {LABELS[model]} chose {joined(settings)}.")
    return " ".join(sentences)


def _settings(choice: Choice) -> Iterator[str]:
    """Yield a phrase for each hyperparameter of a chosen kernel."""
    if choice.kernel:
        yield choice.kernel
    if choice.repeats:
        yield f"a span of {choice.value:g}°" + f" with the features {choice.repeats} times" * (
            choice.repeats > 1
        )
    elif choice.parameter:
        yield f"{SYMBOLS[choice.parameter]} = {choice.value:g}"


# With more directions than this share of the rows, the Gram matrix is nearly the identity.
_CONCENTRATED_RANK = 0.8
_CELLS_NAMED = 5
# The coverage of a 95 % interval below which a user should not rely on it.
_MIN_COVERAGE = 0.85
# In units of one over a spin's local field. Below this, neighbouring stages act almost as one.
_MIN_SCRAMBLING_TIME = 1.5


def result_warnings(comparison: Comparison) -> list[str]:
    """Return what the user should know before trusting the scores, in a sentence each.

    Each sentence names the file, since the summary of a run prints it without its context.
    """
    rows = comparison.rows
    notes = [
        *_score_warnings(comparison),
        *_kernel_warnings(comparison),
        *_grid_edge_warnings(comparison, comparison.searches[SPIN]),
    ]
    if lines := rows.skipped_lines:
        advice = " If NA is a class, list the column in own_data.categories." * bool(rows.classes)
        count = f"{len(lines):,} row(s) without {rows.target}"
        notes.append(f"{count} are left out, first on line {lines[0]}.{advice}")
    notes += _outlier_warnings(
        rows, rows.lines, rows.features | ({} if rows.classes else {rows.target: rows.targets})
    )
    notes += _label_warnings(rows)
    if constant := rows.constant_features:
        notes.append(f"nothing is learnt from {joined(constant)}, which is constant in the training rows.")
    if untested := [str(label) for label in rows.classes if label not in comparison.held_out.truth]:
        notes.append(f"no test row has the class {joined(untested)}, so the scores say nothing of it.")
    if untrained := [str(label) for label in rows.classes if label not in rows.targets[rows.training]]:
        notes.append(f"no training row has the class {joined(untrained)}, so no model can predict it.")
    return [f"In {rows.file}, {note}" for note in notes]


def short_tau_warnings(rows: Rows, system: SpinSystem, tau: float) -> Iterator[str]:
    """Yield a warning if τ times the local field √Σd² is too small for a stage to scramble the spins."""
    couplings = system.coupling_matrix()
    local_field = coupling_rms(couplings, Anisotropy(*system.anisotropy)) * np.sqrt(len(couplings) - 1)
    if not rows.phases and 0 < tau * local_field < _MIN_SCRAMBLING_TIME:
        yield (
            f"For {rows.file}, τ = {tau:g} is too short to tell the features' turns apart; with these "
            f"couplings, add {number(3 * _MIN_SCRAMBLING_TIME / local_field)} or more to own_data.taus."
        )


def new_row_warnings(rows: Rows, file: str, lines: Sequence[int], features: Features) -> Iterator[str]:
    """Yield warnings on rows of the second file that have missing values, or need extrapolation."""
    if gaps := {name: found for name, values in features.items() if (found := missing_in(values)).any()}:
        affected = np.any(list(gaps.values()), axis=0)
        yield (
            f"In {file}, {affected.sum():,} row(s) are predicted without their {joined(gaps)}, first on line "
            f"{lines[affected.argmax()]}."
        )
    yield from (f"In {file}, {note}" for note in _outlier_warnings(rows, lines, features))
    outside = {name: found for name, found in rows.outside(features).items() if found.any()}
    if outside and not rows.phases:
        affected = np.any(list(outside.values()), axis=0)
        yield (
            f"In {file}, {affected.sum():,} row(s) lie outside the training rows in {joined(outside)}, first "
            f"on line {lines[affected.argmax()]}. Their predictions are extrapolations: see outside_range."
        )


def _outlier_warnings(rows: Rows, lines: Sequence[int] | np.ndarray, columns: Features) -> Iterator[str]:
    """Yield a warning that names the outlying cells of the features, and one for those of the target."""
    cells: dict[bool, list[str]] = {False: [], True: []}
    for name, values in columns.items():
        for row in np.flatnonzero(rows.outliers(name, values)).tolist():
            value = as_written(values[[row]])[0]
            shown = value if isinstance(value, str) else f"{value:.12g}"
            cells[name == rows.target].append(f"{name} = {shown} on line {lines[row]}")
    for is_target, found in cells.items():
        if found:
            named = found[:_CELLS_NAMED] + [f"{len(found) - _CELLS_NAMED:,} more"] * (
                len(found) > _CELLS_NAMED
            )
            effect = (
                "Targets are used as they are" if is_target else "Every model gets the same clipped values"
            )
            yield (
                f"{len(found):,} value(s) lie far outside the rest of their column: {joined(named)}. "
                f"{effect}; empty any cell that stands for a missing value."
            )


def _label_warnings(rows: Rows) -> Iterator[str]:
    """Yield a warning for a column with labels such as 2 and 2.0, which are one number but are kept apart."""
    for name, labels in (rows.features | {rows.target: rows.targets}).items():
        if labels.dtype.kind == "U":
            spellings = defaultdict(list)
            for label in np.unique(labels).tolist():
                spellings[label_number(label)].append(repr(label))
            if alike := [each for value, each in spellings.items() if value is not None and len(each) > 1]:
                yield f"the labels {joined(alike[0])} in {name} are one number, but are kept apart as typed."


def _score_warnings(comparison: Comparison) -> Iterator[str]:
    """Yield warnings if the spin kernel loses to another model, or understates its errors."""
    constant_is_better, p_value = comparison.against_spin(CONSTANT)
    if constant_is_better or p_value >= SIGNIFICANCE:
        yield "the test rows do not show that the spin kernel beats a constant prediction."
    for rival in (GAUSSIAN, LINEAR):
        is_better, p_value = comparison.against_spin(rival)
        if is_better and p_value < SIGNIFICANCE:
            yield f"the {LABELS[rival]} predicts better than the spin kernel."
    tested = len(comparison.held_out.truth)
    subsets = {"coverage": (tested, "test rows"), "coverage_highest": (tested / 4, "highest predictions")}
    for name, share in comparison.coverage.items():
        count, which = subsets[name]
        # It must fall short by more than three binomial standard errors too.
        if share < min(_MIN_COVERAGE, 0.95 - 3 * np.sqrt(0.95 * 0.05 / count)):
            yield f"std_spin is too small: its 95 % interval holds for only {share:.0%} of the {which}."
            break


def _kernel_warnings(comparison: Comparison) -> Iterator[str]:
    """Yield a warning if a spin kernel confuses distinct rows, or its Gram matrix is nearly the identity."""
    lines = comparison.rows.lines[comparison.rows.training]
    for model, found in comparison.predictions.diagnostics.items():
        if model == GAUSSIAN:
            continue
        if found["confused_pair"]:
            first, second = lines[list(found["confused_pair"])]
            yield (
                f"the {LABELS[model]} cannot tell {found['confused_rows']:,} training rows from others with "
                f"different features, such as lines {first} and {second}."
            )
        if found["effective_rank"] > _CONCENTRATED_RANK * comparison.rows.fitted_and_tuning_counts[0]:
            yield f"the {LABELS[model]} is concentrated: each row resembles little but itself."


def _grid_edge_warnings(comparison: Comparison, search: Search) -> Iterator[str]:
    """Yield a warning for each of the spin kernel's hyperparameters that lies at an end of its grid."""
    setting_edge, regularisation_edge = search.tuning.edges
    beyond = "so a better one may lie beyond."
    if setting_edge and search.choice.parameter == "tau":
        yield f"the best τ, {search.choice.value:g}, is the {setting_edge} in own_data.taus, {beyond}"
    # The narrowest span is a linear model already, which nothing narrower would improve on.
    elif setting_edge == "highest":
        yield f"the best span is the widest that own_data.span_deg allows, {beyond}"
    if regularisation_edge:
        grid = "tuning.svm_penalties" if comparison.rows.classes else "tuning.ridge_lambdas"
        regularisation = f"{comparison.regularisation_symbol}, {search.tuning.regularisation:g}"
        yield f"the spin kernel's best {regularisation}, is the {regularisation_edge} in {grid}, {beyond}"
