"""What each job leaves as proof: its fingerprint, and the checksum of every file as it wrote it.

Snakemake's own records say only that a job was asked for. They also vouch for a file that `--touch` dated, or
that the job of a killed run overwrote afterwards.
"""

import hashlib
import json
import os
import uuid
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from spinkernel.files.storage import checksum

_FOLDER = Path(".snakemake/receipts")


@dataclass(frozen=True)
class Receipt:
    fingerprint: str
    writer: str
    """Names the process that last began to write the outputs."""
    checksums: dict[str, str] = field(default_factory=dict)
    """Empty until it has finished."""

    def vouches(self, fingerprint: str, outputs: Sequence[str], digest: Callable[[Path], str]) -> bool:
        """Whether all the outputs exist, and are what a job with this fingerprint wrote."""
        return self.fingerprint == fingerprint and all(
            Path(path).is_file() and digest(Path(path)) == self.checksums.get(path) for path in outputs
        )


def read_receipt(outputs: Sequence[str]) -> Receipt | None:
    try:
        return Receipt(**json.loads(_path(outputs).read_bytes()))
    except (OSError, ValueError):
        return None


def claim_outputs(fingerprint: str, outputs: Sequence[str]) -> Receipt:
    """From now on the outputs are this process's to write, and no other's."""
    return _write(outputs, Receipt(fingerprint, uuid.uuid4().hex))


def is_overtaken(claim: Receipt, outputs: Sequence[str]) -> bool:
    """Whether another process has claimed the outputs since."""
    latest = read_receipt(outputs)
    return latest is not None and latest.writer != claim.writer


def sign_outputs(claim: Receipt, outputs: Sequence[str]) -> None:
    checksums = {path: checksum(path) for path in outputs if Path(path).is_file()}
    _write(outputs, Receipt(claim.fingerprint, claim.writer, checksums))


def _path(outputs: Sequence[str]) -> Path:
    return _FOLDER / hashlib.sha256(os.fsencode(outputs[0])).hexdigest()


def _write(outputs: Sequence[str], receipt: Receipt) -> Receipt:
    _FOLDER.mkdir(parents=True, exist_ok=True)
    partial = _FOLDER / f".{receipt.writer}"
    partial.write_text(json.dumps(asdict(receipt)))
    partial.replace(_path(outputs))
    return receipt
