# What applies to every rule included before this file. docs/workflow.md explains.

study_run.adopt_rules()


# A study's own rules, which come after these, get Snakemake's usual handling of outputs.
outputflags:
    *(),


onstart:
    study_run.start()


onsuccess:
    study_run.succeed()


onerror:
    study_run.fail()
