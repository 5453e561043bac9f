from spinkernel.files.archives import load_archive, save_archive
from spinkernel.paper.datasets import load_draws
from spinkernel.paper.regression import COLUMNS, learn_functions
from spinkernel.paper.score_files import write_scores
from spinkernel.paper.slots import load_slots
from spinkernel.study.jobs import running

with running(snakemake):
    params = snakemake.params
    slots, draws = load_slots(params.places), load_draws(snakemake.input.draws)
    rows, curves = learn_functions(
        slots, draws, load_archive(snakemake.input.grams)[1], params.tasks, params.ridge
    )
    write_scores(snakemake.output.scores, COLUMNS, rows)
    save_archive(snakemake.output.curves, {"source": snakemake.wildcards.source}, **curves)
