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
    conda:
        ENVIRONMENT
    params:
        settings=plan.own_data.table_settings,
    script:
        "../../scripts/prepare_own_data.py"


use rule simulate_kernel as simulate_own_kernel with:
    input:
        couplings=plan.simulation.couplings_file,
        pieces=plan.own_data.series.pieces,
    output:
        kernel=update(own_data_plan.KERNEL),
    log:
        "results/logs/own_data/kernel_{kernel}.log",
    threads: plan.own_data.series.kernel_size.threads
    resources:
        mem_mb=plan.own_data.series.kernel_size.memory_mb,
        runtime=plan.own_data.series.kernel_size.runtime,
    params:
        system=plan.own_data.system,
        cut=plan.own_data.series.cut,
        unused_code=plan.own_data.system.unused_code,


use rule simulate_piece as simulate_own_kernel_piece with:
    output:
        piece=temp(plan.own_data.series.piece_pattern),
    log:
        "results/logs/own_data/kernel_{kernel}_piece{piece}.log",
    threads: plan.own_data.series.piece_size.threads
    resources:
        mem_mb=plan.own_data.series.piece_size.memory_mb,
        runtime=plan.own_data.series.piece_size.runtime,
    params:
        cut=plan.own_data.series.cut,
        unused_code=plan.own_data.system.unused_code,


rule simulate_own_gram:
    input:
        rows=own_data_plan.ROWS,
        couplings=plan.simulation.couplings_file,
    output:
        gram=own_data_plan.GRAM,
    log:
        "results/logs/own_data/simulate_gram_{gram}.log",
    wildcard_constraints:
        gram=plan.own_data.gram_pattern(in_pieces=False),
    conda:
        ENVIRONMENT
    threads: plan.own_data.piece_size.threads
    resources:
        mem_mb=plan.own_data.piece_size.memory_mb,
        runtime=plan.own_data.piece_size.runtime,
    params:
        system=plan.own_data.system,
        tau=plan.own_data.tau,
        encoding=plan.own_data.encoding,
        unused_code=plan.own_data.system.unused_code,
    script:
        "../../scripts/simulate_own_gram.py"


rule simulate_own_gram_piece:
    input:
        rows=own_data_plan.ROWS,
    output:
        piece=temp(own_data_plan.PIECE),
    log:
        "results/logs/own_data/simulate_gram_{gram}_piece{piece}.log",
    wildcard_constraints:
        gram=plan.own_data.gram_pattern(in_pieces=True),
        piece=r"\d+",
    conda:
        ENVIRONMENT
    threads: plan.own_data.piece_size.threads
    resources:
        mem_mb=plan.own_data.piece_size.memory_mb,
        runtime=plan.own_data.piece_size.runtime,
    params:
        cut=plan.own_data.cut,
        encoding=plan.own_data.encoding,
        unused_code=plan.own_data.system.unused_code,
    script:
        "../../scripts/simulate_own_gram_piece.py"


rule join_own_gram:
    input:
        rows=own_data_plan.ROWS,
        pieces=plan.own_data.piece_files,
    output:
        gram=own_data_plan.GRAM,
    log:
        "results/logs/own_data/join_gram_{gram}.log",
    wildcard_constraints:
        gram=plan.own_data.gram_pattern(in_pieces=True),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=plan.own_data.join_size.memory_mb,
        runtime=plan.own_data.join_size.runtime,
    params:
        cut=plan.own_data.cut,
        encoding=plan.own_data.encoding,
        unused_code=plan.own_data.system.unused_code,
    script:
        "../../scripts/join_own_gram.py"


rule tune_own_model:
    input:
        rows=own_data_plan.ROWS,
        grams=lambda wildcards: plan.own_data.gram_files(wildcards.model),
        kernels=lambda wildcards: plan.own_data.kernel_files(wildcards.model),
        couplings=plan.simulation.couplings_file,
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
        family=lambda wildcards: plan.own_data.families[wildcards.model],
        tuning=plan.config.tuning,
        unused_code=plan.own_data.system.unused_code,
    script:
        "../../scripts/tune_own_model.py"


rule predict_own_data:
    input:
        rows=own_data_plan.ROWS,
        new=plan.own_data.new_files,
        tunings=plan.own_data.tunings,
        kernels=plan.own_data.stored_kernels,
        couplings=plan.simulation.couplings_file,
    output:
        predictions="results/own_data/predicted.npz",
        model="results/own_data/model.npz",
    log:
        "results/logs/own_data/predict.log",
    conda:
        ENVIRONMENT
    threads: plan.own_data.prediction_size.threads
    resources:
        mem_mb=plan.own_data.prediction_size.memory_mb,
        runtime=plan.own_data.prediction_size.runtime,
    params:
        families=list(plan.own_data.families.values()),
        tuning=plan.config.tuning,
        unused_code=plan.own_data.system.unused_code,
    script:
        "../../scripts/predict_own_data.py"


rule summarise_own_data:
    input:
        rows=own_data_plan.ROWS,
        new=plan.own_data.new_files,
        tunings=plan.own_data.tunings,
        predictions=rules.predict_own_data.output.predictions,
        model=rules.predict_own_data.output.model,
        couplings=plan.simulation.couplings_file,
    output:
        section=own_data_plan.SECTION,
        scores=own_data_plan.SCORES,
        diagnostics="results/own_data/diagnostics.csv",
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
        models=list(plan.own_data.families),
        system=plan.own_data.system,
        tau=plan.own_data.taus[-1],
    script:
        "../../scripts/summarise_own_data.py"
