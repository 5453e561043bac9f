# How every run starts. These are no profile settings, because a profile of the user's own would drop them.

import fcntl
from contextlib import suppress

from snakemake.settings.enums import RerunTrigger

from spinkernel.memory import require_memory
from spinkernel.study.strays import delete_strays

prepare_dag = workflow._prepare_dag


def prepare_exact_dag(*arguments, **options):
    """Snakemake has no hook between reading its command line and planning the jobs."""
    settings = workflow.dag_settings
    # The fingerprint covers code by its content, where this trigger goes by a script's time.
    settings.rerun_triggers = frozenset(settings.rerun_triggers) - {RerunTrigger.CODE}
    settings.max_checksum_file_size = 2**62
    settings.force_incomplete = True
    prepare_dag(*arguments, **options)
    if workflow.is_main_process:
        clear_locks_of_killed_runs()
        distrust_unrecorded_outputs(workflow.persistence)


def clear_locks_of_killed_runs():
    """Every run holds a shared lock, which the system frees however the run ends."""
    descriptor = os.open(".snakemake/running", os.O_RDWR | os.O_CREAT, 0o666)
    with suppress(OSError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        for lock in Path(".snakemake/locks").glob("*"):
            lock.unlink()
    with suppress(OSError):
        fcntl.flock(descriptor, fcntl.LOCK_SH)


def distrust_unrecorded_outputs(persistence):
    """Nothing says what made an output that has no record, as after `.snakemake/` was deleted."""
    marked_incomplete = persistence.incomplete

    async def incomplete(job):
        unrecorded = [
            path for path in job.output if persistence.metadata(path) is None and await path.exists()
        ]
        return unrecorded or await marked_incomplete(job)

    persistence.incomplete = incomplete


workflow._prepare_dag = prepare_exact_dag


onstart:
    for job in workflow.dag.needrun_jobs():
        if workflow.local_exec or job.is_local:
            name = " ".join([job.rule.name, *(f"{key}={value}" for key, value in job.wildcards.items())])
            require_memory(job.resources.get("mem_mb", 0) * 10**6, f"the job {name}")
    delete_strays(STRAYS, [path for job in workflow.dag.jobs for path in job.output])
