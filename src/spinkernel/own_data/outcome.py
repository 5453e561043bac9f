"""What the models chose and predicted, as the tables of `results/own_data/`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from spinkernel.files.spreadsheet import Columns, columns_of
from spinkernel.files.table import Table
from spinkernel.learning.scores import held_out_scores
from spinkernel.learning.tuning import Tuning
from spinkernel.own_data.prepared_rows import Rows

LABELS = {
    "spin": "simulated spin kernel",
    "measured": "measured spin kernel",
    "virtual": "virtual-spectrometer kernel",
    "rbf": "Gaussian (RBF) kernel",
    "linear": "linear model",
}
SYMBOLS = {"spin": "τ", "measured": "N", "virtual": "N", "rbf": "γ", "linear": ""}
_PARAMETERS = {"spin": "tau", "measured": "N", "virtual": "N", "rbf": "gamma", "linear": ""}


@dataclass(frozen=True, eq=False)
class Outcome:
    rows: Rows
    tunings: dict[str, Tuning]
    predicted: dict[str, np.ndarray]
    """Each model's predictions for the test rows."""

    @property
    def score_name(self) -> str:
        return "accuracy" if self.rows.classes else "rmse"

    @property
    def strength_symbol(self) -> str:
        return "C" if self.rows.classes else "λ"

    def score_of(self, losses: np.ndarray) -> np.ndarray:
        return 1 - losses if self.rows.classes else np.sqrt(losses)

    @cached_property
    def scores(self) -> dict[str, dict[str, Any]]:
        truth = self.rows.targets[~self.rows.training]
        return {
            model: held_out_scores(self.rows.task, truth, self.predicted, model) for model in self.tunings
        }

    def score_table(self) -> Columns:
        return columns_of(
            self._cell(model, *tuning.best) | self.scores[model] for model, tuning in self.tunings.items()
        )

    def tuning_table(self) -> Columns:
        return columns_of(
            self._cell(model, row, column)
            for model, tuning in self.tunings.items()
            for row, column in np.ndindex(tuning.losses.shape)
        )

    def test_table(self) -> Columns:
        rows, test = self.rows, ~self.rows.training
        given = {"line": rows.lines[test], rows.target: rows.labels(rows.targets[test])}
        return prediction_table(rows, given, rows.values[test], self.predicted)

    def _cell(self, model: str, row: int, column: int) -> dict[str, Any]:
        tuning = self.tunings[model]
        return {
            "model": model,
            "parameter": _PARAMETERS[model],
            "value": tuning.settings[row] if _PARAMETERS[model] else None,
            "C" if self.rows.classes else "lambda": tuning.strengths[column],
            f"cross_validated_{self.score_name}": self.score_of(tuning.losses[row, column]),
        }


def other_columns(table: Table, features: list[str]) -> Columns:
    """What a file holds besides the features, such as names, by which its rows can be told apart."""
    used = set(map(table.position, features))
    others = {
        name: table.texts(index) for index, name in enumerate(table.names) if name and index not in used
    }
    return {"line": table.lines} | others


def prediction_table(
    rows: Rows, given: Columns, values: np.ndarray, predicted: dict[str, np.ndarray]
) -> Columns:
    names = np.array(rows.features)
    return (
        given
        | dict(zip(rows.features, values.T, strict=True))
        | {f"predicted_{model}": rows.labels(each) for model, each in predicted.items()}
        | {"outside_range": ["; ".join(names[outside]) for outside in rows.outside(values)]}
    )
