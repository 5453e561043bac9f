"""The run summary on the terminal: what was made, what needs attention, and which page to open."""

import json
from collections.abc import Collection, Iterator
from pathlib import Path, PurePath
from typing import Any

from spinkernel.jobs.receipts import receipts_of_this_run

_VERDICTS = "results/summary.json"
_OWN_DATA = "results/own_data/section.json"
# The page to open for a target that has this result. The first that applies is named.
_PAGES = {
    _VERDICTS: "results/report.html",
    _OWN_DATA: "results/own_data/scores.csv",
    "results/quality/kernels.json": "results/quality/kernels.html",
}
# A campaign can have a finding in every folder, and the pages hold them all.
_MOST_ATTENTION_LINES = 6


def run_summary(results: Collection[str], sections: Collection[str]) -> Iterator[str]:
    """Yield the lines that end a successful run.

    Args:
        results: The files of the run's target.
        sections: Sections of the report whose lists of what needs attention are printed, if they are among
            the results.
    """
    outputs = (path for receipt in receipts_of_this_run() for path in receipt.outputs)
    made = [path for path in outputs if path.startswith("results/") and Path(path).exists()]
    places = ", ".join(sorted(set(map(_top_level_name, made))))
    yield f"Made {len(made):,} file(s) in results/: {places}" if made else "All is up to date."
    if _VERDICTS in results:
        yield from _read(_VERDICTS)["made"]
    if _OWN_DATA in results:
        yield _read(_OWN_DATA)["paragraphs"][0]
    if attention := [line for path in sections if path in results for line in _read(path)["attention"]]:
        yield "Needs attention:"
        yield from (f"  - {line}" for line in attention[:_MOST_ATTENTION_LINES])
        if (others := len(attention) - _MOST_ATTENTION_LINES) > 0:
            yield f"  - and {others} more"
    if pages := [page for result, page in _PAGES.items() if result in results]:
        yield f"Open {Path(pages[0]).absolute()}"


def failure_summary() -> Iterator[str]:
    """Yield the lines that end a failed run, since a cause is easily missed among the lines of many jobs."""
    causes = [_failure_cause(Path(each.log)) for each in receipts_of_this_run() if not each.finished]
    # One refused folder fails several jobs.
    yield from dict.fromkeys("\n".join(causes).splitlines())
    yield "The run failed. Results that it could not renew are as they were."


def _failure_cause(log: Path) -> str:
    """Return the message of the `InputError` that ended a job, or else a pointer to its log."""
    text = log.read_text(encoding="utf-8", errors="replace") if log.is_file() else ""
    _, refused, message = f"\n{text}".partition("\nError: ")
    return message.strip() if refused else f"A job did not finish; see {log}"


def _read(path: str) -> Any:
    return json.loads(Path(path).read_bytes())


def _top_level_name(path: str) -> str:
    """Return the file or folder directly under `results/` that holds this output."""
    _, first, *deeper = PurePath(path).parts
    return f"{first}/" if deeper else first
