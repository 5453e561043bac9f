# The paper's figures, in few jobs because importing matplotlib takes longer than drawing one.

from spinkernel.kernels.identity import Source
from spinkernel.planning.paper_plan import DRAWS, figure_files


rule figures:
    input:
        figure_files(*plan.paper.figures),


rule plot_regression:
    input:
        kernels=plan.paper.kernel_files("regression"),
        draws=DRAWS.format(kind="regression"),
        scores=plan.paper.of_fits("regression", "scores"),
        curves=plan.paper.of_fits("regression", "predictions"),
    output:
        overview=figure_files("fig1"),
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
        draws=DRAWS.format(kind="classification"),
        scores=plan.paper.of_fits("classification", "scores"),
        maps=plan.paper.of_fits("classification", "predictions"),
    output:
        maps=figure_files("fig4"),
        sweep=figure_files("penalty_sweep"),
        slices=figure_files(*plan.paper.slice_figures(plan.paper.experiment)),
    log:
        "results/logs/plot_classification.log",
    priority: 1
    conda:
        ENVIRONMENT
    params:
        places=plan.paper.places("classification"),
        penalty=plan.config.svm.penalty,
    script:
        "../../scripts/plot_classification.py"


rule plot_simulated_kernels:
    input:
        kernels=plan.paper.all_kernel_files(Source.SIMULATED),
    output:
        profiles=figure_files("figS3"),
        slices=figure_files(*plan.paper.slice_figures(Source.SIMULATED)),
    log:
        "results/logs/plot_simulated_kernels.log",
    conda:
        ENVIRONMENT
    params:
        profiles=plan.paper.places("regression", Source.SIMULATED),
        slices=plan.paper.places("classification", Source.SIMULATED),
    script:
        "../../scripts/plot_simulated_kernels.py"
