from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.shortcuts import shortcut_kernels
from spinkernel.open_questions.variant_fits import variant_scores

with running(snakemake):
    params = snakemake.params
    files = {variant: snakemake.input[variant] for variant in ("exact", "trotter", "thermal", "matched")}
    scores = variant_scores(shortcut_kernels(files), params.datasets, params.ridge, params.svm)
    write_table(snakemake.output.scores, columns_of(scores))
