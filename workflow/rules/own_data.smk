# The user's own data, from a CSV file to held-out scores and predictions.


include: "../plans/own_data.smk"


rule own_data:
    input:
        own_data_sections(),


rule prepare_own_data:
    input:
        table=users_file(OWN_DATA["file"]),
    output:
        rows=OWN_ROWS,
    log:
        "results/logs/own_data/prepare.log",
    # Training rows that nothing can be learnt from are refused before the paper's jobs have run.
    priority: 1
    conda:
        ENVIRONMENT
    params:
        settings={
            key: OWN_DATA[key]
            for key in OWN_DATA
            if key not in ("predict", "taus", "spins", "step", "state")
        },
    script:
        "../../scripts/prepare_own_data.py"


use rule simulate_kernel as simulate_own_kernel with:
    output:
        kernel="results/own_data/kernels/D{components}_tau{tau}.npz",
    log:
        "results/logs/own_data/kernel_D{components}_tau{tau}.log",
    threads: threads_for(own_gram_cost)
    resources:
        mem_mb=memory_for(own_gram_cost),
        runtime=runtime_for(own_gram_cost),
    params:
        settings=OWN_SYSTEM,
        unused_code=UNUSED_BY_NATIVE,


rule assemble_own_gram:
    input:
        rows=OWN_ROWS,
        kernel=lambda wildcards: OWN_KERNELS[wildcards.model][float(wildcards.setting)],
    output:
        gram=OWN_GRAM,
    log:
        "results/logs/own_data/gram_{model}_{setting}.log",
    wildcard_constraints:
        model="spin|measured|virtual" if OWN_COMPONENTS <= 2 else "measured|virtual",
    conda:
        ENVIRONMENT
    script:
        "../../scripts/assemble_own_gram.py"


rule simulate_own_gram:
    input:
        rows=OWN_ROWS,
        couplings=COUPLINGS_FILE,
    output:
        gram="results/own_data/grams/spin_{tau}.npz",
    log:
        "results/logs/own_data/simulate_gram_{tau}.log",
    conda:
        ENVIRONMENT
    threads: threads_for(own_gram_cost)
    resources:
        mem_mb=memory_for(own_gram_cost),
        runtime=runtime_for(own_gram_cost),
    params:
        settings=OWN_SYSTEM,
        unused_code=UNUSED_BY_NATIVE,
    script:
        "../../scripts/simulate_own_gram.py"


ruleorder: assemble_own_gram > simulate_own_gram


rule tune_own_model:
    input:
        rows=OWN_ROWS,
        grams=lambda wildcards: own_grams(wildcards.model),
    output:
        tuning=OWN_TUNING,
    log:
        "results/logs/own_data/tune_{model}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory_for(own_tuning_cost),
        runtime=runtime_for(own_tuning_cost),
    params:
        settings=lambda wildcards: TUNING | {"count": own_gram_count(wildcards.model)},
    script:
        "../../scripts/tune_own_model.py"


rule predict_own_data:
    input:
        rows=OWN_ROWS,
        new=NEW_FILES,
        tunings=[path for _, path in OWN_TUNINGS],
        kernels=[path for *_, path in OWN_STORED],
        couplings=COUPLINGS_FILE,
    output:
        predictions="results/own_data/predicted.npz",
    log:
        "results/logs/own_data/predict.log",
    conda:
        ENVIRONMENT
    threads: threads_for(own_prediction_cost)
    resources:
        mem_mb=memory_for(own_prediction_cost),
        runtime=runtime_for(own_prediction_cost),
    params:
        settings=OWN_SYSTEM | {"tuning": TUNING, "tunings": OWN_TUNINGS, "stored": OWN_STORED},
        unused_code=UNUSED_BY_NATIVE,
    script:
        "../../scripts/predict_own_data.py"


rule summarise_own_data:
    input:
        rows=OWN_ROWS,
        new=NEW_FILES,
        tunings=[path for _, path in OWN_TUNINGS],
        predictions=rules.predict_own_data.output.predictions,
    output:
        section=OWN_SECTION,
        scores="results/own_data/scores.csv",
        tuning="results/own_data/tuning.csv",
        test="results/own_data/test_rows.csv",
        new=NEW_PREDICTIONS,
        tuning_figures=expand("results/own_data/tuning.{suffix}", suffix=["png", "pdf"]),
        test_figures=expand("results/own_data/test_rows.{suffix}", suffix=["png", "pdf"]),
    log:
        "results/logs/own_data/summarise.log",
    conda:
        ENVIRONMENT
    params:
        settings={"tunings": OWN_TUNINGS, "system": {"spins": OWN_SYSTEM["spins"], **OWN_SYSTEM["kernel"]}},
    script:
        "../../scripts/summarise_own_data.py"
