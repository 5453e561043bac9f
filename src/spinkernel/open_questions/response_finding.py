"""Where does the spin kernel win?"""

from typing import Any

from pandas import DataFrame

from spinkernel.open_questions.conclusion import PROTOCOL, Conclusion, contrast, extent, mean_score
from spinkernel.open_questions.variants import GAUSSIAN, SPIN
from spinkernel.report.typesetting import joined

CLEAR_WIN = 0.5
"""The spin kernel's error over that of the best classical kernel, up to which it is far ahead."""


def conclude(trials: DataFrame) -> Conclusion:
    cells = trials.groupby(["cycles", "blocks", "rows"])
    table = DataFrame(_compare(rows) for _, rows in cells)
    trains = table.groupby(["cycles", "blocks"]).ratio.transform("max")
    far_ahead, others = table[trains <= CLEAR_WIN], table[trains > CLEAR_WIN]
    if len(far_ahead):
        outcome = (
            f"the spin kernel has {extent(far_ahead.ratio)} times the error of the best classical kernel at "
            f"{_trains(far_ahead)}"
        )
    else:
        outcome = (
            "no train gives the spin kernel half the best classical error at every number of training rows"
        )
    caveats = [
        f"At {_trains(others)} it is not always that far ahead: it has {extent(others.ratio)} times the "
        "error."
    ] if len(others) else []  # fmt: skip
    caveats.append(
        "This is a well-matched prior and no quantum advantage: the kernel's few spins are easy to simulate, "
        "and the targets come from a classical model."
    )
    details = [
        "An input is the phases of D blocks of N cycles, uniform on 180°, and its target is the share of "
        "the z magnetisation that the virtual adamantane lattice keeps. The targets carry the model's "
        "sampling noise, which no kernel can predict. The spin kernel is thermal, takes the phases as they "
        "are, and has random couplings that know nothing of adamantane.",
        "The classical kernels are Gaussians: on the phases, and on five sets of features that know the "
        "symmetry. With the arrows exp(2ix), these are the arrows themselves, the turns between "
        "neighbours, the cosines between all pairs, the length of their sum, and that length for every run "
        "of neighbours. The best is picked afterwards, by its test error, which favours the classical side.",
        PROTOCOL,
    ]
    return Conclusion(
        "Where does the spin kernel win?",
        f"In learning how the virtual lattice answers to D blocks of N cycles of pulses, {outcome}.",
        table,
        "Held-out RMS errors on virtual data. The ratio is the spin kernel's over the best classical "
        "kernel's, with its 95 % interval.",
        "Learning curves on the virtual lattice's response to pulse phases. The dotted line is the spread of "
        "the targets, which a constant prediction would reach.",
        details,
        caveats,
    )


def _compare(trials: DataFrame) -> dict[str, Any]:
    errors = {str(model): mean_score(rows) for model, rows in trials.groupby("model")}
    best = min(sorted(errors.keys() - {SPIN}), key=errors.__getitem__)
    gap = contrast(trials, SPIN, best)
    return {
        **{key: trials[key].iloc[0] for key in ("source", "cycles", "blocks", "rows")},
        "gaussian": errors[GAUSSIAN],
        "best_classical": errors[best],
        "its_features": "phases" if best == GAUSSIAN else best,
        "spin": errors[SPIN],
        "ratio": gap.contrast,
        "low": gap.low,
        "high": gap.high,
    }


def _trains(table: DataFrame) -> str:
    return joined(
        f"N = {cycles} (D = {', '.join(map(str, rows.blocks.unique()))})"
        for cycles, rows in table.groupby("cycles")
    )
