from spinkernel.figures.decision_maps import plot_maps
from spinkernel.figures.penalty_sweep import plot_sweep
from spinkernel.files.archives import load_archive
from spinkernel.paper.datasets import first_training, load_draws
from spinkernel.paper.score_files import read_scores
from spinkernel.paper.slots import load_slots
from spinkernel.study.jobs import running

with running(snakemake):
    params = snakemake.params
    slots, scores = load_slots(params.places), read_scores(snakemake.input.scores)
    maps = {name: values for path in snakemake.input.maps for name, values in load_archive(path)[1].items()}
    training = first_training(load_draws(snakemake.input.draws))
    shown = scores[(scores.penalty == params.penalty) & (scores.seed == scores.seed.min())]
    plot_maps(slots, training, maps, shown).save(snakemake.output.maps)
    plot_sweep(slots, scores).save(snakemake.output.sweep)
