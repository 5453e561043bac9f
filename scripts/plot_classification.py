from spinkernel.figures.classification import plot_maps, plot_sweep
from spinkernel.figures.kernels import save_slices
from spinkernel.jobs.running import running
from spinkernel.paper.datasets import first_training, load_draws
from spinkernel.paper.score_files import read_predictions, read_scores
from spinkernel.paper.slots import load_slots, sides

with running(snakemake):
    params = snakemake.params
    slots, scores = load_slots(params.places), read_scores(snakemake.input.scores)
    maps = read_predictions(snakemake.input.maps)
    training = first_training(load_draws(snakemake.input.draws))
    shown = scores[(scores.penalty == params.penalty) & (scores.seed == scores.seed.min())]
    plot_maps(slots, training, maps, shown).save(snakemake.output.maps)
    plot_sweep(slots, scores).save(snakemake.output.sweep)
    save_slices(sides(slots)[0], snakemake.output.slices)
