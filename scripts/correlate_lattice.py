from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.lattice_trials import correlation_trials

with running(snakemake):
    params = snakemake.params
    trials = correlation_trials(params.cells, params.seed)
    write_table(snakemake.output.trials, columns_of(trials))
