"""Keep the old results of jobs that fail on a cluster.

For a local job, Snakemake's flag `update` is enough. On a cluster, the node restores the old result and
discards its backup, and the leading process then deletes the outputs of the failed job. The option
`--keep-incomplete` would prevent that, but it also makes the half-written output of a user's failed rule
count as finished.
"""

import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from spinkernel.files.storage import atomic_write
from spinkernel.jobs.receipts import receipts_of_this_run


class RetainedOutputs:
    """Old outputs that are held open, since an open file can still be read after it has been deleted."""

    def __init__(self) -> None:
        self._files: dict[str, BinaryIO] = {}

    def retain(self, paths: Iterable[str]) -> None:
        """Open those of the files that exist, and are not held already."""
        for path in set(paths) - self._files.keys():
            with suppress(OSError):
                self._files[path] = Path(path).open("rb")  # noqa: SIM115

    def restore(self) -> None:
        """Put back each held file that is gone although no job has renewed it. Call this as the run ends."""
        gone = [path for path in self._files if not Path(path).exists()]
        # Such as --delete-all-output.
        if not gone or any(argument.startswith("--delete-") for argument in sys.argv):
            return
        renewed = {path for receipt in receipts_of_this_run() if receipt.finished for path in receipt.outputs}
        for path in set(gone) - renewed:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as partial, partial.open("wb") as copy:
                shutil.copyfileobj(self._files[path], copy)
            print(f"Restored the previous version of {path}", file=sys.stderr)
