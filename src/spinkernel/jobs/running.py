"""What surrounds every script: its log, its error message, and the receipt for its outputs."""

import gc
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from spinkernel.errors import InputError
from spinkernel.jobs.receipts import Receipt, claim_outputs, is_overtaken, sign_outputs

_SECONDS_BETWEEN_CHECKS = 0.5


@contextmanager
def running(snakemake: Any) -> Iterator[None]:
    """Send all output to the log. A failure goes to the terminal too, bad input as one plain message."""
    # The imports are done, and collecting among their objects takes a sixth of a short job.
    gc.freeze()
    # Python would only raise an exception, which Numba's compiler can swallow and compiled code delays.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    outputs = list(map(str, snakemake.output))
    claim = claim_outputs(snakemake.params.fingerprint, outputs)
    threading.Thread(target=_end_when_overtaken, args=(claim, outputs), daemon=True).start()
    with Path(snakemake.log[0]).open("w", buffering=1, encoding="utf-8") as log:
        try:
            with redirect_stdout(log), redirect_stderr(log):
                yield
        except Exception as error:
            message = f"Error: {error}" if isinstance(error, InputError) else traceback.format_exc()
            print(message, file=log)
            sys.exit(message)
    sign_outputs(claim, outputs)


def _end_when_overtaken(claim: Receipt, outputs: Sequence[str]) -> None:
    """The job of a killed run lives on, and must not overwrite what a later run makes."""
    while not is_overtaken(claim, outputs):
        time.sleep(_SECONDS_BETWEEN_CHECKS)
    os.write(2, f"A later run makes {outputs[0]}, so this job stops.\n".encode(errors="replace"))
    os._exit(1)
