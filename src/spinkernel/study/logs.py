"""A job's log file."""

import gc
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from spinkernel.errors import InputError


@contextmanager
def logged(path: str) -> Iterator[None]:
    """Send all output to the log. A failure goes to the terminal too, bad input as one plain message."""
    # The imports are done, and collecting among their objects takes a sixth of a short job.
    gc.freeze()
    with Path(path).open("w", buffering=1, encoding="utf-8") as log:
        try:
            with redirect_stdout(log), redirect_stderr(log):
                yield
        except Exception as error:
            message = f"Error: {error}" if isinstance(error, InputError) else traceback.format_exc()
            print(message, file=log)
            sys.exit(message)
