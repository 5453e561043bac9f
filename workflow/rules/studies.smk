# Four studies of the questions that the paper leaves open.

from spinkernel.kernels.identity import Source
from spinkernel.open_questions.variants import EXACT, KERNEL_FILE, kernel_file
from spinkernel.planning.questions_plan import PAPER_TASKS, REAL_SHAPES, TRIALS
from spinkernel.study.inputs import users_file


rule studies_alone:
    input:
        plan.questions.sections,


rule simulate_study_kernel:
    input:
        couplings=lambda wildcards: users_file(plan.questions.systems[wildcards.variant].couplings.file),
    output:
        kernel=KERNEL_FILE,
    log:
        "results/logs/studies/kernel_{variant}_{kernel}.log",
    wildcard_constraints:
        kernel=Source.SIMULATED.name_pattern,
    conda:
        ENVIRONMENT
    threads: plan.questions.kernel_size.threads
    resources:
        mem_mb=plan.questions.kernel_size.memory_mb,
        runtime=plan.questions.kernel_size.runtime,
    params:
        system=lambda wildcards: plan.questions.systems[wildcards.variant],
        unused_code=plan.questions.real_system.unused_code,
    script:
        "../../scripts/simulate_study_kernel.py"


rule simulate_real_grams:
    input:
        couplings=plan.simulation.couplings_file,
    output:
        grams="results/studies/grams/{dataset}.npz",
    log:
        "results/logs/studies/grams_{dataset}.log",
    conda:
        ENVIRONMENT
    threads: plan.questions.real_grams_size.threads
    resources:
        mem_mb=plan.questions.real_grams_size.memory_mb,
        runtime=plan.questions.real_grams_size.runtime,
    params:
        system=plan.questions.real_system,
        taus=plan.questions.taus,
        unused_code=plan.questions.real_system.unused_code,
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
        splits=plan.config.studies.real_data.splits,
        test_fraction=plan.config.studies.real_data.test_fraction,
        tuning=plan.config.tuning,
    script:
        "../../scripts/compare_on_real_data.py"


rule compare_on_paper_task:
    input:
        kernels=plan.questions.task_kernels,
    output:
        trials=f"{TRIALS}/gaussian_{{dataset}}.csv",
    log:
        "results/logs/studies/compare_on_{dataset}.log",
    wildcard_constraints:
        dataset="|".join(PAPER_TASKS),
    conda:
        ENVIRONMENT
    params:
        datasets=plan.questions.repeated_datasets,
        tuning=plan.config.tuning,
    script:
        "../../scripts/compare_on_paper_task.py"


rule sweep_classification:
    input:
        kernel=lambda wildcards: kernel_file(EXACT, 2, float(wildcards.tau)),
    output:
        trials=f"{TRIALS}/sweep_tau{{tau}}.csv",
    log:
        "results/logs/studies/sweep_tau{tau}.log",
    conda:
        ENVIRONMENT
    params:
        swap_test=plan.config.studies.swap_test,
        datasets=plan.questions.repeated_datasets,
        tuning=plan.config.tuning,
        svm=plan.config.svm,
    script:
        "../../scripts/sweep_classification.py"


rule fit_variants:
    input:
        kernels=lambda wildcards: [variant.path for variant in plan.questions.variants(wildcards.study)],
    output:
        trials=f"{TRIALS}/{{study}}.csv",
    log:
        "results/logs/studies/fit_{study}.log",
    wildcard_constraints:
        study="shortcuts|robustness",
    conda:
        ENVIRONMENT
    params:
        variants=lambda wildcards: plan.questions.variants(wildcards.study),
        datasets=plan.config.datasets,
        ridge=plan.config.ridge,
        svm=plan.config.svm,
    script:
        "../../scripts/fit_variants.py"


rule conclude_study:
    input:
        trials=lambda wildcards: plan.questions.trials[wildcards.study],
    output:
        section="results/studies/{study}.json",
        table="results/studies/{study}.csv",
        figures=multiext("results/studies/{study}", ".png", ".pdf"),
    log:
        "results/logs/studies/conclude_{study}.log",
    wildcard_constraints:
        study="|".join(plan.questions.trials),
    conda:
        ENVIRONMENT
    script:
        "../../scripts/conclude_study.py"
