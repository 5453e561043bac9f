# Datasets, Gram matrices and fits: one job for each kind of task and source of kernels.

from spinkernel.planning.paper_plan import fit_files, settings_of_kind


rule learning:
    input:
        plan.paper.learning_files,


for learnt_side, learnt_source in plan.paper.sides.items():

    rule:
        name:
            f"fit_{learnt_side}_regression"
        input:
            kernels=plan.paper.kernel_files("regression", learnt_source),
        output:
            **fit_files("regression", learnt_source),
        log:
            f"results/logs/learning/{learnt_source}_regression.log",
        conda:
            ENVIRONMENT
        params:
            places=plan.paper.places("regression", learnt_source),
            datasets=settings_of_kind(plan.config.datasets, "regression"),
            ridge=plan.config.ridge,
        script:
            "../../scripts/fit_regression.py"

    rule:
        name:
            f"fit_{learnt_side}_classification"
        input:
            kernels=plan.paper.kernel_files("classification", learnt_source),
        output:
            **fit_files("classification", learnt_source),
        log:
            f"results/logs/learning/{learnt_source}_classification.log",
        # It leads the longest chain of jobs that is left.
        priority: 1
        conda:
            ENVIRONMENT
        params:
            places=plan.paper.places("classification", learnt_source),
            datasets=settings_of_kind(plan.config.datasets, "classification"),
            svm=plan.config.svm,
        script:
            "../../scripts/fit_classification.py"
