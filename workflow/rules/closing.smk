# What applies to every rule included before this file. docs/workflow.md explains.

study_run.adopt_rules()


onstart:
    study_run.start()


onsuccess:
    study_run.succeed()
