# The user's own data, from a CSV file to held-out scores and predictions.

from spinkernel.planning import own_data_plan


rule own_data:
    input:
        plan.own_data.sections,


rule prepare_own_data:
    input:
        table=plan.own_data.table_file,
    output:
        rows=own_data_plan.ROWS,
    log:
        "results/logs/own_data/prepare.log",
    # Training rows that nothing can be learnt from are refused before the paper's jobs have run.
    priority: 1
    conda:
        ENVIRONMENT
    params:
        settings=plan.own_data.row_settings,
    script:
        "../../scripts/prepare_own_data.py"


use rule simulate_kernel as simulate_own_kernel with:
    output:
        kernel=own_data_plan.KERNEL,
    log:
        "results/logs/own_data/kernel_{kernel}.log",
    threads: plan.own_data.kernel_size.threads
    resources:
        mem_mb=plan.own_data.kernel_size.memory_mb,
        runtime=plan.own_data.kernel_size.runtime,
    params:
        system=plan.own_data.system,
        unused_code=plan.own_data.system.unused_code,


rule assemble_own_gram:
    input:
        rows=own_data_plan.ROWS,
        kernel=lambda wildcards: plan.own_data.kernels[wildcards.model][float(wildcards.setting)],
    output:
        gram=own_data_plan.GRAM,
    log:
        "results/logs/own_data/gram_{model}_{setting}.log",
    wildcard_constraints:
        model="spin|measured|virtual" if plan.own_data.components <= 2 else "measured|virtual",
    conda:
        ENVIRONMENT
    script:
        "../../scripts/assemble_own_gram.py"


rule simulate_own_gram:
    input:
        rows=own_data_plan.ROWS,
        couplings=plan.simulation.couplings_file,
    output:
        gram="results/own_data/grams/spin_{tau}.npz",
    log:
        "results/logs/own_data/simulate_gram_{tau}.log",
    conda:
        ENVIRONMENT
    threads: plan.own_data.gram_size.threads
    resources:
        mem_mb=plan.own_data.gram_size.memory_mb,
        runtime=plan.own_data.gram_size.runtime,
    params:
        system=plan.own_data.system,
        unused_code=plan.own_data.system.unused_code,
    script:
        "../../scripts/simulate_own_gram.py"


ruleorder: assemble_own_gram > simulate_own_gram


rule tune_own_model:
    input:
        rows=own_data_plan.ROWS,
        grams=lambda wildcards: plan.own_data.grams(wildcards.model),
    output:
        tuning=own_data_plan.TUNING,
    log:
        "results/logs/own_data/tune_{model}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=plan.own_data.tuning_size.memory_mb,
        runtime=plan.own_data.tuning_size.runtime,
    params:
        settings=lambda wildcards: vars(plan.config.tuning)
        | {"count": plan.own_data.gram_count(wildcards.model)},
    script:
        "../../scripts/tune_own_model.py"


rule predict_own_data:
    input:
        rows=own_data_plan.ROWS,
        new=plan.own_data.new_files,
        tunings=[path for _, path in plan.own_data.tunings],
        kernels=[path for *_, path in plan.own_data.stored],
        couplings=plan.simulation.couplings_file,
    output:
        predictions="results/own_data/predicted.npz",
    log:
        "results/logs/own_data/predict.log",
    conda:
        ENVIRONMENT
    threads: plan.own_data.prediction_size.threads
    resources:
        mem_mb=plan.own_data.prediction_size.memory_mb,
        runtime=plan.own_data.prediction_size.runtime,
    params:
        settings={
            "system": plan.own_data.system,
            "tuning": vars(plan.config.tuning),
            "tunings": plan.own_data.tunings,
            "stored": plan.own_data.stored,
        },
        unused_code=plan.own_data.system.unused_code,
    script:
        "../../scripts/predict_own_data.py"


rule summarise_own_data:
    input:
        rows=own_data_plan.ROWS,
        new=plan.own_data.new_files,
        tunings=[path for _, path in plan.own_data.tunings],
        predictions=rules.predict_own_data.output.predictions,
    output:
        section=own_data_plan.SECTION,
        scores="results/own_data/scores.csv",
        tuning="results/own_data/tuning.csv",
        test="results/own_data/test_rows.csv",
        new=plan.own_data.new_predictions,
        tuning_figures=expand("results/own_data/tuning.{suffix}", suffix=["png", "pdf"]),
        test_figures=expand("results/own_data/test_rows.{suffix}", suffix=["png", "pdf"]),
    log:
        "results/logs/own_data/summarise.log",
    conda:
        ENVIRONMENT
    params:
        settings={"tunings": plan.own_data.tunings, "system": vars(plan.own_data.system)},
    script:
        "../../scripts/summarise_own_data.py"
