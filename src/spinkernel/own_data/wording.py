"""The report's words on the user's data, all of them computed from the results."""

from collections.abc import Mapping
from typing import Any

from spinkernel.learning.scores import SIGNIFICANCE
from spinkernel.own_data.outcome import LABELS, SYMBOLS, Outcome
from spinkernel.report.sections import Exhibit, Section


def own_data_section(
    outcome: Outcome, kernel: Mapping[str, Any], notes: list[str], files: Mapping[str, Any]
) -> Section:
    """`kernel` has the `spins`, `state` and `step` of the simulation; `files` are the rule's outputs."""
    rows = outcome.rows
    task = f"Classification into {len(rows.classes)} classes of" if rows.classes else "Regression of"
    evolution = "exact evolution" if kernel["step"] is None else f"Trotter steps of {kernel['step']:g}"
    paragraphs = [
        f"{task} {rows.target} in {rows.file}, from {len(rows.features)} feature(s): "
        f"{', '.join(rows.features)}. Every model was tuned by the same cross-validation on "
        f"{rows.training.sum():,} training rows, and then scored on {(~rows.training).sum():,} test rows. "
        f"The simulated kernel has {kernel['spins']} spins, the {kernel['state']} state and {evolution}.",
        " ".join(_result(outcome, model) for model in outcome.tunings),
    ]
    if "virtual" in outcome.tunings:
        paragraphs.append("The virtual-spectrometer kernel is a simulated prediction, not a measurement.")
    shown = "The number of test rows in each true and predicted class." if rows.classes else "The test rows."
    figures = [
        Exhibit(files["tuning_figures"][0], "Cross-validation on the training rows, and the choice made."),
        Exhibit(files["test_figures"][0], shown),
    ]
    scores = "Each model's choice and its test score, with a 95 % interval from low to high."
    tables = [Exhibit(files["scores"], scores)]
    tables += [Exhibit(path, "Predictions for the second file.") for path in files["new"]]
    return Section("Your own data", paragraphs + notes, figures, tables)


def _result(outcome: Outcome, model: str) -> str:
    scores, spin = outcome.scores[model], outcome.scores["spin"]
    key, tuning = f"test_{outcome.score_name}", outcome.tunings[model]
    form = ".1%" if outcome.rows.classes else ".4g"
    setting = f" at {SYMBOLS[model]} = {tuning.setting:g}" if SYMBOLS[model] else ""
    measure = "an accuracy" if outcome.rows.classes else "a root-mean-square error"
    opening = f"The {LABELS[model]}{setting} has"
    if model == "spin":
        interval = f"95 % interval {scores['low']:{form}} to {scores['high']:{form}}"
        return f"{opening} {measure} of {scores[key]:{form}} on the test rows ({interval})."
    if scores["p_against_spin"] >= SIGNIFICANCE:
        verdict = "which these rows cannot tell from the simulated kernel's"
    else:
        better = (scores[key] > spin[key]) == bool(outcome.rows.classes)
        verdict = f"which is {'better' if better else 'worse'} than the simulated kernel's"
    return f"{opening} {scores[key]:{form}}, {verdict} (p = {scores['p_against_spin']:.2g})."
