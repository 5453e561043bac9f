from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.pulse_response import response_scores

with running(snakemake):
    params = snakemake.params
    scores = response_scores(snakemake.input.responses, params.system, params.settings, params.tuning)
    write_table(snakemake.output.trials, columns_of(scores))
