"""The models' scores on the test rows, and the tables of `results/own_data/`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from spinkernel.files.cells import Kind, kind_of_values
from spinkernel.files.spreadsheet import Columns, columns_of
from spinkernel.files.table import Table
from spinkernel.learning.encoding import Features, select_rows
from spinkernel.learning.scores import HeldOut
from spinkernel.own_data.families import SPIN, Predictions, Search
from spinkernel.own_data.prepared_rows import Rows

# Errors on neighbouring days are alike, so intervals use the means over this many periods (batch means).
_TEST_PERIODS = 10


@dataclass(frozen=True, eq=False)
class Comparison:
    """The tuned models and their predictions, scored on the test rows of the user's table."""

    rows: Rows
    searches: dict[str, Search]
    """The grid search of each model, except those whose kernels are all incomplete."""
    predictions: Predictions

    @cached_property
    def held_out(self) -> HeldOut:
        """The test rows. Their independent units are groups, periods of time, or sets of copies."""
        rows, test = self.rows, ~self.rows.training
        if rows.times is not None:
            distinct, ranks = np.unique(rows.times[test], return_inverse=True)
            periods = ranks * _TEST_PERIODS // len(distinct)
            return HeldOut(rows.task, rows.targets[test], rows.balanced, periods, groups_are_periods=True)
        units = rows.copies if rows.groups is None else rows.groups
        return HeldOut(rows.task, rows.targets[test], rows.balanced, None if units is None else units[test])

    @cached_property
    def coverage(self) -> dict[str, float]:
        """How often `std_spin` covers the test rows' errors, as in `HeldOut.coverage`. Empty for classes."""
        deviations = self.predictions.certainty[: len(self.held_out.truth)]
        return {} if self.rows.classes else self.held_out.coverage(self.predicted[SPIN], deviations)

    @cached_property
    def predicted(self) -> dict[str, np.ndarray]:
        """Each model's predictions for the test rows."""
        return {model: each[: len(self.held_out.truth)] for model, each in self.predictions.values.items()}

    @cached_property
    def scores(self) -> dict[str, dict[str, float]]:
        """Each model's test scores, by the names of `HeldOut.scores`."""
        return {model: self.held_out.scores(each) for model, each in self.predicted.items()}

    @property
    def score_name(self) -> str:
        """The name of the score by which models are compared, as columns spell it."""
        return "balanced_accuracy" if self.rows.balanced else "accuracy" if self.rows.classes else "rmse"

    @property
    def score_label(self) -> str:
        """The name of that score in a sentence."""
        return self.score_name.replace("_", " ").replace("rmse", "RMS error")

    @property
    def regularisation_symbol(self) -> str:
        """The symbol of the tuned regularisation: C for classes, and λ for regression."""
        return "C" if self.rows.classes else "λ"

    def tuning_scores(self, model: str) -> np.ndarray:
        """Return the (choices, regularisations) criterion of a model's tuning: log loss or RMS error."""
        losses = self.searches[model].tuning.losses
        return losses if self.rows.classes else np.sqrt(losses)

    def main_score(self, model: str) -> tuple[float, ...]:
        """Return the model's test score of the name `score_name`, and the ends of its 95 % interval."""
        names = (f"test_{self.score_name}", "low", "high")
        if self.rows.balanced:
            names = ("balanced_accuracy", "balanced_low", "balanced_high")
        return tuple(self.scores[model][name] for name in names)

    def against_spin(self, model: str) -> tuple[bool, float]:
        """Return whether the model scores better than the simulated spin kernel, and the p-value."""
        return self.held_out.compare(self.predicted[model], self.predicted[SPIN])

    def score_table(self) -> Columns:
        """Return `scores.csv`: each model's test scores and chosen hyperparameters."""
        return columns_of(
            {"model": model}
            | scores
            | {"p_against_spin": None if model == SPIN else self.against_spin(model)[1]}
            | (self._cell(model, *self.searches[model].tuning.best) if model in self.searches else {})
            | (self.coverage if model == SPIN else {})
            for model, scores in self.scores.items()
        )

    def tuning_table(self) -> Columns:
        """Return `tuning.csv`: the cross-validated score of every cell of every grid."""
        return columns_of(
            self._cell(model, row, column)
            for model, search in self.searches.items()
            for row, column in np.ndindex(search.tuning.losses.shape)
        )

    def diagnostics_table(self) -> Columns:
        """Return `diagnostics.csv`: the diagnostics of each chosen kernel's Gram matrix."""
        return columns_of(
            {"model": model} | {name: value for name, value in found.items() if name != "confused_pair"}
            for model, found in self.predictions.diagnostics.items()
        )

    def test_table(self) -> Columns:
        """Return `test_rows.csv`: each test row with every model's prediction."""
        rows, test = self.rows, ~self.rows.training
        given = [(rows.target, self.held_out.truth)]
        if rows.group and rows.groups is not None:
            given.append((rows.group, rows.groups[test]))
        return self._row_table(rows.lines[test], given, select_rows(rows.features, test), slice(test.sum()))

    def new_table(self, table: Table, features: Features) -> Columns:
        """Return `predictions.csv` for the second file. Its other columns, such as names, are copied."""
        used = set(map(table.position, features))
        others = [
            (name, table.texts(index)) for index, name in enumerate(table.names) if name and index not in used
        ]
        return self._row_table(table.lines, others, features, slice(len(self.held_out.truth), None))

    def _row_table(
        self, lines: Iterable[int], given: list[tuple[str, Any]], features: Features, part: slice
    ) -> Columns:
        """Return the rows' lines, the `given` columns, the features, and this `part` of the predictions."""
        users_columns: Columns = {}
        for name, values in [*given, *((name, as_written(values)) for name, values in features.items())]:
            users_columns[_free_name(name, users_columns)] = values
        outside = self.rows.outside(features)
        names = np.array(list(outside))
        results = {f"predicted_{model}": each[part] for model, each in self.predictions.values.items()} | {
            "probability_spin" if self.rows.classes else "std_spin": self.predictions.certainty[part],
            "outside_range": ["; ".join(names[row]) for row in np.transpose(list(outside.values()))],
        }
        return (
            {_free_name("line", users_columns): lines}
            | users_columns
            | {_free_name(name, users_columns): each for name, each in results.items()}
        )

    def _cell(self, model: str, row: int, column: int) -> dict[str, Any]:
        """Return the hyperparameters and the cross-validated scores of one cell of a model's grid."""
        search, criterion = self.searches[model], self.tuning_scores(model)[row, column]
        cell = {"model": model, **vars(search.choices[row])}
        regularisation, error_rates = search.tuning.regularisations[column], search.tuning.error_rates
        if error_rates is None:
            return cell | {"lambda": regularisation, "cross_validated_rmse": criterion}
        accuracy = {f"cross_validated_{self.score_name}": 1 - error_rates[row, column]}
        return cell | {"C": regularisation} | accuracy | {"cross_validated_log_loss": criterion}


def _free_name(name: str, columns: Columns) -> str:
    """Return the name, with underscores added until no column has it."""
    return _free_name(f"{name}_", columns) if name in columns else name


def as_written(values: np.ndarray) -> np.ndarray:
    """Return a feature's values, with dates as ISO 8601 texts."""
    if kind_of_values(values) is not Kind.DATE:
        return values
    has_times = np.any(values > values.astype("datetime64[D]"))
    return np.where(np.isnan(values), "", np.datetime_as_string(values, "s" if has_times else "D"))
