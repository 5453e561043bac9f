"""Is the spin kernel better than a Gaussian kernel on ordinary datasets?"""

from typing import Any

from pandas import DataFrame

from spinkernel.open_questions.comparison import GAUSSIAN, LINEAR, PAPERS_ENCODING, SPIN
from spinkernel.open_questions.results import (
    DEPENDS_ON_MINIMUM,
    MEASURES,
    PROTOCOL,
    StudyResult,
    contrast,
    counted,
    largest_gaps,
    mean_score,
    verdict,
    with_default_minimum,
)
from spinkernel.report.typesetting import joined

ENCODINGS = {SPIN: "estimators", PAPERS_ENCODING: "paper"}
"""The column `encoding` of the table, for each of the two spin models."""


def conclude(scores: DataFrame) -> StudyResult:
    """Compare the spin kernel in both encodings with the Gaussian, from the rows of `dataset_scores`."""
    by_dataset = scores.groupby("dataset", sort=False)
    table = DataFrame(_compare(rows, model) for _, rows in by_dataset for model in ENCODINGS)
    ours, papers = (table[table.encoding == name] for name in ENCODINGS.values())
    caveats = []
    if len(unsteady := table[table.better == DEPENDS_ON_MINIMUM]):
        cases = joined(f"{row.dataset} (the encoding of the {row.encoding})" for row in unsteady.itertuples())
        caveats.append(f"On {cases} the verdict changes with the minimum λ, so it counts for neither side.")
    nonlinear = [
        name for name, rows in by_dataset if contrast(with_default_minimum(rows), GAUSSIAN, LINEAR).lead > 0
    ]
    details = [
        f"The Gaussian clearly beats the linear kernel on {joined(nonlinear)}. Any other dataset is nearly "
        "linear, and says little about a kernel.",
        "The spin kernel is that of Eq. 14 on randomly coupled spins. In the estimators' encoding, a feature "
        "is the turn of the phase between two stages, τ is long, and the span of the turns is tuned. In the "
        "paper's, a feature is the phase of a stage, its typical range is −45° to 45°, and τ is tuned. "
        "Synthetic regression tasks have noise on their training targets, and are scored against the true "
        "function.",
        PROTOCOL,
        "Each regression is judged again with the minimum λ a thousand times lower, and a thousand times "
        "higher. A kernel is called better only if all three grids agree.",
        *_edge_note(with_default_minimum(scores)),
    ]
    return StudyResult(
        "Is the spin kernel better than a Gaussian?",
        f"With the estimators' encoding, {_tally(ours)}. With the paper's encoding, {_tally(papers)}.",
        table,
        "Mean held-out scores. The contrast is the spin kernel's error over the Gaussian's, or its accuracy "
        "minus the Gaussian's, with its 95 % interval.",
        "The tuned spin kernel against the tuned Gaussian on held-out rows, with 95 % intervals.",
        details,
        caveats,
    )


def _compare(scores: DataFrame, model: str) -> dict[str, Any]:
    """Summarise one dataset for one encoding: the mean scores, and which kernel is clearly better."""
    main = with_default_minimum(scores)
    gap = contrast(main, model, GAUSSIAN)
    columns = {"linear": LINEAR, "gaussian": GAUSSIAN, "spin": model}
    return {
        "dataset": main.dataset.iloc[0],
        "encoding": ENCODINGS[model],
        "measure": MEASURES[main.task.iloc[0]],
        **{column: mean_score(main[main.model == each]) for column, each in columns.items()},
        "contrast": gap.contrast,
        "low": gap.low,
        "high": gap.high,
        "better": verdict(scores, model, GAUSSIAN, [GAUSSIAN, "neither", "spin"]),
    }


def _tally(table: DataFrame) -> str:
    """Say on how many datasets each kernel is clearly better, and by how much."""
    ahead, behind = (table[table.better == winner] for winner in ("spin", GAUSSIAN))
    if len(ahead) or len(behind):
        return (
            f"of {len(table)} datasets the spin kernel is clearly better on {counted(ahead)}, and a Gaussian "
            f"on {counted(behind)}"
        )
    return (
        f"neither kernel is clearly better on any of {len(table)} datasets, and their mean scores differ by "
        f"at most {largest_gaps(table)}"
    )


def _edge_note(scores: DataFrame) -> list[str]:
    """Return a paragraph on the datasets where a model chose an end of its grid in most splits, if any."""
    shares = scores.groupby(["dataset", "model"], sort=False).width_at_edge.mean()
    cases = joined(f"{dataset} ({model})" for dataset, model in shares[shares > 0.5].index)
    note = f"On {cases}, the kernel mostly chose an end of its grid of settings, which may limit it."
    return [note] if (shares > 0.5).any() else []
