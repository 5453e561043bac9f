"""Progress bars for long calls."""

from collections.abc import Collection, Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def with_progress(items: Collection[Item], description: str) -> Iterable[Item]:
    """A bar appears only on a terminal, and only once the work has taken two seconds."""
    return items if len(items) < 2 else tqdm(items, description, leave=False, disable=None, delay=2)
