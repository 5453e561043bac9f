# A cluster job costs seconds of queueing, so only the rules that declare a run time are submitted.
workflow.localrules(*(each.name for each in workflow.rules if "runtime" not in each.resources))
