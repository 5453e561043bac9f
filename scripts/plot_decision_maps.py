from spinkernel.figures.classification import plot_decision_maps
from spinkernel.jobs.running import running
from spinkernel.paper.datasets import first_draws, load_draws
from spinkernel.paper.kernel_entries import load_entries
from spinkernel.paper.score_files import read_predictions, read_scores

with running(snakemake):
    entries = load_entries(snakemake.params.kernels, snakemake.input.kernels)
    datasets = first_draws(load_draws(snakemake.input.datasets))
    maps, scores = read_predictions(snakemake.input.maps), read_scores(snakemake.input.scores)
    shown = scores[scores.penalty == snakemake.params.penalty]
    plot_decision_maps(entries, datasets, maps, shown).save(snakemake.output)
