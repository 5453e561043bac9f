# The user's own data, from a CSV file to held-out scores and predictions.

from spinkernel.kernels.identity import Source

own = plan.own_data
gram_size = own.job_size(lambda models, wildcards: models.gram_cost(wildcards.gram))
gram_chunk_size = own.job_size(
    lambda models, wildcards: models.gram_jobs[wildcards.gram].chunk_plan.chunk_cost
)
tuning_size = own.job_size(lambda models, wildcards: models.tuning_cost(wildcards.model))
prediction_size = own.job_size(lambda models, _: models.prediction_cost())


checkpoint prepare_own_data:
    """Check the table, and split its rows. Which jobs follow depends on its columns, hence a checkpoint."""
    input:
        marker=RUN_MARKER,
        table=own_table,
        new=own.new_files,
    output:
        rows="results/own_data/rows.npz",
    log:
        "results/logs/own_data/prepare.log",
    localrule: True
    params:
        **tracked("prepare_own_data", settings=own.table_settings),
    script:
        "../../scripts/prepare_own_data.py"


rule simulate_own_kernel:
    """Simulate a kernel file for a table of one or two columns, or join its chunks."""
    input:
        marker=RUN_MARKER,
        couplings=plan.simulation.couplings_file,
        chunks=expand("results/own_data/pieces/{{kernel}}_chunk{chunk}.npz", chunk=own.series.chunks),
    output:
        kernel="results/own_data/kernels/{kernel}.npz",
    log:
        "results/logs/own_data/kernel_{kernel}.log",
    wildcard_constraints:
        kernel=Source.SIMULATED.name_pattern,
    threads: own.series.kernel_size.threads
    resources:
        mem_mb=own.series.kernel_size.memory_mb,
        runtime=own.series.kernel_size.runtime,
    params:
        **tracked(
            "simulate_own_kernel",
            submitted=True,
            script="simulate_kernel",
            system=own.system,
            chunk_plan=own.series.chunk_plan,
            unused_code=own.system.unused_code,
        ),
    script:
        "../../scripts/simulate_kernel.py"


rule simulate_own_kernel_chunk:
    """Simulate one independent chunk of such a kernel."""
    input:
        marker=RUN_MARKER,
    output:
        chunk=temp("results/own_data/pieces/{kernel}_chunk{chunk}.npz"),
    log:
        "results/logs/own_data/kernel_{kernel}_chunk{chunk}.log",
    wildcard_constraints:
        kernel=Source.SIMULATED.name_pattern,
        chunk=r"\d+",
    threads: own.series.chunk_size.threads
    resources:
        mem_mb=own.series.chunk_size.memory_mb,
        runtime=own.series.chunk_size.runtime,
    params:
        **tracked(
            "simulate_own_kernel_chunk",
            submitted=True,
            script="simulate_kernel_chunk",
            temporary=True,
            chunk_plan=own.series.chunk_plan,
            unused_code=own.system.unused_code,
        ),
    script:
        "../../scripts/simulate_kernel_chunk.py"


rule simulate_own_gram:
    """Simulate the Gram matrix of the rows that are tuned on, for one τ and encoding, or join its chunks."""
    input:
        marker=RUN_MARKER,
        rows="results/own_data/rows.npz",
        couplings=plan.simulation.couplings_file,
        chunks=expand(
            "results/own_data/pieces/{{gram}}_chunk{chunk}.npz",
            chunk=lambda wildcards: own_models().chunks(wildcards.gram),
        ),
    output:
        gram="results/own_data/grams/{gram}.npz",
    log:
        "results/logs/own_data/simulate_gram_{gram}.log",
    threads: gram_size.threads
    resources:
        mem_mb=gram_size.memory_mb,
        runtime=gram_size.runtime,
    params:
        **tracked(
            "simulate_own_gram",
            submitted=True,
            system=own.system,
            chunk_plan=lambda wildcards: own_models().gram_jobs[wildcards.gram].chunk_plan,
            encoding=lambda wildcards: own_models().gram_jobs[wildcards.gram].encoding,
            unused_code=own.system.unused_code,
        ),
    script:
        "../../scripts/simulate_own_gram.py"


rule simulate_own_gram_chunk:
    """Simulate one independent chunk of a long Gram matrix."""
    input:
        marker=RUN_MARKER,
        rows="results/own_data/rows.npz",
    output:
        chunk=temp("results/own_data/pieces/{gram}_chunk{chunk}.npz"),
    log:
        "results/logs/own_data/simulate_gram_{gram}_chunk{chunk}.log",
    wildcard_constraints:
        gram="tau[^/]+",
        chunk=r"\d+",
    threads: gram_chunk_size.threads
    resources:
        mem_mb=gram_chunk_size.memory_mb,
        runtime=gram_chunk_size.runtime,
    params:
        **tracked(
            "simulate_own_gram_chunk",
            submitted=True,
            temporary=True,
            chunk_plan=lambda wildcards: own_models().gram_jobs[wildcards.gram].chunk_plan,
            encoding=lambda wildcards: own_models().gram_jobs[wildcards.gram].encoding,
            unused_code=own.system.unused_code,
        ),
    script:
        "../../scripts/simulate_own_gram_chunk.py"


rule tune_own_model:
    """Cross-validate one model's candidates on the training rows."""
    input:
        marker=RUN_MARKER,
        rows="results/own_data/rows.npz",
        grams=expand(
            "results/own_data/grams/{gram}.npz", gram=lambda wildcards: own_models().grams(wildcards.model)
        ),
        kernels=lambda wildcards: own_models().kernel_files(wildcards.model),
        couplings=plan.simulation.couplings_file,
    output:
        tuning="results/own_data/tuning/{model}.npz",
    log:
        "results/logs/own_data/tune_{model}.log",
    resources:
        mem_mb=tuning_size.memory_mb,
        runtime=tuning_size.runtime,
    params:
        **tracked(
            "tune_own_model",
            submitted=True,
            family=lambda wildcards: own_models().families[wildcards.model],
            tuning=plan.config.tuning,
            unused_code=own.system.unused_code,
        ),
    script:
        "../../scripts/tune_own_model.py"


rule predict_own_data:
    """Fit each model with its chosen settings, and predict for the test rows and the new rows."""
    input:
        marker=RUN_MARKER,
        rows="results/own_data/rows.npz",
        new=own.new_files,
        tunings=expand(
            "results/own_data/tuning/{model}.npz", model=lambda wildcards: list(own_models().families)
        ),
        kernels=lambda _: own_models().kernel_files(),
        couplings=plan.simulation.couplings_file,
    output:
        predictions="results/own_data/predicted.npz",
        model="results/own_data/model.npz",
    log:
        "results/logs/own_data/predict.log",
    threads: prediction_size.threads
    resources:
        mem_mb=prediction_size.memory_mb,
        runtime=prediction_size.runtime,
    params:
        **tracked(
            "predict_own_data",
            submitted=True,
            families=lambda _: list(own_models().families.values()),
            tuning=plan.config.tuning,
            unused_code=own.system.unused_code,
        ),
    script:
        "../../scripts/predict_own_data.py"


rule summarise_own_data:
    """Write the tables, the figures and the report's section."""
    input:
        marker=RUN_MARKER,
        rows="results/own_data/rows.npz",
        new=own.new_files,
        tunings=expand(
            "results/own_data/tuning/{model}.npz", model=lambda wildcards: list(own_models().families)
        ),
        predictions="results/own_data/predicted.npz",
        model="results/own_data/model.npz",
        couplings=plan.simulation.couplings_file,
    output:
        section="results/own_data/section.json",
        scores=report(
            "results/own_data/scores.csv", caption="../report/own_scores.rst", category="Your own data"
        ),
        diagnostics=report(
            "results/own_data/diagnostics.csv",
            caption="../report/own_diagnostics.rst",
            category="Your own data",
        ),
        tuning="results/own_data/tuning.csv",
        test="results/own_data/test_rows.csv",
        new=["results/own_data/predictions.csv"] if own.new_files else [],
        tuning_figures=[
            report(
                "results/own_data/tuning.png", caption="../report/own_tuning.rst", category="Your own data"
            ),
            "results/own_data/tuning.pdf",
        ],
        test_figures=[
            report(
                "results/own_data/test_rows.png",
                caption="../report/own_test_rows.rst",
                category="Your own data",
            ),
            "results/own_data/test_rows.pdf",
        ],
    log:
        "results/logs/own_data/summarise.log",
    localrule: True
    params:
        **tracked(
            "summarise_own_data",
            models=lambda _: list(own_models().families),
            system=own.system,
            tau=own.taus[-1],
        ),
    script:
        "../../scripts/summarise_own_data.py"
