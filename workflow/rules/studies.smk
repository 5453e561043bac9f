# Four studies of the questions that the paper leaves open.


include: "../plans/studies.smk"


rule studies_alone:
    input:
        study_sections(),


rule simulate_study_kernel:
    input:
        couplings=lambda wildcards: users_file(STUDY_SYSTEMS[wildcards.variant]["couplings"]["file"]),
    output:
        kernel=STUDY_KERNEL,
    log:
        "results/logs/studies/kernel_{variant}_D{components}_tau{tau}.log",
    conda:
        ENVIRONMENT
    threads: threads_for(study_kernel_cost)
    resources:
        mem_mb=memory_for(study_kernel_cost),
        runtime=runtime_for(study_kernel_cost),
    params:
        settings=lambda wildcards: STUDY_SYSTEMS[wildcards.variant],
        unused_code=UNUSED_BY_NATIVE,
    script:
        "../../scripts/simulate_study_kernel.py"


rule simulate_real_grams:
    input:
        couplings=COUPLINGS_FILE,
    output:
        grams="results/studies/grams/{dataset}.npz",
    log:
        "results/logs/studies/grams_{dataset}.log",
    conda:
        ENVIRONMENT
    threads: threads_for(real_grams_cost)
    resources:
        mem_mb=memory_for(real_grams_cost),
        runtime=runtime_for(real_grams_cost),
    params:
        settings=REAL_SYSTEM | {"taus": STUDY_TAUS},
        unused_code=UNUSED_BY_NATIVE,
    script:
        "../../scripts/simulate_real_grams.py"


rule compare_on_real_data:
    input:
        grams=rules.simulate_real_grams.output.grams,
    output:
        trials=f"{TRIALS}/gaussian_{{dataset}}.csv",
    log:
        "results/logs/studies/compare_on_{dataset}.log",
    wildcard_constraints:
        dataset="|".join(REAL_SHAPES),
    conda:
        ENVIRONMENT
    params:
        settings={"tuning": TUNING} | {key: REAL_DATA[key] for key in ("splits", "test_fraction")},
    script:
        "../../scripts/compare_on_real_data.py"


rule compare_on_paper_task:
    input:
        kernels=lambda wildcards: [
            study_kernel("exact", 1 if wildcards.dataset in REGRESSION_TASKS else 2, tau)
            for tau in STUDY_TAUS
        ],
    output:
        trials=f"{TRIALS}/gaussian_{{dataset}}.csv",
    log:
        "results/logs/studies/compare_on_{dataset}.log",
    wildcard_constraints:
        dataset="|".join(REGRESSION_TASKS + CLASSIFICATION_TASKS),
    conda:
        ENVIRONMENT
    params:
        settings=repeated_datasets,
    script:
        "../../scripts/compare_on_paper_task.py"


rule sweep_classification:
    input:
        kernel=study_kernel("exact", 2, "{tau}"),
    output:
        trials=f"{TRIALS}/sweep_tau{{tau}}.csv",
    log:
        "results/logs/studies/sweep_tau{tau}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: repeated_datasets(wildcards) | {"svm": SVM, "swap_test": SWAP_TEST},
    script:
        "../../scripts/sweep_classification.py"


rule fit_variants:
    input:
        kernels=lambda wildcards: [variant["path"] for variant in variants_of(wildcards.study)],
    output:
        trials=f"{TRIALS}/{{study}}.csv",
    log:
        "results/logs/studies/fit_{study}.log",
    wildcard_constraints:
        study="shortcuts|robustness",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: {
            "variants": list(variants_of(wildcards.study)),
            **{section: config[section] for section in ("datasets", "ridge", "svm")},
        },
    script:
        "../../scripts/fit_variants.py"


rule conclude_study:
    input:
        trials=lambda wildcards: STUDY_TRIALS[wildcards.study],
    output:
        section="results/studies/{study}.json",
        table="results/studies/{study}.csv",
        figures=multiext("results/studies/{study}", ".png", ".pdf"),
    log:
        "results/logs/studies/conclude_{study}.log",
    wildcard_constraints:
        study="|".join(STUDY_TRIALS),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/conclude_study.py"
