include: "workflow/plans/common.smk"
include: "workflow/rules/simulation.smk"
include: "workflow/rules/pulse_programs.smk"
include: "workflow/rules/virtual_spectrometer.smk"
include: "workflow/rules/ingest.smk"
include: "workflow/rules/learning.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/own_data.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/cluster.smk"
include: "workflow/rules/reruns.smk"
include: "workflow/rules/startup.smk"


rule all:
    default_target: True
    input:
        "results/report.html",
        rules.simulation.input,
        rules.pulse_programs.input,
        rules.figures.input,
        rules.tables.input,


rule studies:
    input:
        rules.all.input,
        study_sections(),
