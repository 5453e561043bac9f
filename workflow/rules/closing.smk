# The last two jobs of a target. They are rules, because a user's own `onsuccess:` would replace ours.
# Their outputs are empty files that only record that the job has run.

import os

from spinkernel.jobs.summary import failure_summary


# From here on, and so in a user's own rules, outputs get Snakemake's usual handling.
outputflags:
    *(),


rule remove_obsolete_outputs:
    """Delete the old outputs that a target's new results replace."""
    input:
        lambda wildcards: TARGETS[wildcards.target],
    output:
        touch(".snakemake/spinkernel/{target}.cleaned"),
    log:
        "results/logs/remove_obsolete_outputs/{target}.log",
    priority: 1
    localrule: True
    params:
        paths=lambda wildcards: obsolete_for(wildcards.target),
        # It is asked for only when there is something to delete, and must then always run.
        run=os.environ[RUN_VARIABLE],
    script:
        "../../scripts/remove_obsolete_outputs.py"


rule summarise_run:
    """Print what was made, what needs attention, and which page to open."""
    input:
        lambda wildcards: TARGETS[wildcards.target],
    output:
        touch(".snakemake/spinkernel/{target}.summarised"),
    log:
        "results/logs/summarise_run/{target}.log",
    localrule: True
    params:
        sections=[*plan.ingest.summary_sections, *plan.own_data.sections, *plan.questions.sections],
    script:
        "../../scripts/summarise_run.py"


onerror:
    print("", *failure_summary(), "", sep="\n", file=sys.stderr)
