# Exact re-runs, for every rule included before this file. docs/workflow.md explains.

import atexit
import hashlib
import json
from functools import cache, partial

from snakemake.iocontainers import Wildcards

from spinkernel.study.code_digest import code_digest
from spinkernel.study.file_facts import FileFacts

FILE_FACTS = FileFacts(Path(".snakemake/file_facts.json").absolute())
DECLARED_PARAMS = {each.name: list(each.params._allitems()) for each in workflow.rules}


def fingerprint_param(maker, wildcards):
    # A cluster node only runs the job that it was sent.
    return fingerprint(maker, frozenset(wildcards.items())) if workflow.is_main_process else ""


@cache
def fingerprint(maker, wildcard_items):
    """A digest of all that decides a job's results: its code, params, outputs, and each input's origin."""
    wildcards = dict(wildcard_items)
    # Functions are called with the wildcards alone, and JSON refuses what it cannot represent.
    params = [
        (name, value(Wildcards(fromdict=wildcards)) if callable(value) else value)
        for name, value in DECLARED_PARAMS[maker.name]
    ]
    inputs = [
        (name, [(path, origin(str(path))) for path in ([paths] if isinstance(paths, str) else paths)])
        for name, paths in maker.expand_input(wildcards)[0]._allitems()
    ]
    outputs = list(maker.output._allitems())
    code = rule_code(maker, tuple(dict(params).get("unused_code", ())))
    return hashlib.sha256(json.dumps([code, params, inputs, outputs], sort_keys=True).encode()).hexdigest()


@cache
def origin(path):
    """The fingerprint of the job that makes a file, or else the digest of its content."""
    for maker in workflow.rules:
        if maker.is_producer(path):
            return fingerprint(maker, frozenset(maker.get_wildcards(path).items()))
    if Path(path).is_dir():
        raise ValueError(f"{path} is a folder; list its files as inputs")
    # A file that cannot be read fails its own job, with its own message.
    return FILE_FACTS.digest(Path(path)) if os.access(path, os.R_OK) else None


@cache
def rule_code(maker, unused):
    if not maker.script:
        return maker.shellcmd or maker.run_func_src
    script = Path(str(maker.basedir), maker.script).resolve()
    whole_config = config if "snakemake.config" in script.read_text(encoding="utf-8") else None
    return code_digest(script, FILE_FACTS, unused=unused), whole_config


def is_up_to_date(path):
    """For input functions: whether a result exists, and was made from today's code, settings and data."""
    record = workflow.persistence._read_record(path)
    return Path(path).exists() and record is not None and repr(origin(path)) in (record.params or [])


for fingerprinted in workflow.rules:
    if fingerprinted.output:
        fingerprinted.set_params(fingerprint=partial(fingerprint_param, fingerprinted))
if workflow.is_main_process:
    atexit.register(FILE_FACTS.save)
