"""Study 1: is the spin kernel better than a Gaussian?"""

from typing import Any

import numpy as np
from pandas import DataFrame

from spinkernel.learning.scores import mean_interval
from spinkernel.open_questions.conclusion import Conclusion
from spinkernel.report.typesetting import joined

SPIN, GAUSSIAN, NEITHER = "spin", "Gaussian", "undecided"


def conclude(trials: DataFrame) -> Conclusion:
    table = DataFrame(_compare(str(name), rows) for name, rows in trials.groupby("dataset", sort=False))
    named = {
        winner: joined(f"{row.dataset} ({_gap(row)})" for row in table[table.better == winner].itertuples())
        for winner in (SPIN, GAUSSIAN)
    }
    count = table.better.value_counts()
    paragraphs = [
        f"Of {len(table)} datasets, the spin kernel is better on {count.get(SPIN, 0)} and the Gaussian on "
        f"{count.get(GAUSSIAN, 0)}. For the spin kernel: {named[SPIN]}. For the Gaussian: {named[GAUSSIAN]}. "
        f"The interval leaves it open on {joined(table.dataset[table.better == NEITHER])}.",
        "Both kernels see the same angles, splits and folds, and choose among equally many widths and the "
        "same values of regularisation, on training rows alone. The intervals are 95 % intervals of the "
        "paired difference, one for each dataset, and allow for the rows that splits of real data share.",
    ]
    if len(limited := table.dataset[(table.spin_at_edge > 0.5) | (table.gaussian_at_edge > 0.5)]):
        paragraphs.append(
            f"On {joined(limited)} most trials chose a value at the edge of a grid, so a wider grid may "
            "change the comparison there."
        )
    caption = (
        "Held-out scores. For accuracy, the mean and the spin kernel's lead; for the RMS error, the "
        "geometric mean and the spin kernel's error over the Gaussian's. The last columns give the median τ "
        "and the share of trials that chose the edge of a grid."
    )
    return Conclusion(
        "Is the spin kernel better than a Gaussian?",
        paragraphs,
        table,
        caption,
        "The tuned spin kernel against the tuned Gaussian on held-out rows, with 95 % intervals.",
    )


def _compare(name: str, rows: DataFrame) -> dict[str, Any]:
    regression = rows.task.iloc[0] == "regression"
    # Errors of noise-free functions differ by orders of magnitude, so their logarithms are compared.
    forth, back = (np.log, np.exp) if regression else (np.asarray, np.asarray)
    spin, gaussian = forth(rows.spin_score), forth(rows.gaussian_score)
    mean, low, high = mean_interval(spin - gaussian, rows.overlap.iloc[0])
    return {
        "dataset": name,
        "measure": "RMS error" if regression else "accuracy",
        "trials": len(rows),
        "spin": float(back(spin.mean())),
        "gaussian": float(back(gaussian.mean())),
        **{key: float(back(value)) for key, value in (("contrast", mean), ("low", low), ("high", high))},
        "better": NEITHER if low <= 0 <= high else SPIN if (mean < 0) == regression else GAUSSIAN,
        "tau": rows.spin_setting.quantile(0.5, interpolation="lower"),
        "spin_at_edge": rows.spin_at_edge.mean(),
        "gaussian_at_edge": rows.gaussian_at_edge.mean(),
    }


def _gap(row: Any) -> str:
    form = ".1%" if row.measure == "accuracy" else ".3g"
    return f"{row.measure} {row.spin:{form}} against the Gaussian's {row.gaussian:{form}}"
