"""What the user should know before trusting the scores."""

from collections.abc import Iterator

import numpy as np

from spinkernel.own_data.outcome import LABELS, SYMBOLS, Outcome
from spinkernel.own_data.prepared_rows import Rows


def notes_on(outcome: Outcome) -> list[str]:
    rows = outcome.rows
    ranges = range_notes(rows, rows.file, rows.lines.tolist(), rows.values)
    return [*_edge_notes(outcome), *ranges, *_column_notes(rows)]


def _edge_notes(outcome: Outcome) -> Iterator[str]:
    grids = {"spin": "own_data.taus", "rbf": "its grid"}
    strengths = "tuning.svm_penalties" if outcome.rows.classes else "tuning.ridge_lambdas"
    for model, tuning in outcome.tunings.items():
        setting_edge, strength_edge = tuning.edges
        for symbol, value, edge, grid in (
            (SYMBOLS[model], tuning.setting, setting_edge, grids.get(model, "the acquisitions")),
            (outcome.strength_symbol, tuning.strength, strength_edge, strengths),
        ):
            if edge:
                yield (
                    f"The best {symbol} of the {LABELS[model]}, {value:g}, lies at the edge: it is the "
                    f"{edge} in {grid}, so a better one may lie beyond."
                )


def range_notes(rows: Rows, file: str, lines: list[int], values: np.ndarray) -> Iterator[str]:
    outside = rows.outside(values)
    if outside.any():
        low, high = np.transpose(rows.ranges)
        excess = np.maximum(low - values, values - high) / np.where(high > low, high - low, 1)
        row, column = np.unravel_index(np.argmax(excess), excess.shape)
        yield (
            f"In {file}, {outside.any(axis=1).sum():,} row(s) have a value outside its range. The farthest "
            f"is on line {lines[row]}: {rows.features[column]} is {values[row, column]:g}, and its range is "
            f"{low[column]:g} to {high[column]:g}. No angle wraps round: the scale goes on from "
            f"±{rows.span_deg / 2:g}° to ±{rows.limit_deg:g}°, and is held there."
        )


def _column_notes(rows: Rows) -> Iterator[str]:
    for name, (low, high), values in zip(rows.features, rows.ranges, rows.values.T, strict=True):
        if low == high:
            yield f"Column {name} is constant in the training rows, so the models learn nothing from it."
        elif len(rows.features) > 1 and np.all(np.diff(values) == 1):
            yield (
                f"Column {name} counts the rows. If it is no feature, list it in own_data.ignore: "
                "in sorted data it gives the target away."
            )
