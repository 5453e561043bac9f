"""What surrounds every script: its log, its error message, its memory check and its receipt."""

import gc
import os
import signal
import sys
import threading
import time
import traceback
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from spinkernel.errors import InputError
from spinkernel.files.storage import atomic_write, checksum
from spinkernel.jobs.receipts import RUN_MARKER, RUN_VARIABLE, Receipt, all_receipts, lineage, read_receipt
from spinkernel.memory import require_memory

REPORT = "results/report.html"
_OUTDATED_NOTICE = (
    b'<p class="notice" role="alert"><b>This report is out of date.</b> A later run began to change the '
    b"results, and did not make the report again: it failed, was stopped, or had another target. The figures "
    b"and tables beside this file may be newer than those in it. Run the default target to renew it.</p>"
)
_SECONDS_BETWEEN_CHECKS = 0.5


@contextmanager
def running(snakemake: Any) -> Iterator[None]:
    """Run the body of a script as the job that `snakemake` describes.

    All output goes to the job's log. A failure is printed on the terminal too, an `InputError` as one plain
    message. The job's receipt is marked as unfinished at the start, and completed on success.
    """
    # The imports are done, and collecting among their objects takes a sixth of a short job.
    gc.freeze()
    # Python would only raise an exception, which Numba's compiler can swallow and compiled code delays.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    receipt = _start_receipt(snakemake)
    threading.Thread(target=_exit_when_superseded, args=(receipt,), daemon=True).start()
    with Path(receipt.log).open("w", buffering=1, encoding="utf-8") as log:
        try:
            with redirect_stdout(log), redirect_stderr(log):
                require_memory(snakemake.resources.get("mem_mb", 0) * 10**6, f"the job {_job_name(receipt)}")
                _mark_report_outdated(receipt)
                yield
                _refuse_changed_inputs(receipt)
        except Exception as error:
            message = f"Error: {error}" if isinstance(error, InputError) else traceback.format_exc()
            # The terminal first, since a full disk may be the cause.
            print(message, file=sys.stderr)
            print(message, file=log)
            sys.exit(1)
    replace(receipt, outputs=_checksums(receipt.outputs)).save()


def _start_receipt(snakemake: Any) -> Receipt:
    """Replace the job's receipt with an unfinished one."""
    rule, params = snakemake.rule, snakemake.params
    if params.get("tracked_rule") != rule or RUN_MARKER not in snakemake.input:
        sys.exit(f"Error: the rule {rule} needs the input RUN_MARKER and the params **tracked({rule!r}, ...)")
    receipt = Receipt(
        rule=rule,
        wildcards=dict(snakemake.wildcards.items()),
        fingerprint=params.fingerprint,
        stamp=params.stamp,
        run=os.environ[RUN_VARIABLE],
        process=uuid.uuid4().hex,
        log=snakemake.log[0],
        inputs=_checksums(snakemake.input),
        outputs=dict.fromkeys(snakemake.output),
    )
    receipt.save()
    return receipt


def _checksums(paths: Iterable[str]) -> dict[str, Any]:
    """Return the checksum of each file, or None for one that cannot be read."""
    # An input that cannot be read is left to the script, whose message says what the file is.
    return {path: checksum(path) if os.access(path, os.R_OK) else None for path in paths}


def _job_name(receipt: Receipt) -> str:
    return " ".join([receipt.rule, *(f"{key}={value}" for key, value in receipt.wildcards.items())])


def _refuse_changed_inputs(receipt: Receipt) -> None:
    """Raise if an input changed while the job ran, since the outputs could then come from either version."""
    for path, now in _checksums(receipt.inputs).items():
        if now != receipt.inputs[path]:
            raise InputError(f"{path} changed while the job {_job_name(receipt)} was reading it. Run again.")


def _mark_report_outdated(receipt: Receipt) -> None:
    """Put a notice at the top of the report, if the report was made from this job's earlier outputs.

    This is done as the job starts, since a run that is killed has no chance to do it later.
    """
    report = Path(REPORT)
    if not report.is_file() or _OUTDATED_NOTICE in (page := report.read_bytes()):
        return
    if receipt in lineage(REPORT, all_receipts()):
        with atomic_write(report) as partial:
            partial.write_bytes(page.replace(b"<body>", b"<body>\n" + _OUTDATED_NOTICE, 1))


def _exit_when_superseded(receipt: Receipt) -> None:
    """End this process once another starts the same job.

    The job of a killed run lives on, and must not overwrite what a later run makes.
    """
    while (read_receipt(receipt.rule, receipt.wildcards) or receipt).process == receipt.process:
        time.sleep(_SECONDS_BETWEEN_CHECKS)
    os.write(2, f"A later run started {_job_name(receipt)}, so this job stops.\n".encode(errors="replace"))
    os._exit(1)
