from spinkernel.figures.regression import plot_curves
from spinkernel.jobs.running import running
from spinkernel.paper.datasets import first_draws, load_draws
from spinkernel.paper.kernel_entries import load_entries
from spinkernel.paper.score_files import read_predictions

with running(snakemake):
    entries = load_entries(snakemake.params.kernels, snakemake.input.kernels)
    task = snakemake.params.task
    training = first_draws(load_draws(snakemake.input.datasets))[task].training
    plot_curves(task, entries, training, read_predictions(snakemake.input.curves)).save(snakemake.output)
