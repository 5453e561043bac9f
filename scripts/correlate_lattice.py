from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.lattice import decay_curves

with running(snakemake):
    params = snakemake.params
    scores = decay_curves(params.cells, params.seed)
    write_table(snakemake.output.trials, columns_of(scores))
