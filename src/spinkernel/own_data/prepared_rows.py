"""The user's rows, checked, split and scaled, and the file that holds them."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from spinkernel.files.archives import load_archive, save_archive

# Bounds the memory of a long file. The states of the training rows are made anew for each batch.
PREDICTION_BATCH = 10_000


@dataclass(frozen=True, eq=False)
class Rows:
    file: str
    target: str
    features: list[str]
    classes: list[str]
    """Empty for regression."""
    ranges: list[list[float]]
    """The (low, high) of each feature, which is scaled onto `span_deg`."""
    span_deg: float
    limit_deg: float
    """The angle at which a value far outside its range is held."""
    lines: np.ndarray
    """Each row's line in the file."""
    values: np.ndarray
    """(rows, features), as in the file."""
    targets: np.ndarray
    """Numbers, or indices into `classes`."""
    training: np.ndarray
    """True for a training row, false for a test row."""
    training_angles: np.ndarray

    @property
    def task(self) -> str:
        return "classification" if self.classes else "regression"

    def outside(self, values: np.ndarray) -> np.ndarray:
        """Which of these (rows, features) values lie outside their range."""
        low, high = np.transpose(self.ranges)
        return (values < low) | (values > high)

    def labels(self, targets: np.ndarray) -> list[Any]:
        """Targets or predictions as the user writes them."""
        return [self.classes[index] for index in targets] if self.classes else targets.tolist()


def save_rows(path: str, rows: Rows) -> None:
    fields = asdict(rows)
    arrays = {name: fields.pop(name) for name in list(fields) if isinstance(fields[name], np.ndarray)}
    save_archive(path, fields, **arrays)


def load_rows(path: str) -> Rows:
    description, arrays = load_archive(path)
    fields: dict[str, Any] = description | arrays
    return Rows(**fields)
