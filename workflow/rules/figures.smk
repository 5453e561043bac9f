# The paper's figures. Each is a PNG, a PDF and a CSV file of the plotted numbers.
# The param `experiment`, measured or virtual, is for the caption.

# The figures of the default run and of the report, each with the name of its caption in workflow/report/.
FIGURES = {
    "fig1": "experimental_kernels",
    **dict.fromkeys(plan.paper.regression_figures, "regression_curves"),
    "fig3": "regression_errors",
    "fig4": "decision_maps",
    "figS1": "pulse_sequence",
    "figS3": "simulated_kernels",
    **dict.fromkeys(plan.paper.slice_figures, "kernel_slices"),
    "penalty_sweep": "penalty_sweep",
    "published_sweeps": "published_sweeps",
}


rule figures:
    """Draw every figure of the paper, and that of the published sweeps."""
    input:
        expand("results/figures/{name}.{suffix}", name=list(FIGURES), suffix=["png", "pdf", "csv"]),


rule plot_experimental_kernels:
    """Draw Fig. 1: the sample, the circuit, and the experiment's kernels with their spectra."""
    input:
        marker=RUN_MARKER,
        kernels=kernel_files(plan.paper.kernels("regression", plan.paper.experiment)),
    output:
        report(
            "results/figures/fig1.png",
            caption="../report/experimental_kernels.rst",
            category="The paper's figures",
        ),
        multiext("results/figures/fig1", ".pdf", ".csv"),
    log:
        "results/logs/plot_experimental_kernels.log",
    localrule: True
    params:
        **tracked(
            "plot_experimental_kernels",
            kernels=plan.paper.kernels("regression", plan.paper.experiment),
            experiment=plan.paper.experiment,
        ),
    script:
        "../../scripts/plot_experimental_kernels.py"


rule plot_regression_curves:
    """Draw Fig. 2 or S2: the function that each kernel learnt."""
    input:
        marker=RUN_MARKER,
        kernels=kernel_files(plan.paper.kernels("regression")),
        datasets="results/datasets/regression.npz",
        curves=expand("results/fits/{source}_regression.npz", source=plan.paper.sources),
    output:
        report(
            "results/figures/{name}.png",
            caption="../report/regression_curves.rst",
            category="The paper's figures",
        ),
        multiext("results/figures/{name}", ".pdf", ".csv"),
    log:
        "results/logs/plot_regression_curves/{name}.log",
    wildcard_constraints:
        name="|".join(plan.paper.regression_figures),
    localrule: True
    params:
        **tracked(
            "plot_regression_curves",
            kernels=plan.paper.kernels("regression"),
            task=lambda wildcards: plan.paper.regression_figures[wildcards.name],
            experiment=plan.paper.experiment,
        ),
    script:
        "../../scripts/plot_regression_curves.py"


rule plot_regression_errors:
    """Draw Fig. 3: the regression error against the evolution time."""
    input:
        marker=RUN_MARKER,
        kernels=kernel_files(plan.paper.kernels("regression")),
        scores=expand("results/fits/{source}_regression.csv", source=plan.paper.sources),
    output:
        report(
            "results/figures/fig3.png",
            caption="../report/regression_errors.rst",
            category="The paper's figures",
        ),
        multiext("results/figures/fig3", ".pdf", ".csv"),
    log:
        "results/logs/plot_regression_errors.log",
    localrule: True
    params:
        **tracked(
            "plot_regression_errors",
            kernels=plan.paper.kernels("regression"),
            min_alpha=plan.config.ridge.floor,
        ),
    script:
        "../../scripts/plot_regression_errors.py"


rule plot_decision_maps:
    """Draw Fig. 4: the decision function of each support vector machine."""
    input:
        marker=RUN_MARKER,
        kernels=kernel_files(plan.paper.kernels("classification")),
        datasets="results/datasets/classification.npz",
        scores=expand("results/fits/{source}_classification.csv", source=plan.paper.sources),
        maps=expand("results/fits/{source}_classification.npz", source=plan.paper.sources),
    output:
        report(
            "results/figures/fig4.png", caption="../report/decision_maps.rst", category="The paper's figures"
        ),
        multiext("results/figures/fig4", ".pdf", ".csv"),
    log:
        "results/logs/plot_decision_maps.log",
    localrule: True
    params:
        **tracked(
            "plot_decision_maps",
            kernels=plan.paper.kernels("classification"),
            penalty=plan.config.svm.penalty,
            experiment=plan.paper.experiment,
        ),
    script:
        "../../scripts/plot_decision_maps.py"


rule plot_simulated_kernels:
    """Draw Fig. S3: the simulated kernels of one component."""
    input:
        marker=RUN_MARKER,
        kernels=kernel_files(plan.paper.kernels("regression", "simulated")),
    output:
        report(
            "results/figures/figS3.png",
            caption="../report/simulated_kernels.rst",
            category="The paper's figures",
        ),
        multiext("results/figures/figS3", ".pdf", ".csv"),
    log:
        "results/logs/plot_simulated_kernels.log",
    localrule: True
    params:
        **tracked(
            "plot_simulated_kernels",
            kernels=plan.paper.kernels("regression", "simulated"),
        ),
    script:
        "../../scripts/plot_simulated_kernels.py"


rule plot_kernel_slices:
    """Draw Figs. S4 to S9, the kernels of two components, in one job since each takes less than its imports."""
    input:
        marker=RUN_MARKER,
        kernels=kernel_files(plan.paper.kernels("classification")),
    output:
        png=report(
            expand("results/figures/{name}.png", name=list(plan.paper.slice_figures)),
            caption="../report/kernel_slices.rst",
            category="The paper's figures",
        ),
        pdf=expand("results/figures/{name}.pdf", name=list(plan.paper.slice_figures)),
        numbers=expand("results/figures/{name}.csv", name=list(plan.paper.slice_figures)),
    log:
        "results/logs/plot_kernel_slices.log",
    localrule: True
    params:
        **tracked(
            "plot_kernel_slices",
            kernels=list(plan.paper.slice_figures.values()),
            experiment=plan.paper.experiment,
        ),
    script:
        "../../scripts/plot_kernel_slices.py"


rule plot_penalty_sweep:
    """Draw the scores of the classification against the penalty C."""
    input:
        marker=RUN_MARKER,
        kernels=kernel_files(plan.paper.kernels("classification")),
        scores=expand("results/fits/{source}_classification.csv", source=plan.paper.sources),
    output:
        report(
            "results/figures/penalty_sweep.png",
            caption="../report/penalty_sweep.rst",
            category="The paper's figures",
        ),
        multiext("results/figures/penalty_sweep", ".pdf", ".csv"),
    log:
        "results/logs/plot_penalty_sweep.log",
    localrule: True
    params:
        **tracked(
            "plot_penalty_sweep",
            kernels=plan.paper.kernels("classification"),
            experiment=plan.paper.experiment,
        ),
    script:
        "../../scripts/plot_penalty_sweep.py"


include: "published.smk"
