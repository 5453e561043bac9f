"""Result rows as the columns that `write_table` takes."""

from collections.abc import Iterable, Mapping
from typing import Any

Columns = dict[str, Any]


def columns_of(records: Iterable[Mapping[str, Any]]) -> Columns:
    listed = list(records)
    return {name: [record[name] for record in listed] for name in listed[0]}
