"""Exact re-runs. Snakemake goes by times, and does not see the modules that a script imports."""

import hashlib
import json
import os
from dataclasses import fields
from functools import cache, partial
from pathlib import Path
from typing import Any

from spinkernel.jobs.code_digest import code_digest
from spinkernel.jobs.file_facts import FileFacts
from spinkernel.jobs.receipts import read_receipt
from spinkernel.jobs.snakemake_internals import Rules, WildcardValues


@cache
def _signs_receipts(script: Path) -> bool:
    return "running(snakemake)" in script.read_text(encoding="utf-8")


class Fingerprints:
    """A job's fingerprint is a digest of its code, params and outputs, and of each input's origin."""

    def __init__(self, rules: Rules, facts: FileFacts) -> None:
        self._rules, self._facts = rules, facts
        # One run sees one state of the study, however often Snakemake asks.
        self._describe = cache(rules.describe)
        self._code = cache(partial(code_digest, facts=facts))
        self.fingerprint = cache(self._fingerprint)
        self.origin = cache(self._origin)

    def is_up_to_date(self, path: str) -> bool:
        """Whether a result exists, and is what today's code, settings and data made."""
        maker = self._rules.maker(path)
        return maker is not None and self.is_done(*maker)

    def is_spoilt(self, path: str) -> bool:
        """Whether a result that its job has just made is not, or no longer, what that job was to write."""
        maker = self._rules.maker(path)
        return maker is not None and not self.is_done(*maker)

    def is_done(self, rule: str, wildcards: WildcardValues) -> bool:
        """A job that signs no receipt, such as one of a study's own rules, is for Snakemake to judge."""
        if rule not in self._rules or not _signs_receipts(self._describe(rule, wildcards).script):
            return True
        job = self._describe(rule, wildcards)
        if job.is_temporary and not Path(job.outputs[0]).exists():
            return True
        receipt = read_receipt(job.outputs)
        fingerprint = self.fingerprint(rule, wildcards)
        return receipt is not None and receipt.vouches(fingerprint, job.outputs, self._facts.digest)

    def _fingerprint(self, rule: str, wildcards: WildcardValues) -> str:
        job = self._describe(rule, wildcards)
        inputs = [(name, [(path, self.origin(path)) for path in paths]) for name, paths in job.inputs]
        modules = set()

        def fields_of(value: Any) -> dict[str, Any]:
            """Params are dataclasses or JSON's own types. The job can run a dataclass's methods too."""
            modules.add(type(value).__module__)
            return {each.name: getattr(value, each.name) for each in fields(value)}

        described = json.dumps([job.params, inputs, job.outputs], sort_keys=True, default=fields_of)
        unused = tuple(job.params.get("unused_code", ()))
        code = self._code(job.script, modules=frozenset(modules), unused=unused)
        return hashlib.sha256(f"{code} {described}".encode()).hexdigest()

    def _origin(self, path: str) -> str | None:
        """The fingerprint of the job that makes a file, or else the digest of its content."""
        if maker := self._rules.maker(path):
            return self.fingerprint(*maker)
        if Path(path).is_dir():
            raise ValueError(f"{path} is a folder; list its files as inputs")
        # A file that cannot be read fails its own job, with its own message.
        return self._facts.digest(Path(path)) if os.access(path, os.R_OK) else None
