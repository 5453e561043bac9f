from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.response_trials import response_trials

with running(snakemake):
    params = snakemake.params
    trials = response_trials(snakemake.input.responses, params.system, params.settings, params.tuning)
    write_table(snakemake.output.trials, columns_of(trials))
