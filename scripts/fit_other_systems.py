from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.robustness import system_kernels
from spinkernel.open_questions.variant_fits import variant_scores

with running(snakemake):
    params = snakemake.params
    scores = variant_scores(
        system_kernels(snakemake.input.kernels), params.datasets, params.ridge, params.svm
    )
    write_table(snakemake.output.scores, columns_of(scores))
