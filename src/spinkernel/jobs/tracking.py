"""Exact re-runs, from two params that each rule declares with `**tracked(...)`, and one input.

Snakemake re-runs a job when one of its params has changed. `fingerprint` changes with the job's code and
settings. `stamp` changes when the job's receipt no longer matches its files.
"""

import atexit
import hashlib
import json
import os
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from spinkernel.jobs.code_digest import code_digest
from spinkernel.jobs.file_facts import FileFacts
from spinkernel.jobs.receipts import (
    RECORDS,
    RUN_MARKER,
    RUN_VARIABLE,
    Receipt,
    all_receipts,
    lineage,
    read_receipt,
)
from spinkernel.jobs.retained import RetainedOutputs

# Through Snakemake's Python interface, one process can lead several runs in turn.
_runs_started_here: set[str] = set()


def start_run() -> bool:
    """Give this run an id, unless it has inherited one, and return whether this process leads the run.

    A cluster's node reads the Snakefile again to run the job that it was sent, and inherits the id.

    The leading process also renews the time of `RUN_MARKER`, whose content never changes. Snakemake compares
    params only if it has a record of the output, and otherwise trusts the output. But an input that is newer
    than the output makes it re-run the job, unless it has a record that the input's checksum is the same. So
    with this input, every output without a record is made again.
    """
    marker, inherited = Path(RUN_MARKER), os.environ.get(RUN_VARIABLE)
    if inherited and inherited not in _runs_started_here and marker.exists():
        return False
    os.environ[RUN_VARIABLE] = uuid.uuid4().hex
    _runs_started_here.add(os.environ[RUN_VARIABLE])
    marker.parent.mkdir(parents=True, exist_ok=True)
    marker.touch()
    return True


@dataclass(frozen=True)
class _TrackedRule:
    script: Path
    params: dict[str, Any]
    temporary: bool


class Tracker:
    """The fingerprints and stamps of a workflow's jobs.

    Args:
        scripts: The folder of the rules' scripts.
        leads_the_run: What `start_run` returned.
    """

    def __init__(self, scripts: Path, *, leads_the_run: bool) -> None:
        self._scripts = scripts
        self._rules: dict[str, _TrackedRule] = {}
        self._facts = FileFacts((RECORDS / "file_facts.json").absolute())
        self._code_digest = cache(lambda script, **options: code_digest(script, self._facts, **options))
        self._retained = RetainedOutputs()
        if leads_the_run:
            # Not in Snakemake's handlers, which a user's own would replace.
            atexit.register(self._facts.save)
            atexit.register(self._retained.restore)

    def tracked(
        self,
        rule: str,
        /,
        *,
        script: str | None = None,
        submitted: bool = False,
        temporary: bool = False,
        **params: Any,
    ) -> dict[str, Any]:
        """Return a rule's params, with `fingerprint` and `stamp` added.

        Args:
            rule: The rule's name.
            script: The name of its script without `.py`, if that is not the rule's name.
            submitted: Whether a cluster profile submits its jobs, as it does without `localrule`.
            temporary: Whether its outputs are marked `temp`.
            params: Dataclasses and JSON's types, or functions of the wildcards that return those. The param
                `unused_code` may list modules that the script imports but this job cannot reach.
        """
        self._rules[rule] = _TrackedRule(self._scripts / f"{script or rule}.py", params, temporary)
        if submitted and not temporary:
            # Snakemake evaluates params before it submits a job, and compares none that takes `output`.
            params = params | {"retained": lambda wildcards, output: self._retained.retain(output)}
        return params | {
            "tracked_rule": rule,
            "fingerprint": lambda wildcards: self._fingerprint(rule, dict(wildcards.items())),
            "stamp": lambda wildcards: self._stamp(rule, dict(wildcards.items())),
        }

    def is_up_to_date(self, path: str) -> bool:
        """Return whether a result, and all that it was made from, is what today's code and settings give."""
        receipts = lineage(path, all_receipts()) if Path(path).exists() else []
        return bool(receipts) and all(map(self._holds, receipts))

    def checksum(self, path: str) -> str | None:
        """Return a file's SHA-256, or None if it cannot be read. An unchanged file is read only once."""
        try:
            return self._facts.digest(Path(path))
        except OSError:
            return None

    def _stamp(self, rule: str, wildcards: Mapping[str, str]) -> str:
        """Return the stamp that the job last ran with while its receipt holds, and else this run's id."""
        receipt = read_receipt(rule, wildcards)
        return receipt.stamp if receipt and self._holds(receipt) else os.environ[RUN_VARIABLE]

    def _holds(self, receipt: Receipt) -> bool:
        """Return whether a receipt is still valid: the job's code, params and files are as it records."""
        return (
            receipt.rule in self._rules
            and receipt.fingerprint == self._fingerprint(receipt.rule, receipt.wildcards)
            and receipt.matches_files(self.checksum, temporary=self._rules[receipt.rule].temporary)
        )

    def _fingerprint(self, rule: str, wildcards: Mapping[str, str]) -> str:
        """Return a digest of the job's params, and of all the code that it can run."""
        tracked, job = self._rules[rule], SimpleNamespace(**wildcards)
        params = {key: value(job) if callable(value) else value for key, value in tracked.params.items()}
        modules = set()

        def fields_of(value: Any) -> dict[str, Any]:
            # The job can call a dataclass's methods, so its module counts as the job's code.
            modules.add(type(value).__module__)
            return {each.name: getattr(value, each.name) for each in fields(value)}

        settings = json.dumps(params, sort_keys=True, default=fields_of)
        unused = tuple(params.get("unused_code", ()))
        code = self._code_digest(tracked.script, modules=frozenset(modules), unused=unused)
        return hashlib.sha256(f"{code} {settings}".encode()).hexdigest()
