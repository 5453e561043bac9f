from spinkernel.files.archives import load_archive, save_archive
from spinkernel.paper.classification import COLUMNS, learn_classes
from spinkernel.paper.datasets import load_draws
from spinkernel.paper.score_files import write_scores
from spinkernel.paper.slots import load_slots
from spinkernel.study.jobs import running

with running(snakemake):
    params = snakemake.params
    slots, draws = load_slots(params.places), load_draws(snakemake.input.draws)
    rows, maps = learn_classes(slots, draws, load_archive(snakemake.input.grams)[1], params.tasks, params.svm)
    write_scores(snakemake.output.scores, COLUMNS, rows)
    save_archive(snakemake.output.maps, {"source": snakemake.wildcards.source}, **maps)
