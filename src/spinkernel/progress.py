"""Progress bars for long calls."""

import sys
from collections.abc import Collection, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def with_progress(items: Collection[Item], description: str) -> Iterable[Item]:
    """A bar appears only on a terminal, and only once the work has taken two seconds."""
    if len(items) < 2 or not (sys.stderr and sys.stderr.isatty()):
        return items
    # Jobs have no terminal, and spare the import.
    from tqdm import tqdm

    return tqdm(items, description, leave=False, delay=2)
