from spinkernel.figures.regression_errors import plot_errors
from spinkernel.figures.regression_fits import plot_fits
from spinkernel.files.archives import load_archive
from spinkernel.paper.datasets import first_training, load_draws
from spinkernel.paper.score_files import read_scores
from spinkernel.paper.slots import load_slots
from spinkernel.study.jobs import running

with running(snakemake):
    params = snakemake.params
    slots, scores = load_slots(params.places), read_scores(snakemake.input.scores)
    curves = {name: curve for path in snakemake.input.curves for name, curve in load_archive(path)[1].items()}
    for task, training in first_training(load_draws(snakemake.input.draws)).items():
        plot_fits(task, slots, training, curves).save(snakemake.output[task])
    plot_errors(slots, scores[scores.floor == params.floor]).save(snakemake.output.errors)
