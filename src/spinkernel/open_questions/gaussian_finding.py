"""Is the spin kernel better than a Gaussian?"""

from typing import Any

from pandas import DataFrame

from spinkernel.open_questions.conclusion import (
    MEASURES,
    PROTOCOL,
    TURNS_ON_THE_FLOOR,
    Conclusion,
    at_main_floor,
    contrast,
    counted,
    largest_gaps,
    mean_score,
    verdict,
)
from spinkernel.open_questions.variants import GAUSSIAN, LINEAR, SPIN
from spinkernel.report.typesetting import joined


def conclude(trials: DataFrame) -> Conclusion:
    by_dataset = trials.groupby("dataset", sort=False)
    table = DataFrame(_compare(str(name), rows) for name, rows in by_dataset)
    ahead, behind = (table[table.better == winner] for winner in ("spin", GAUSSIAN))
    if len(ahead) or len(behind):
        finding = (
            f"Of {len(table)} datasets, the spin kernel is clearly better on {counted(ahead)}, and a "
            f"Gaussian on {counted(behind)}."
        )
    else:
        finding = (
            f"Neither kernel is clearly better on any of {len(table)} datasets, and their mean scores differ "
            f"by at most {largest_gaps(table)}."
        )
    caveats = []
    if len(unsteady := table.dataset[table.better == TURNS_ON_THE_FLOOR]):
        caveats.append(
            f"On {joined(unsteady)} the verdict changes with the least λ tried, so it counts for neither."
        )
    nonlinear = [
        name for name, rows in by_dataset if contrast(at_main_floor(rows), GAUSSIAN, LINEAR).lead > 0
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
        *_edge_note(at_main_floor(trials)),
    ]
    return Conclusion(
        "Is the spin kernel better than a Gaussian?",
        finding,
        table,
        "Mean held-out scores. The contrast is the spin kernel's error over the Gaussian's, or its accuracy "
        "less the Gaussian's, with its 95 % interval.",
        "The tuned spin kernel against the tuned Gaussian on held-out rows, with 95 % intervals.",
        details,
        caveats,
    )


def _compare(name: str, trials: DataFrame) -> dict[str, Any]:
    main = at_main_floor(trials)
    gap = contrast(main, SPIN, GAUSSIAN)
    models = {"linear": LINEAR, "gaussian": GAUSSIAN, "spin": SPIN}
    return {
        "dataset": name,
        "measure": MEASURES[main.task.iloc[0]],
        **{column: mean_score(main[main.model == model]) for column, model in models.items()},
        "contrast": gap.contrast,
        "low": gap.low,
        "high": gap.high,
        "better": verdict(trials, SPIN, GAUSSIAN, [GAUSSIAN, "neither", "spin"]),
    }


def _edge_note(trials: DataFrame) -> list[str]:
    shares = trials.groupby(["dataset", "model"], sort=False).width_at_edge.mean()
    limited = shares[shares > 0.5].index.unique("dataset")
    note = f"On {joined(limited)}, a kernel mostly chose the end of its grid of widths, which may limit it."
    return [note] if len(limited) else []
