# The paper's figures, in few jobs because importing matplotlib takes longer than drawing one.

SLICE_FIGURES = slice_figures(EXPERIMENT_SOURCE) | slice_figures("simulated")
PAPER_FIGURES = ["fig1", "fig2", "fig3", "fig4", "figS1", "figS2", "figS3", *SLICE_FIGURES, "penalty_sweep"]
remove_strays("results/figures/figS[69]_*", figure_files(*SLICE_FIGURES))


rule figures:
    input:
        figure_files(*PAPER_FIGURES),


rule plot_regression:
    input:
        kernels=kernel_files("regression", *SOURCES),
        draws="results/datasets/regression.npz",
        scores=expand(rules.fit_regression.output.scores, source=SOURCES),
        curves=expand(rules.fit_regression.output.curves, source=SOURCES),
    output:
        sin=figure_files("fig2"),
        sinc=figure_files("figS2"),
        errors=figure_files("fig3"),
    log:
        "results/logs/plot_regression.log",
    conda:
        ENVIRONMENT
    params:
        settings={"slots": kernel_slots("regression", *SOURCES), "floor": RIDGE["floor"]},
    script:
        "../../scripts/plot_regression.py"


rule plot_classification:
    input:
        kernels=kernel_files("classification", *SOURCES),
        draws="results/datasets/classification.npz",
        scores=expand(rules.fit_classification.output.scores, source=SOURCES),
        maps=expand(rules.fit_classification.output.maps, source=SOURCES),
    output:
        maps=figure_files("fig4"),
        sweep=figure_files("penalty_sweep"),
    log:
        "results/logs/plot_classification.log",
    conda:
        ENVIRONMENT
    params:
        settings={"slots": kernel_slots("classification", *SOURCES), "penalty": SVM["penalty"]},
    script:
        "../../scripts/plot_classification.py"


for plotted_side, plotted_source, profile_figure in (
    ("experimental", EXPERIMENT_SOURCE, "fig1"),
    ("simulated", "simulated", "figS3"),
):

    rule:
        name:
            f"plot_{plotted_side}_kernels"
        input:
            kernels=[path for kind in TASK_COMPONENTS for path in kernel_files(kind, plotted_source)],
        output:
            profiles=figure_files(profile_figure),
            slices=figure_files(*slice_figures(plotted_source)),
        log:
            f"results/logs/plot_{plotted_side}_kernels.log",
        conda:
            ENVIRONMENT
        params:
            settings={
                "profiles": kernel_slots("regression", plotted_source),
                "slices": slice_figures(plotted_source),
            },
        script:
            "../../scripts/plot_kernels.py"
