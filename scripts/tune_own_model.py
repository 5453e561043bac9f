from spinkernel.learning.tuning import save_tuning
from spinkernel.own_data.predicting import tune_model
from spinkernel.own_data.prepared_rows import load_rows
from spinkernel.study.jobs import running

with running(snakemake):
    rows = load_rows(snakemake.input.rows)
    tuning = tune_model(snakemake.wildcards.model, rows, snakemake.input.grams, snakemake.params.settings)
    save_tuning(snakemake.output.tuning, tuning)
