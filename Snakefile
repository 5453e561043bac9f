include: "workflow/rules/opening.smk"
include: "workflow/rules/simulation.smk"
include: "workflow/rules/pulse_programs.smk"
include: "workflow/rules/virtual_spectrometer.smk"
include: "workflow/rules/ingest.smk"
include: "workflow/rules/learning.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/own_data.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/closing.smk"


rule all:
    default_target: True
    input:
        "results/report.html",
        rules.simulation.input,
        rules.pulse_programs.input,
        rules.ingest.input,
        rules.figures.input,
        rules.tables.input,


rule studies:
    input:
        rules.all.input,
        plan.questions.sections,
