"""Progress bars for long calls."""

import sys
from collections.abc import Collection, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def with_progress(items: Collection[Item], description: str) -> Iterable[Item]:
    """Iterate over `items`, with a progress bar if there is a terminal and the work takes two seconds."""
    if len(items) < 2 or not (sys.stderr and sys.stderr.isatty()):
        return items
    # Jobs have no terminal, and spare the import.
    from tqdm import tqdm

    return tqdm(items, description, leave=False, delay=2)
