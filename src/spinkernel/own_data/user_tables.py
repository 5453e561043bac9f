"""Reading the user's CSV files into checked columns, and setting the test rows aside.

Planning imports this module, so that a bad file is refused before any job starts.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import numpy as np

from spinkernel.config.own_data import TableSettings
from spinkernel.errors import InputError
from spinkernel.files.cells import Kind, kind_of_texts, kind_of_values, missing_in, read_cells, read_labels
from spinkernel.files.spreadsheet import read_table
from spinkernel.files.table import Table, user_name_key
from spinkernel.learning.encoding import Features, select_rows
from spinkernel.learning.splits import chronological_mask, distinct_rows, training_mask
from spinkernel.own_data import checks
from spinkernel.own_data.prepared_rows import Rows

MIN_ROWS = 20
MAX_ROWS = 10_000
MAX_NEW_ROWS = 100_000
MAX_FEATURES = 100
MAX_MEGABYTES = 50

_MIN_DISTINCT_ROWS = 8
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")
# A column is tried as dates only if its first cells are.
_SAMPLED_CELLS = 100


def read_rows(settings: TableSettings, new_files: Iterable[str] = ()) -> tuple[Rows, int]:
    """Read and check the user's table, and split it into training and test rows.

    Args:
        settings: the file, and what to learn from it.
        new_files: files to predict for. They are only checked and counted.

    Returns:
        The rows that have a target, and the number of rows in `new_files`.

    Raises:
        InputError: one error that lists all that is wrong with any of the files.
    """
    if settings.file is None or settings.target is None or settings.task is None:
        raise InputError("config.yaml: own_data.file needs own_data.target and own_data.task as well")
    named = [settings.target, *(settings.features or ()), *settings.ignore, *settings.categories]
    reader = _Reader(settings.file, [*named, settings.group] if settings.group else named, MAX_ROWS)
    table = reader.table
    reader.categories = reader.names(settings.categories)
    reader.problems += checks.summary_row_problems(table)
    target, targets = reader.targets(settings.target, settings.task)
    used = ~missing_in(targets)
    group, groups = reader.groups(settings.group, used)
    features = reader.features(settings, {target, group})
    ranges = reader.ranges(settings.ranges, features)
    time_column, times = (None, None) if settings.group or settings.split == "random" else reader.times(used)
    if len(table) < MIN_ROWS or (used.sum() < MIN_ROWS and not reader.problems):
        count = min(len(table), used.sum() or len(table))
        reader.problems.append(f"{table.path}: {count} rows are too few to tune and test on; give {MIN_ROWS}")
    new_rows = 0
    for path in new_files:
        try:
            new_rows += len(read_new_rows(path, features, bool(settings.phases), table.names)[0])
        except _Problems as refusal:
            reader.problems += refusal.problems
    reader.raise_problems()

    features, lines = select_rows(features, used), np.array(table.lines)
    targets, groups = _whole_numbers_as_integers(targets[used]), None if groups is None else groups[used]
    training, copies = _split(settings, features, targets, groups, times)
    rows = Rows(
        file=table.path,
        target=str(target),
        task=settings.task,
        group=group,
        phases=settings.phases,
        ranges=ranges,
        skipped_lines=lines[~used].tolist(),
        features=features,
        lines=lines[used],
        targets=targets,
        training=training,
        groups=groups,
        time_column=time_column,
        times=times,
        copies=copies,
    )
    if len(np.unique(targets[training])) < 2:
        advice = ", which are the earliest; for a random split, set own_data.split to random" * bool(
            time_column
        )
        raise InputError(f"{table.path}: column {target} has one value in all the training rows{advice}")
    if len(rows.constant_features) == len(features):
        raise InputError(f"{table.path}: every feature is constant in the training rows")
    return rows, new_rows


def _whole_numbers_as_integers(targets: np.ndarray) -> np.ndarray:
    """Convert class labels to integers if that changes the spelling of none, as it would that of 007."""
    are_integers = targets.dtype.kind == "U" and all(map(_INTEGER.fullmatch, targets.tolist()))
    return targets.astype(int) if are_integers else targets


def _split(
    settings: TableSettings,
    features: Features,
    targets: np.ndarray,
    groups: np.ndarray | None,
    times: np.ndarray | None,
) -> tuple[np.ndarray, np.ndarray | None]:
    """Return `Rows.training` and `Rows.copies`. Groups, dates and copies each stay on one side."""
    task, fraction = str(settings.task), settings.test_fraction
    first, sets = distinct_rows([*features.values(), targets], groups if times is None else times)
    copies = sets if len(first) < len(sets) else None
    if len(first) < _MIN_DISTINCT_ROWS:
        raise InputError(f"{settings.file}: {len(first)} rows are too few, and the rest are copies of those")
    if times is not None:
        return chronological_mask(times, fraction), copies
    if groups is not None:
        return training_mask(targets, task, fraction, settings.seed, groups), copies
    training, originals = np.zeros(len(targets), bool), np.sort(first)
    training[originals] = training_mask(targets[originals], task, fraction, settings.seed)
    return training[first[sets]], copies


def read_new_rows(
    path: str, like: Features, phases: bool = False, header: Collection[str] = ()
) -> tuple[Table, Features]:
    """Read the file to predict for, and return it with its features.

    Args:
        path: the file.
        like: the features of the first file, whose names, order, kinds and labels the new ones get.
        phases: whether the features are phases, of which none may be missing.
        header: all names in the first file. If it has both `t` and `T`, neither stands in for the other.
    """
    reader, features = _Reader(path, list(like), MAX_NEW_ROWS), {}
    for name, values in like.items():
        for found in reader.names([name]):
            if found != name and found in header:
                reader.problems.append(f"{path}: no column {name!r}; {found!r} is another column")
            features[name] = reader.column(found, kind_of_values(values), complete=phases, like=values)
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
        """Read the file, whose header is found by the names in `columns`, unless it is too large."""
        if Path(path).is_file() and (size := Path(path).stat().st_size / 1e6) > MAX_MEGABYTES:
            raise InputError(f"{path}: {size:,.0f} MB is more than the limit of {MAX_MEGABYTES} MB")
        self.table = read_table(path, columns, may_lack=True, key=user_name_key)
        if len(self.table) > max_rows:
            raise InputError(f"{path}: {len(self.table):,} rows are more than the limit of {max_rows:,}")
        self.problems: list[str] = []
        self.categories: list[str] = []
        """The columns in which every cell is a label, even NA."""

    def raise_problems(self) -> None:
        """Raise one `InputError` that lists each problem found so far, if there is any."""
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

    def column(
        self, name: str, kind: Kind, *, complete: bool = False, like: np.ndarray | None = None
    ) -> np.ndarray:
        """Read a column as this kind. If it must be `complete`, a missing value is a problem."""
        texts = self.table.texts(name)
        if kind is Kind.CATEGORY and name in self.categories:
            return read_labels(texts, missing_marks=())
        values, faults = read_cells(texts, kind, self.table.number, like)
        rows_by_cause = defaultdict(list)
        for row, (text, is_missing) in enumerate(zip(texts, missing_in(values), strict=True)):
            if text in faults or (complete and is_missing):
                rows_by_cause[faults.get(text, "is missing, which a phase may not be")].append(row)
        for cause, rows in rows_by_cause.items():
            sentence = f"{texts[rows[0]]!r} in column {name} {cause}"
            self.problems.append(checks.at_rows(self.table, np.array(rows), sentence))
        return values

    def targets(self, typed: str, task: str) -> tuple[str | None, np.ndarray]:
        """Return the target's name in the header, or None if it is absent, and its numbers or labels."""
        for name in self.names([typed]):
            if task == "regression":
                return name, self.column(name, Kind.NUMBER)
            labels = self.column(name, Kind.CATEGORY)
            self.problems += checks.class_problems(self.table, name, labels, name in self.categories)
            return name, labels
        return None, np.zeros(len(self.table))

    def groups(self, typed: str | None, used: np.ndarray) -> tuple[str | None, np.ndarray | None]:
        """Return the group's name in the header and each row's label, or None for both if there is none."""
        for name in self.names([typed] if typed else []):
            groups = self.column(name, Kind.CATEGORY)
            self.problems += checks.group_problems(self.table, name, groups, used, name in self.categories)
            return name, groups
        return None, None

    def times(self, used: np.ndarray) -> tuple[str | None, np.ndarray | None]:
        """Return the first column of dates in whose order the `used` rows run, and those rows' dates.

        It need not be a feature: neighbours in time resemble each other in any case. A missing date takes
        that of the row above.
        """
        for position, name in enumerate(self.table.names):
            texts = self.table.texts(position)
            if name in self.categories or kind_of_texts(texts[:_SAMPLED_CELLS]) is not Kind.DATE:
                continue
            dates, faults = read_cells(texts, Kind.DATE, self.table.number)
            known = np.flatnonzero(~missing_in(dates[used]))
            if not checks.run_in_order(dates[used][known]):
                continue
            name = name or str(position + 1)
            for text, cause in list(faults.items())[:1]:
                reason = "These dates decide the split, unless own_data.split is random"
                sentence = f"{text!r} in column {name} {cause}. {reason}"
                self.problems.append(checks.at_rows(self.table, np.array([texts.index(text)]), sentence))
            above = np.searchsorted(known, np.arange(used.sum()), side="right") - 1
            return name, dates[used][known[above.clip(0)]]
        return None, None

    def features(self, settings: TableSettings, reserved: set[str | None]) -> Features:
        """Return the feature columns, each read as its kind. `reserved` names the target and the group."""
        table, categories, ignored = self.table, self.categories, set(self.names(settings.ignore))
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
            cause = f"there are {len(names):,} feature columns; name 1 to {MAX_FEATURES} in own_data.features"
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
                self.problems += checks.letter_case_problems(table, name, values)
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
