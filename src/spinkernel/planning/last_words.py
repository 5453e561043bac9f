"""The few lines that end a run on the terminal: what was made, what needs attention, and where to look."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePath

# A campaign can have a finding in every folder, and the pages hold them all.
_MOST_ATTENTION_LINES = 6


def last_words(
    made: Collection[str], headlines: Sequence[str], attention: Sequence[str], page: str | None
) -> Iterator[str]:
    """`made` are the files that this run wrote, and `page` is the one to open."""
    places = sorted({_place(path) for path in made})
    yield f"Made {len(made):,} file(s) in results/: {', '.join(places)}" if made else "All is up to date."
    yield from headlines
    if attention:
        yield "Needs attention:"
        yield from (f"  - {line}" for line in attention[:_MOST_ATTENTION_LINES])
        if (others := len(attention) - _MOST_ATTENTION_LINES) > 0:
            yield f"  - and {others} more"
    if page:
        yield f"Open {Path(page).absolute()}"


def _place(path: str) -> str:
    first, *deeper = PurePath(path.removeprefix("results/")).parts
    return f"{first}/" if deeper else first
