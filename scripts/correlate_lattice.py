from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.open_questions.lattice_trials import correlation_trials
from spinkernel.study.jobs import running

with running(snakemake):
    params = snakemake.params
    trials = correlation_trials(params.cells, params.seed)
    write_table(snakemake.output.trials, columns_of(trials))
