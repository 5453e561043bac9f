from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.open_questions.comparison import dataset_scores
from spinkernel.open_questions.problems import synthetic_problems

with running(snakemake):
    params = snakemake.params
    problems = synthetic_problems(params.settings, params.datasets)
    scores = dataset_scores(problems, snakemake.wildcards.model, params.system, params.tuning)
    write_table(snakemake.output.scores, columns_of(scores))
