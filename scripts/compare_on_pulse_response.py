from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.pulse_response import response_scores

with running(snakemake):
    params, models = snakemake.params, snakemake.wildcards.model
    scores = response_scores(snakemake.input.responses, models, params.system, params.settings, params.tuning)
    write_table(snakemake.output.scores, columns_of(scores))
