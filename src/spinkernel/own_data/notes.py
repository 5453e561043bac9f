"""What the user should act on before trusting the scores, in a sentence each."""

from collections.abc import Iterator, Sequence

import numpy as np

from spinkernel.engines.effort import coupling_rms
from spinkernel.files.cells import missing_in
from spinkernel.hamiltonian import Anisotropy
from spinkernel.learning.columns import Features
from spinkernel.learning.scores import SIGNIFICANCE
from spinkernel.own_data.families import CONSTANT, GAUSSIAN, LABELS, SPIN, Search
from spinkernel.own_data.outcome import Outcome
from spinkernel.own_data.prepared_rows import Rows
from spinkernel.report.typesetting import joined, number
from spinkernel.simulation.spin_system import SpinSystem

# With more directions than this share of the rows, the Gram matrix is nearly the identity.
_CONCENTRATED_RANK = 0.8
# In units of one over a spin's local field. Below this, neighbouring stages act almost as one.
_SHORTEST_SCRAMBLING = 1.5


def attention_to(outcome: Outcome) -> list[str]:
    """Each sentence names the file, since a run repeats them out of their context."""
    rows = outcome.rows
    notes = [*_score_notes(outcome), *_kernel_notes(outcome), *_edge_notes(outcome, outcome.searches[SPIN])]
    if lines := rows.skipped_lines:
        notes.append(f"{len(lines):,} row(s) without {rows.target} are left out, first on line {lines[0]}.")
    if constant := rows.constant_features:
        notes.append(f"nothing is learnt from {joined(constant)}, which is constant in the training rows.")
    if untested := [str(label) for label in rows.classes if label not in outcome.held_out.truth]:
        notes.append(f"no test group holds the class {joined(untested)}, so the scores say nothing of it.")
    return [f"In {rows.file}, {note}" for note in notes]


def short_tau_notes(rows: Rows, system: SpinSystem, tau: float) -> Iterator[str]:
    couplings = system.coupling_matrix()
    local_field = coupling_rms(couplings, Anisotropy(*system.anisotropy)) * np.sqrt(len(couplings) - 1)
    if not rows.phases and 0 < tau * local_field < _SHORTEST_SCRAMBLING:
        yield (
            f"For {rows.file}, τ = {tau:g} is too short to tell the features' turns apart; with these "
            f"couplings, add {number(3 * _SHORTEST_SCRAMBLING / local_field)} or more to own_data.taus."
        )


def new_row_notes(rows: Rows, file: str, lines: Sequence[int], features: Features) -> Iterator[str]:
    """On the rows of the file to predict for."""
    if gaps := {name: found for name, values in features.items() if (found := missing_in(values)).any()}:
        affected = np.any(list(gaps.values()), axis=0)
        yield (
            f"In {file}, {affected.sum():,} row(s) are predicted without their {joined(gaps)}, first on line "
            f"{lines[affected.argmax()]}."
        )
    outside = {name: found for name, found in rows.outside(features).items() if found.any()}
    if outside and not rows.phases:
        affected = np.any(list(outside.values()), axis=0)
        yield (
            f"In {file}, {affected.sum():,} row(s) lie outside the training rows in {joined(outside)}, first "
            f"on line {lines[affected.argmax()]}. Their predictions are extrapolations: see outside_range."
        )


def _score_notes(outcome: Outcome) -> Iterator[str]:
    constant_is_better, p_value = outcome.against_spin(CONSTANT)
    gaussian_is_better, gaussian_p_value = outcome.against_spin(GAUSSIAN)
    if constant_is_better or p_value >= SIGNIFICANCE:
        yield "the test rows do not show that the spin kernel beats a constant prediction."
    if gaussian_is_better and gaussian_p_value < SIGNIFICANCE:
        yield "the Gaussian kernel predicts better than the spin kernel."


def _kernel_notes(outcome: Outcome) -> Iterator[str]:
    lines = outcome.rows.lines[outcome.rows.training]
    for model, found in outcome.predictions.diagnostics.items():
        if model == GAUSSIAN:
            continue
        if found["confused_pair"]:
            first, second = lines[list(found["confused_pair"])]
            yield (
                f"the {LABELS[model]} cannot tell {found['confused_rows']:,} training rows from others with "
                f"different features, such as lines {first} and {second}."
            )
        if found["effective_rank"] > _CONCENTRATED_RANK * len(lines):
            yield f"the {LABELS[model]} is concentrated: each row resembles little but itself."


def _edge_notes(outcome: Outcome, search: Search) -> Iterator[str]:
    setting_edge, strength_edge = search.tuning.edges
    beyond = "so a better one may lie beyond."
    if setting_edge and search.choice.parameter == "tau":
        yield f"the best τ, {search.choice.value:g}, is the {setting_edge} in own_data.taus, {beyond}"
    # The narrowest span is a linear model already, which nothing narrower would improve on.
    elif setting_edge == "highest":
        yield f"the best span is the widest that own_data.span_deg allows, {beyond}"
    if strength_edge:
        grid = "tuning.svm_penalties" if outcome.rows.classes else "tuning.ridge_lambdas"
        strength = f"{outcome.strength_symbol}, {search.tuning.strength:g}"
        yield f"the spin kernel's best {strength}, is the {strength_edge} in {grid}, {beyond}"
