from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.contest import dataset_trials
from spinkernel.open_questions.problems import synthetic_problems

with running(snakemake):
    params = snakemake.params
    problems = synthetic_problems(params.settings, params.datasets)
    trials = dataset_trials(problems, params.system, params.tuning)
    write_table(snakemake.output.trials, columns_of(trials))
