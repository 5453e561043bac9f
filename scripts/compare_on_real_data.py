from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.contest import dataset_trials
from spinkernel.open_questions.problems import real_problems

with running(snakemake):
    params = snakemake.params
    trials = dataset_trials(real_problems(params.settings), params.system, params.tuning)
    write_table(snakemake.output.trials, columns_of(trials))
