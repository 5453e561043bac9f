"""Does another Hamiltonian give a better kernel than Eq. 14?"""

from collections.abc import Iterator
from typing import Any

from pandas import DataFrame, concat

from spinkernel.open_questions.comparison import GAUSSIAN, LINEAR, SPIN
from spinkernel.open_questions.results import (
    DEPENDS_ON_MINIMUM,
    MEASURES,
    PROTOCOL,
    StudyResult,
    contrast,
    counted,
    mean_score,
    value_range,
    verdict,
    with_default_minimum,
)

_RESPONSE = "virtual pulse response"
_WORDS = ("worse", "level", "better")


def conclude(scores: DataFrame) -> StudyResult:
    """Compare each Hamiltonian with Eq. 14 on the synthetic tasks and on the lattice's response to pulses.

    The response, whose scores have a `source`, counts at its median number of training rows.
    """
    responses = scores[scores.source.notna()]
    rows = int(responses.rows.quantile(0.5, interpolation="lower"))
    response = responses[responses.rows == rows]
    tasks = concat([scores[scores.source.isna()], response.assign(dataset=_RESPONSE)])
    table = DataFrame(row for _, each in tasks.groupby("dataset", sort=False) for row in _compare(each))
    synthetic = table[table.dataset != _RESPONSE]
    ahead, behind = (synthetic[synthetic.verdict == word] for word in ("better", "worse"))
    answer = (
        f"Of {len(synthetic)} comparisons on synthetic tasks, another Hamiltonian clearly beats Eq. 14 in "
        f"{counted(ahead)}, loses to it in {counted(behind)}, and beats a Gaussian in "
        f"{(synthetic.against_gaussian == 'better').sum() or 'none'}."
    )
    caveats = [
        "On the virtual lattice's response to pulses, which follows Eq. 14, the others have "
        f"{value_range(table.contrast[table.dataset == _RESPONSE])} times its error."
    ]
    if unsteady := (table[["verdict", "against_gaussian"]] == DEPENDS_ON_MINIMUM).sum().sum():
        caveats.append(
            f"Verdicts that change with the minimum λ count for no side. The table has {unsteady}."
        )
    details = [
        "Each Hamiltonian is Σ d (ξx IxIx + ξy IyIy + ξz IzIz) on the same random couplings, evolved "
        "exactly. Eq. 14 is ξ = (−1, 1, 0). The tasks and their encoding are the synthetic ones of the "
        "comparison with a Gaussian. The last is the virtual lattice's response to pulses, at "
        f"N = {response.cycles.iloc[0]:g}, D = {response.blocks.iloc[0]:g} and {rows} training rows.",
        PROTOCOL,
    ]
    return StudyResult(
        "Does another Hamiltonian give a better kernel?",
        answer,
        table,
        "Mean held-out scores. The contrast is the error over that of Eq. 14, or the accuracy minus that of "
        "Eq. 14, with its 95 % interval. The last column is the same verdict against a tuned Gaussian.",
        "Each Hamiltonian's tuned kernel against that of Eq. 14 on held-out rows, with 95 % intervals.",
        details,
        caveats,
    )


def _compare(scores: DataFrame) -> Iterator[dict[str, Any]]:
    """Yield a row of the table for each other Hamiltonian, from the scores on one dataset."""
    main, has_gaussian = with_default_minimum(scores), (scores.model == GAUSSIAN).any()
    for model, rows in main[~main.model.isin([SPIN, GAUSSIAN, LINEAR])].groupby("model", sort=False):
        gap = contrast(main, str(model), SPIN)
        yield {
            "dataset": rows.dataset.iloc[0],
            "measure": MEASURES[rows.task.iloc[0]],
            "hamiltonian": model,
            "score": mean_score(rows),
            "contrast": gap.contrast,
            "low": gap.low,
            "high": gap.high,
            "verdict": verdict(scores, str(model), SPIN, _WORDS),
            "against_gaussian": verdict(scores, str(model), GAUSSIAN, _WORDS) if has_gaussian else None,
        }
