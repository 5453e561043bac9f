"""Is the spin kernel better than a Gaussian kernel on ordinary datasets?"""

from typing import Any

from pandas import DataFrame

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
from spinkernel.open_questions.variants import GAUSSIAN, LINEAR, SPIN
from spinkernel.report.typesetting import joined


def conclude(scores: DataFrame) -> StudyResult:
    by_dataset = scores.groupby("dataset", sort=False)
    table = DataFrame(_compare(str(name), rows) for name, rows in by_dataset)
    ahead, behind = (table[table.better == winner] for winner in ("spin", GAUSSIAN))
    if len(ahead) or len(behind):
        answer = (
            f"Of {len(table)} datasets, the spin kernel is clearly better on {counted(ahead)}, and a "
            f"Gaussian on {counted(behind)}."
        )
    else:
        answer = (
            f"Neither kernel is clearly better on any of {len(table)} datasets, and their mean scores differ "
            f"by at most {largest_gaps(table)}."
        )
    caveats = []
    if len(unsteady := table.dataset[table.better == DEPENDS_ON_MINIMUM]):
        caveats.append(
            f"On {joined(unsteady)} the verdict changes with the least λ tried, so it counts for neither."
        )
    nonlinear = [
        name for name, rows in by_dataset if contrast(with_default_minimum(rows), GAUSSIAN, LINEAR).lead > 0
    ]
    details = [
        f"The Gaussian clearly beats the linear kernel on {joined(nonlinear)}. Any other dataset is nearly "
        "linear, and says little about a kernel.",
        "The spin kernel is that of Eq. 14 on randomly coupled spins, with the estimators' encoding: "
        "features are turns between the stages, τ is long, and the span is tuned. Synthetic regression "
        "tasks have noise on their training targets, and are scored against the true function.",
        PROTOCOL,
        "Each regression is judged again with the grid of λ reaching a thousand times lower, and ending a "
        "thousand times higher. A kernel is called better only if all three grids agree.",
        *_edge_note(with_default_minimum(scores)),
    ]
    return StudyResult(
        "Is the spin kernel better than a Gaussian?",
        answer,
        table,
        "Mean held-out scores. The contrast is the spin kernel's error over the Gaussian's, or its accuracy "
        "less the Gaussian's, with its 95 % interval.",
        "The tuned spin kernel against the tuned Gaussian on held-out rows, with 95 % intervals.",
        details,
        caveats,
    )


def _compare(name: str, scores: DataFrame) -> dict[str, Any]:
    main = with_default_minimum(scores)
    gap = contrast(main, SPIN, GAUSSIAN)
    models = {"linear": LINEAR, "gaussian": GAUSSIAN, "spin": SPIN}
    return {
        "dataset": name,
        "measure": MEASURES[main.task.iloc[0]],
        **{column: mean_score(main[main.model == model]) for column, model in models.items()},
        "contrast": gap.contrast,
        "low": gap.low,
        "high": gap.high,
        "better": verdict(scores, SPIN, GAUSSIAN, [GAUSSIAN, "neither", "spin"]),
    }


def _edge_note(scores: DataFrame) -> list[str]:
    shares = scores.groupby(["dataset", "model"], sort=False).width_at_edge.mean()
    limited = shares[shares > 0.5].index.unique("dataset")
    note = f"On {joined(limited)}, a kernel mostly chose the end of its grid of widths, which may limit it."
    return [note] if len(limited) else []
