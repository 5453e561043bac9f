"""All that spinkernel uses of Snakemake beyond its documentation. tests/study holds it to these uses.

A fingerprint needs to read the rules, which Snakemake offers no way to do. And no param can tell it that a
file changed after its job, nor does a dry run call any hook, so one method is wrapped. Locks, incomplete
files and the resuming of cluster jobs are left to Snakemake.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from snakemake.io import is_flagged
from snakemake.iocontainers import Wildcards

WildcardValues = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class JobDescription:
    """What a rule says for one setting of its wildcards. Inputs and params keep their names."""

    script: Path
    params: dict[str, Any]
    inputs: list[tuple[str | None, list[str]]]
    outputs: list[str]
    is_temporary: bool
    """Snakemake deletes its outputs once they have been used."""


@dataclass(frozen=True)
class PendingJob:
    name: str
    outputs: list[str]
    """Without temporary ones."""
    memory_mb: int
    runs_here: bool


class Rules:
    """The rules that call a script, of those that the workflow has read so far. A study may add others."""

    def __init__(self, workflow: Any) -> None:
        self._rules = {rule.name: rule for rule in workflow.rules if rule.script}
        self._params = {name: list(rule.params._allitems()) for name, rule in self._rules.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._rules

    def add_param(self, key: str, value: Callable[[str, WildcardValues], str]) -> None:
        """Give every rule a param, as if it had declared it."""

        def param_of(name: str) -> Callable[[Any], str]:
            return lambda wildcards: value(name, frozenset(wildcards.items()))

        for name, rule in self._rules.items():
            rule.set_params(**{key: param_of(name)})

    def maker(self, path: str) -> tuple[str, WildcardValues] | None:
        """The name and wildcards of the rule that makes a file."""
        # A campaign has hundreds of raw files, and asking every rule about each would show in an idle run.
        if path.startswith("raw_data/"):
            return None
        for name, rule in self._rules.items():
            if rule.is_producer(path):
                return name, frozenset(rule.get_wildcards(path).items())
        return None

    def describe(self, name: str, wildcard_values: WildcardValues) -> JobDescription:
        rule, wildcards = self._rules[name], dict(wildcard_values)
        return JobDescription(
            script=Path(str(rule.basedir), rule.script).resolve(),
            params={
                key: value(Wildcards(fromdict=wildcards)) if callable(value) else value
                for key, value in self._params[name]
            },
            inputs=[
                (key, [str(paths)] if isinstance(paths, str) else list(map(str, paths)))
                for key, paths in rule.expand_input(wildcards)[0]._allitems()
            ],
            outputs=list(map(str, rule.expand_output(wildcards)[0])),
            is_temporary=is_flagged(rule.output[0], "temp"),
        )


def is_main_process(workflow: Any) -> bool:
    """False on a cluster's node, which reads the Snakefile again to run the one job that it was sent."""
    return workflow.is_main_process


def config_files(workflow: Any) -> list[str]:
    return list(dict.fromkeys(map(str, workflow.configfiles)))


def is_dry_run(workflow: Any) -> bool:
    return workflow.dryrun


def targets(workflow: Any) -> list[str]:
    """Those of the command line. Known once jobs are being planned, as in an input function."""
    return list(workflow.dag_settings.targets)


def keep_short_jobs_local(workflow: Any) -> None:
    """A cluster job costs seconds of queueing, so only the rules that declare a run time are submitted."""
    workflow.localrules(*(rule.name for rule in workflow.rules if "runtime" not in rule.resources))


def extend_planning(
    workflow: Any,
    is_done: Callable[[str, WildcardValues], bool],
    review: Callable[[list[PendingJob], set[str]], None],
) -> None:
    """Force each job that is not done. Then let `review` see the jobs to run, and all outputs needed."""
    build_dag = workflow._build_dag

    def build_and_review() -> None:
        build_dag()
        dag = workflow.dag
        # Drops the jobs that --until and --omit-from leave out.
        dag.cleanup()
        trusted = [job for job in dag.jobs if not dag.needrun(job)]
        doubted = [job for job in trusted if not is_done(job.rule.name, frozenset(job.wildcards.items()))]
        if doubted:
            dag.forcefiles.update(path for job in doubted for path in job.output)
            workflow.async_run(dag.update_needrun())
        # Without an executor, Snakemake only prints a graph or a summary.
        if workflow.executor_plugin is not None and not workflow.touch:
            _lift_idle_rate_limit(workflow)
            pending = [_pending(workflow, job) for job in dag.needrun_jobs()]
            review(pending, {str(path) for job in dag.jobs for path in job.output})

    workflow._build_dag = build_and_review


def _lift_idle_rate_limit(workflow: Any) -> None:
    """Local jobs never reach 100 a second, yet that limit's timer holds up the end of each run by a second.

    No setting turns it off or shortens it. A lower limit, which is the user's own, stays.
    """
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if workflow.local_exec and limit and limit.max_jobs / limit.timespan >= 100:
        workflow.scheduling_settings.max_jobs_per_timespan = None


def _pending(workflow: Any, job: Any) -> PendingJob:
    wildcards: Mapping[str, str] = job.wildcards
    name = " ".join([job.rule.name, *(f"{key}={value}" for key, value in wildcards.items())])
    # A dry run is always local. Only this setting still tells that its profile is for a cluster.
    submits = workflow.execution_settings.use_threads if workflow.dryrun else workflow.non_local_exec
    is_submitted = submits and job.rule.name not in workflow._localrules
    return PendingJob(
        name,
        [str(path) for path in job.output if not is_flagged(path, "temp")],
        job.resources.get("mem_mb", 0),
        runs_here=not is_submitted,
    )
