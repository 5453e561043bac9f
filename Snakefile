include: "workflow/rules/common.smk"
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


# The results of each target that ends with the jobs of closing.smk.
TARGETS = {
    "pulse_programs": ["results/pulse_programs/replay.csv", *rules.plot_pulse_sequence.output],
    "ingest": plan.ingest.results,
    "own_data": plan.own_data.sections,
}
SIMULATION = [
    *(kernel.path for components in (1, 2) for kernel in plan.simulation.kernels(components)),
    "results/engine_check.json",
]
TARGETS["all"] = [
    *rules.write_report.output,
    *SIMULATION,
    *TARGETS["pulse_programs"],
    *TARGETS["ingest"],
    *TARGETS["own_data"],
    *rules.figures.input,
    *rules.tables.input,
]
TARGETS["studies"] = [*TARGETS["all"], *plan.questions.sections]


rule all:
    """The report, and all results but the studies."""
    default_target: True
    input:
        results_of("all"),
        removal_for("all"),


rule studies:
    """All results, with the studies of the questions that the paper leaves open."""
    input:
        results_of("studies"),
        removal_for("studies"),


rule simulation:
    """The simulated kernels, and the check of the engines."""
    input:
        SIMULATION,


rule pulse_programs:
    """The schedules and programs of the campaign."""
    input:
        results_of("pulse_programs"),
        removal_for("pulse_programs"),


rule virtual_spectrometer:
    """The FIDs of the campaign on the virtual spectrometer."""
    input:
        rules.acquire_virtually.output,


rule ingest:
    """The kernels, quality pages and spin counts of the acquisitions."""
    input:
        results_of("ingest"),
        removal_for("ingest"),


rule own_data:
    """Scores and predictions for the table that the config names."""
    input:
        results_of("own_data"),
        removal_for("own_data"),
