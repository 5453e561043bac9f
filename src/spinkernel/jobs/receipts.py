"""Receipts: the record that each job leaves of the code, settings and files that it worked with.

Snakemake's own records say only that a job was started with certain params. It keeps them for a job that
failed too, and they still apply after an output has been edited, or dated by `--touch`.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from spinkernel.files.storage import atomic_write

RECORDS = Path(".snakemake/spinkernel")
RUN_MARKER = str(RECORDS / "run")
"""An input of every rule. See `spinkernel.jobs.tracking.start_run`."""
RUN_VARIABLE = "SPINKERNEL_RUN"
"""The environment variable that holds the id of the run, for its jobs to inherit."""
_FOLDER = RECORDS / "receipts"


@dataclass(frozen=True)
class Receipt:
    """One execution of a job, which is a rule with values for its wildcards."""

    rule: str
    wildcards: dict[str, str]
    fingerprint: str
    """The digest of the job's code and params."""
    stamp: str
    """The value that its param `stamp` had."""
    run: str
    """The id of the run that started it."""
    process: str
    """A random id of the process, by which it notices that another has taken over."""
    log: str
    inputs: dict[str, str]
    """The checksum of each input, as the job started."""
    outputs: dict[str, str | None] = field(default_factory=dict)
    """The checksum of each output, or None until the job has finished."""

    @property
    def finished(self) -> bool:
        """Whether the job ran to its end, and so recorded a checksum for every output."""
        return all(self.outputs.values())

    def matches_files(self, checksum: Callable[[str], str | None], *, temporary: bool) -> bool:
        """Return whether the job finished, and its inputs and outputs still have the recorded content.

        `checksum` returns None for a missing file. A missing input is Snakemake's to make or to report, and
        `temporary` outputs are meant to be deleted once they have been used.
        """
        optional = self.inputs | self.outputs if temporary else self.inputs
        return self.finished and all(
            (found := checksum(path)) == recorded or (found is None and path in optional)
            for path, recorded in (self.inputs | self.outputs).items()
        )

    def save(self) -> None:
        """Store this as the job's receipt, in place of any earlier one."""
        _FOLDER.mkdir(parents=True, exist_ok=True)
        with atomic_write(_path(self.rule, self.wildcards)) as partial:
            partial.write_text(json.dumps(asdict(self)))


def read_receipt(rule: str, wildcards: Mapping[str, str]) -> Receipt | None:
    """Return the receipt of a job's latest execution, or None if it has none that can be read."""
    return _read(_path(rule, wildcards))


def all_receipts() -> list[Receipt]:
    """Return the latest receipt of every job that has run in this project folder, oldest first."""
    paths = sorted(_FOLDER.glob("[!.]*"), key=lambda path: path.stat().st_mtime_ns)
    return [receipt for path in paths if (receipt := _read(path))]


def receipts_of_this_run() -> list[Receipt]:
    """Return the receipts of the jobs that this run has started, finished or not."""
    return [receipt for receipt in all_receipts() if receipt.run == os.environ[RUN_VARIABLE]]


def lineage(path: str, receipts: Iterable[Receipt]) -> list[Receipt]:
    """Return the receipts of the job that made a file and of all jobs upstream of it, nearest first."""
    makers = {output: receipt for receipt in receipts for output in receipt.outputs}
    found: dict[str, Receipt] = {}
    files = [path]
    for file in files:
        if (maker := makers.get(file)) and maker.process not in found:
            found[maker.process] = maker
            files += maker.inputs
    return list(found.values())


def _read(path: Path) -> Receipt | None:
    """Read a receipt's file, or return None if it is missing or damaged."""
    try:
        return Receipt(**json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError):
        return None


def _path(rule: str, wildcards: Mapping[str, str]) -> Path:
    """Return the file of a job's receipt, which is named by its rule and a digest of its wildcards."""
    digest = hashlib.sha256(json.dumps(dict(wildcards), sort_keys=True).encode()).hexdigest()
    return _FOLDER / f"{rule}-{digest[:16]}.json"
