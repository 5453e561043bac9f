"""A column of class labels."""

from collections import Counter
from unicodedata import normalize

import numpy as np

from spinkernel.errors import InputError
from spinkernel.files.table import Table, is_number

MAX_CLASSES = 50
# One to test on, and two so that every fold trains on one.
MIN_CLASS_ROWS = 3
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?"}


def read_classes(table: Table, target: str) -> tuple[list[str], np.ndarray]:
    """The names of the classes, and each row's index among them."""
    labels = [normalize("NFC", label) for label in table.texts(target)]
    for row, label in enumerate(labels):
        if label.casefold() in _MISSING:
            table.refuse(row, f"the class in column {target} is missing" + f" ({label!r})" * bool(label))
    if all(map(is_number, labels)):
        # 1, 1.0 and 1,0 are one class.
        numbers, indices = np.unique(table.numbers(target), return_inverse=True)
        classes = [np.format_float_positional(number, trim="-") for number in numbers]
    else:
        spellings: dict[str, str] = {}
        for row, label in enumerate(labels):
            if (first := spellings.setdefault(label.casefold(), label)) != label:
                table.refuse(row, f"the classes {label!r} and {first!r} differ only in letter case; use one")
        classes = [spellings[key] for key in sorted(spellings)]
        indices = np.searchsorted(sorted(spellings), [label.casefold() for label in labels])
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise InputError(
            f"{table.path}: column {target} holds {len(classes)} distinct value(s), but classification takes "
            f"2 to {MAX_CLASSES} classes; for a quantity, set own_data.task to regression"
        )
    rarest, count = Counter(indices.tolist()).most_common()[-1]
    if count < MIN_CLASS_ROWS:
        cause = f"the class {classes[rarest]!r} has {count} row(s); each needs {MIN_CLASS_ROWS}"
        table.refuse(indices.tolist().index(rarest), cause)
    return classes, indices
