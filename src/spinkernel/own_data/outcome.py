"""What the models chose and predicted, as the tables of `results/own_data/`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from spinkernel.files.cells import Kind, kind_of_values
from spinkernel.files.spreadsheet import Columns, columns_of
from spinkernel.files.table import Table
from spinkernel.learning.columns import Features, select_rows
from spinkernel.learning.scores import HeldOut
from spinkernel.own_data.families import SPIN, Predictions, Search
from spinkernel.own_data.prepared_rows import Rows


@dataclass(frozen=True, eq=False)
class Outcome:
    rows: Rows
    searches: dict[str, Search]
    """Of the models that had something to choose among."""
    predictions: Predictions

    @cached_property
    def held_out(self) -> HeldOut:
        rows, test = self.rows, ~self.rows.training
        return HeldOut(
            rows.task, rows.targets[test], rows.balanced, None if rows.groups is None else rows.groups[test]
        )

    @cached_property
    def predicted(self) -> dict[str, np.ndarray]:
        """Each model's predictions for the test rows."""
        return {model: each[: len(self.held_out.truth)] for model, each in self.predictions.values.items()}

    @cached_property
    def scores(self) -> dict[str, dict[str, float]]:
        return {model: self.held_out.scores(each) for model, each in self.predicted.items()}

    @property
    def score_name(self) -> str:
        """Of the score by which models are tuned and judged."""
        return "balanced_accuracy" if self.rows.balanced else "accuracy" if self.rows.classes else "rmse"

    @property
    def score_label(self) -> str:
        return self.score_name.replace("_", " ").replace("rmse", "RMS error")

    @property
    def strength_symbol(self) -> str:
        return "C" if self.rows.classes else "λ"

    def score_of(self, losses: np.ndarray) -> np.ndarray:
        return 1 - losses if self.rows.classes else np.sqrt(losses)

    def judged_score(self, model: str) -> tuple[float, ...]:
        """The test score of that name, and the ends of its interval."""
        names = (f"test_{self.score_name}", "low", "high")
        if self.rows.balanced:
            names = ("balanced_accuracy", "balanced_low", "balanced_high")
        return tuple(self.scores[model][name] for name in names)

    def against_spin(self, model: str) -> tuple[bool, float]:
        """Whether the model's score is better than the simulated kernel's, and the p-value of that."""
        return self.held_out.compare(self.predicted[model], self.predicted[SPIN])

    def score_table(self) -> Columns:
        return columns_of(
            {"model": model}
            | scores
            | {"p_against_spin": None if model == SPIN else self.against_spin(model)[1]}
            | (self._cell(model, *self.searches[model].tuning.best) if model in self.searches else {})
            for model, scores in self.scores.items()
        )

    def tuning_table(self) -> Columns:
        return columns_of(
            self._cell(model, row, column)
            for model, search in self.searches.items()
            for row, column in np.ndindex(search.tuning.losses.shape)
        )

    def diagnostics_table(self) -> Columns:
        return columns_of(
            {"model": model} | {name: value for name, value in found.items() if name != "confused_pair"}
            for model, found in self.predictions.diagnostics.items()
        )

    def test_table(self) -> Columns:
        rows, test = self.rows, ~self.rows.training
        given = [(rows.target, self.held_out.truth)]
        if rows.group and rows.groups is not None:
            given.append((rows.group, rows.groups[test]))
        return self._row_table(rows.lines[test], given, select_rows(rows.features, test), slice(test.sum()))

    def new_table(self, table: Table, features: Features) -> Columns:
        """For the second file, whose other columns, such as names, tell its rows apart."""
        used = set(map(table.position, features))
        others = [
            (name, table.texts(index)) for index, name in enumerate(table.names) if name and index not in used
        ]
        return self._row_table(table.lines, others, features, slice(len(self.held_out.truth), None))

    def _row_table(
        self, lines: Iterable[int], given: list[tuple[str, Any]], features: Features, part: slice
    ) -> Columns:
        theirs: Columns = {}
        for name, values in [*given, *((name, _written(values)) for name, values in features.items())]:
            theirs[_unused(name, theirs)] = values
        outside = self.rows.outside(features)
        names = np.array(list(outside))
        ours = {f"predicted_{model}": each[part] for model, each in self.predictions.values.items()} | {
            "probability_spin" if self.rows.classes else "std_spin": self.predictions.certainty[part],
            "outside_range": ["; ".join(names[row]) for row in np.transpose(list(outside.values()))],
        }
        return (
            {_unused("line", theirs): lines}
            | theirs
            | {_unused(name, theirs): each for name, each in ours.items()}
        )

    def _cell(self, model: str, row: int, column: int) -> dict[str, Any]:
        search = self.searches[model]
        return {
            "model": model,
            **vars(search.choices[row]),
            "C" if self.rows.classes else "lambda": search.tuning.strengths[column],
            f"cross_validated_{self.score_name}": self.score_of(search.tuning.losses[row, column]),
        }


def _unused(name: str, columns: Columns) -> str:
    """The user's columns keep their names, so a later one of that name gains an underscore."""
    return _unused(f"{name}_", columns) if name in columns else name


def _written(values: np.ndarray) -> np.ndarray:
    if kind_of_values(values) is not Kind.DATE:
        return values
    has_times = np.any(values > values.astype("datetime64[D]"))
    return np.where(np.isnan(values), "", np.datetime_as_string(values, "s" if has_times else "D"))
