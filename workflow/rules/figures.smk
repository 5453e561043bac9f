# The paper's figures, in few jobs because importing matplotlib takes longer than drawing one.

from spinkernel.kernels.identity import Source
from spinkernel.planning.paper_plan import figure_files


rule figures:
    input:
        figure_files(*plan.paper.figures),


rule plot_regression:
    input:
        kernels=plan.paper.kernel_files("regression"),
        draws="results/datasets/regression.npz",
        scores=expand(rules.fit_regression.output.scores, source=plan.paper.sources),
        curves=expand(rules.fit_regression.output.curves, source=plan.paper.sources),
    output:
        sin=figure_files("fig2"),
        sinc=figure_files("figS2"),
        errors=figure_files("fig3"),
    log:
        "results/logs/plot_regression.log",
    conda:
        ENVIRONMENT
    params:
        places=plan.paper.places("regression"),
        floor=plan.config.ridge.floor,
    script:
        "../../scripts/plot_regression.py"


rule plot_classification:
    input:
        kernels=plan.paper.kernel_files("classification"),
        draws="results/datasets/classification.npz",
        scores=expand(rules.fit_classification.output.scores, source=plan.paper.sources),
        maps=expand(rules.fit_classification.output.maps, source=plan.paper.sources),
    output:
        maps=figure_files("fig4"),
        sweep=figure_files("penalty_sweep"),
    log:
        "results/logs/plot_classification.log",
    conda:
        ENVIRONMENT
    params:
        places=plan.paper.places("classification"),
        penalty=plan.config.svm.penalty,
    script:
        "../../scripts/plot_classification.py"


for plotted_side, plotted_source, profile_figure in (
    ("experimental", plan.paper.experiment, "fig1"),
    ("simulated", Source.SIMULATED, "figS3"),
):

    rule:
        name:
            f"plot_{plotted_side}_kernels"
        input:
            kernels=plan.paper.all_kernel_files(plotted_source),
        output:
            profiles=figure_files(profile_figure),
            slices=figure_files(*plan.paper.slice_figures(plotted_source)),
        log:
            f"results/logs/plot_{plotted_side}_kernels.log",
        conda:
            ENVIRONMENT
        params:
            profiles=plan.paper.places("regression", plotted_source),
            slices=plan.paper.slice_figures(plotted_source),
        script:
            "../../scripts/plot_kernels.py"
