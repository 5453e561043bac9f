from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.variant_fits import variant_scores

with running(snakemake):
    params, compared = snakemake.params, snakemake.wildcards.study == "shortcuts"
    scores = variant_scores(params.variants, params.datasets, params.ridge, params.svm, compared=compared)
    write_table(snakemake.output.trials, columns_of(scores))
