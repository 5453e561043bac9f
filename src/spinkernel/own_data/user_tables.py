"""Reading the user's CSV files into checked columns, and setting the test rows aside.

Planning imports this module, so that a bad file is refused before any job starts.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from spinkernel.config.own_data import TableSettings
from spinkernel.errors import InputError
from spinkernel.files.cells import Kind, kind_of_texts, kind_of_values, missing_in, read_cells
from spinkernel.files.spreadsheet import read_table
from spinkernel.files.table import Table
from spinkernel.learning.encoding import Features, select_rows
from spinkernel.learning.splits import training_mask
from spinkernel.own_data import checks
from spinkernel.own_data.prepared_rows import Rows

MIN_ROWS = 20
MAX_ROWS = 10_000
MAX_NEW_ROWS = 100_000
MAX_FEATURES = 100
MAX_MEGABYTES = 50


def read_rows(settings: TableSettings, new_files: Iterable[str] = ()) -> tuple[Rows, int]:
    """The rows, and how many more the files to predict for hold.

    Raises one `InputError` that lists all that is wrong with any of the files.
    """
    if settings.file is None or settings.target is None or settings.task is None:
        raise InputError("config.yaml: own_data.file needs own_data.target and own_data.task as well")
    named = [settings.target, *(settings.features or ()), *settings.ignore, *settings.categories]
    reader = _Reader(settings.file, [*named, settings.group] if settings.group else named, MAX_ROWS)
    table = reader.table
    reader.problems += checks.summary_row_problems(table)
    target, targets = reader.targets(settings.target, settings.task)
    used = ~missing_in(targets)
    group, groups = reader.groups(settings.group, used)
    features = reader.features(settings, {target, group})
    ranges = reader.ranges(settings.ranges, features)
    if len(table) < MIN_ROWS or (used.sum() < MIN_ROWS and not reader.problems):
        count = min(len(table), used.sum() or len(table))
        reader.problems.append(f"{table.path}: {count} rows are too few to tune and test on; give {MIN_ROWS}")
    new_rows = 0
    for path in new_files:
        try:
            new_rows += len(read_new_rows(path, features, bool(settings.phases))[0])
        except _Problems as refusal:
            reader.problems += refusal.problems
    reader.raise_problems()
    targets, groups = targets[used], None if groups is None else groups[used]
    if settings.task == "classification" and all(
        re.fullmatch(r"-?[0-9]{1,15}", label) for label in targets.tolist()
    ):
        targets = targets.astype(int)
    lines = np.array(table.lines)
    rows = Rows(
        file=table.path,
        target=str(target),
        task=settings.task,
        group=group,
        phases=settings.phases,
        ranges=ranges,
        skipped_lines=lines[~used].tolist(),
        features=select_rows(features, used),
        lines=lines[used],
        targets=targets,
        groups=groups,
        training=training_mask(targets, settings.task, settings.test_fraction, settings.seed, groups),
    )
    if len(np.unique(targets[rows.training])) < 2:
        raise InputError(f"{table.path}: column {target} has one value in all the training rows")
    if len(rows.constant_features) == len(features):
        raise InputError(f"{table.path}: every feature is constant in the training rows")
    return rows, new_rows


def read_new_rows(path: str, like: Features, phases: bool = False) -> tuple[Table, Features]:
    """The file to predict for, and its features with the names, order and kinds of those in `like`."""
    reader = _Reader(path, list(like), MAX_NEW_ROWS)
    features = {
        name: reader.column(found, kind_of_values(values), complete=phases)
        for name, values in like.items()
        for found in reader.names([name])
    }
    reader.raise_problems()
    return reader.table, features


class _Problems(InputError):
    """One error that lists several problems."""

    def __init__(self, problems: list[str]) -> None:
        self.problems = problems
        heading = [f"own_data has {len(problems)} problems:"] * (len(problems) > 1)
        super().__init__("\n  ".join(heading + problems))


class _Reader:
    """Reads columns of one file. It collects problems in `problems`, so that all are reported together."""

    def __init__(self, path: str, columns: list[str], max_rows: int) -> None:
        if Path(path).is_file() and (size := Path(path).stat().st_size / 1e6) > MAX_MEGABYTES:
            raise InputError(f"{path}: {size:,.0f} MB is more than the limit of {MAX_MEGABYTES} MB")
        self.table = read_table(path, columns, may_lack=True)
        if len(self.table) > max_rows:
            raise InputError(f"{path}: {len(self.table):,} rows are more than the limit of {max_rows:,}")
        self.problems: list[str] = []

    def raise_problems(self) -> None:
        if self.problems:
            raise _Problems(list(dict.fromkeys(self.problems)))

    def names(self, typed: Iterable[str]) -> list[str]:
        """Return these names as the header spells them. One that it lacks, or has twice, is a problem."""
        found = []
        for name in typed:
            try:
                found.append(self.table.names[self.table.position(name)])
            except InputError as error:
                self.problems.append(str(error))
        return list(dict.fromkeys(found))

    def column(self, name: str, kind: Kind, *, complete: bool = False) -> np.ndarray:
        texts = self.table.texts(name)
        values, faults = read_cells(texts, kind, self.table.number)
        rows_by_cause = defaultdict(list)
        for row, (text, is_missing) in enumerate(zip(texts, missing_in(values), strict=True)):
            if text in faults or (complete and is_missing):
                rows_by_cause[faults.get(text, "is missing, which a phase may not be")].append(row)
        for cause, rows in rows_by_cause.items():
            sentence = f"{texts[rows[0]]!r} in column {name} {cause}"
            self.problems.append(checks.at_rows(self.table, np.array(rows), sentence))
        return values

    def targets(self, typed: str, task: str) -> tuple[str | None, np.ndarray]:
        for name in self.names([typed]):
            if task == "regression":
                return name, self.column(name, Kind.NUMBER)
            labels = self.column(name, Kind.CATEGORY)
            self.problems += checks.class_problems(self.table, name, labels)
            return name, labels
        return None, np.zeros(len(self.table))

    def groups(self, typed: str | None, used: np.ndarray) -> tuple[str | None, np.ndarray | None]:
        for name in self.names([typed] if typed else []):
            # As typed: the samples 1.1 and 1.10 are two.
            groups = np.where(self.column(name, Kind.CATEGORY) == "", "", self.table.texts(name))
            self.problems += checks.group_problems(self.table, name, groups, used)
            return name, groups
        return None, None

    def features(self, settings: TableSettings, reserved: set[str | None]) -> Features:
        """Return the feature columns, each read as its kind. `reserved` names the target and the group."""
        table, categories, ignored = self.table, self.names(settings.categories), self.names(settings.ignore)
        if settings.features:
            names = self.names(settings.features)
            for name in reserved.intersection(names):
                self.problems.append(
                    f"config.yaml: own_data.features holds the target or the group, {name!r}"
                )
        else:
            # pandas and R save their row numbers without a name. In sorted data those give the target away.
            names = self.names(name for name in table.names if name and name not in ignored)
        names = [name for name in names if name not in reserved and name not in ignored]
        if not 1 <= len(names) <= MAX_FEATURES:
            cause = f"there are {len(names)} feature columns; name 1 to {MAX_FEATURES} in own_data.features"
            self.problems.append(f"{table.path}: {cause}")
            self.raise_problems()
        features = {}
        for name in names:
            kind = Kind.CATEGORY if name in categories else kind_of_texts(table.texts(name))
            values = self.column(
                name, Kind.NUMBER if settings.phases else kind, complete=bool(settings.phases)
            )
            features[name] = values
            if name in categories or settings.phases:
                continue
            # A lone column is the feature that the user means, even if it counts: the days of a curve.
            is_chosen = settings.features or (len(names) == 1 and kind is Kind.NUMBER)
            if not is_chosen and (doubts := list(checks.unlisted_feature_problems(table, name, values))):
                self.problems += doubts
            elif kind is Kind.CATEGORY:
                advice = ", or list the column in own_data.categories to keep both"
                self.problems += checks.letter_case_problems(table, name, values, advice)
        return features

    def ranges(self, typed: Mapping[str, tuple[float, float]], features: Features) -> dict[str, list[float]]:
        """Return the config's ranges by the header's names, after checking each against its feature."""
        given = {name: list(bounds) for key, bounds in typed.items() for name in self.names([key])}
        for name, (low, high) in given.items():
            if name not in features or kind_of_values(features[name]) is not Kind.NUMBER:
                self.problems.append(
                    f"config.yaml: own_data.ranges names {name!r}, which is not a feature of numbers"
                )
            elif low >= high:
                self.problems.append(
                    f"config.yaml: own_data.ranges.{name} is [{low:g}, {high:g}], not [low, high]"
                )
            elif not np.any((low <= features[name]) & (features[name] <= high)):
                self.problems.append(
                    f"config.yaml: own_data.ranges.{name} holds none of that column's values"
                )
        return given
