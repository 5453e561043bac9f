from spinkernel.figures.kernels import plot_overview
from spinkernel.figures.regression import plot_errors, plot_fits
from spinkernel.jobs.running import running
from spinkernel.paper.datasets import first_training, load_draws
from spinkernel.paper.score_files import read_predictions, read_scores
from spinkernel.paper.slots import load_slots, sides

with running(snakemake):
    params = snakemake.params
    slots, scores = load_slots(params.places), read_scores(snakemake.input.scores)
    curves = read_predictions(snakemake.input.curves)
    plot_overview(sides(slots)[0]).save(snakemake.output.overview)
    for task, training in first_training(load_draws(snakemake.input.draws)).items():
        plot_fits(task, slots, training, curves).save(snakemake.output[task])
    plot_errors(slots, scores[scores.floor == params.floor]).save(snakemake.output.errors)
