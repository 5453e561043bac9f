from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.lattice import decay_curves

with running(snakemake):
    scores = decay_curves(snakemake.params.cells, snakemake.params.seed)
    write_table(snakemake.output.scores, columns_of(scores))
