from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.comparison import dataset_scores
from spinkernel.open_questions.problems import real_problems

with running(snakemake):
    params = snakemake.params
    scores = dataset_scores(
        real_problems(params.settings), snakemake.wildcards.model, params.system, params.tuning
    )
    write_table(snakemake.output.scores, columns_of(scores))
