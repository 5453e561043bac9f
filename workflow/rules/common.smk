# The config, the plan from which the rules take their lists and settings, and the functions that they share.

import sys
from functools import cache
from pathlib import Path

from snakemake.utils import min_version

from spinkernel.jobs.obsolete import describe_outputs, obsolete_outputs
from spinkernel.jobs.receipts import RUN_MARKER, RUN_VARIABLE
from spinkernel.jobs.tracking import Tracker, start_run
from spinkernel.planning.project_plan import exit_on_bad_input, plan_project
from spinkernel.study.project import PROJECT

min_version("9.14")


configfile: str(PROJECT / "config.yaml")


# A project folder's own file overrides the defaults, so it keeps working when a release adds a setting.
if Path("config.yaml").exists():

    configfile: "config.yaml"


LEADS_THE_RUN = start_run()


envvars:
    RUN_VARIABLE,


# An old result stays in place while its job runs again, and is restored if that fails.
outputflags:
    update,


plan = plan_project(config, workflow.configfiles)
tracker = Tracker(PROJECT / "scripts", leads_the_run=LEADS_THE_RUN)
tracked = tracker.tracked
requested_targets = set()


@cache
def announce(message):
    """Print a message once, however often Snakemake calls the input function that has it."""
    if LEADS_THE_RUN:
        print(message, file=sys.stderr)


for note in plan.ingest.notes:
    announce(note)


def results_of(target):
    """Return the input function of a target in TARGETS: its results, then the jobs in closing.smk."""

    def inputs(_):
        requested_targets.add(target)
        if target == "own_data" and not plan.own_data.sections:
            announce("The config names no own_data.file, so the target own_data makes nothing.")
        return [*TARGETS[target], f".snakemake/spinkernel/{target}.summarised"]

    return inputs


def removal_for(target):
    """Return the input function that asks for remove_obsolete_outputs, if a target has any."""

    def inputs(_):
        paths = obsolete_for(target)
        if paths:
            announce(f"Once it has succeeded, this run deletes what it replaces:\n{describe_outputs(paths)}")
        return [f".snakemake/spinkernel/{target}.cleaned"] if paths else []

    return inputs


def obsolete_for(target):
    """Return the old outputs that the results of a target replace."""
    stages = {
        "pulse_programs": lambda: plan.campaign.output_families,
        "ingest": lambda: plan.ingest.output_families,
        "paper": lambda: plan.paper.output_families,
        # A config that names no table leaves these results alone, as they may belong to another config.
        "own_data": lambda: own_models().output_families if plan.own_data.sections else [],
    }
    chosen = [stages[target]] if target in stages else stages.values()
    return obsolete_outputs(family for families in chosen for family in families())


def kernel_files(kernels):
    """Return the files of those kernels that have data, such as results/kernels/measured/D1_N3.npz."""
    return [kernel.path for kernel in kernels if plan.paper.has_data(kernel)]


def own_table(_):
    """Return the user's table. If it exists already, its faults and its cost are told before any job starts."""
    if plan.own_data.sections and plan.own_data.tables_exist:
        with exit_on_bad_input():
            announce(plan.own_data.models().forecast)
    return plan.own_data.table_file


def own_models():
    """Return the models for the user's table, once the table has been made and checked."""
    checkpoints.prepare_own_data.get()
    with exit_on_bad_input():
        return plan.own_data.models()


def studies_in_report(_):
    """Return the studies that were asked for or are up to date, so that the default target runs none."""
    asked = "studies" in requested_targets
    return [path for path in plan.questions.sections if asked or tracker.is_up_to_date(path)]


def input_checksums(_):
    """Return the checksums of the user's files, without reading a long campaign's raw data again."""
    return {path: tracker.checksum(path) for path in plan.users_files}
