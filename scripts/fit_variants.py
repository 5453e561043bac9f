from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.variant_trials import variant_trials

with running(snakemake):
    params, compared = snakemake.params, snakemake.wildcards.study == "shortcuts"
    trials = variant_trials(params.variants, params.datasets, params.ridge, params.svm, compared=compared)
    write_table(snakemake.output.trials, columns_of(trials))
