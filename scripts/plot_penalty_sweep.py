from spinkernel.figures.classification import plot_penalty_sweep
from spinkernel.jobs.running import running
from spinkernel.paper.kernel_entries import load_entries
from spinkernel.paper.score_files import read_scores

with running(snakemake):
    entries = load_entries(snakemake.params.kernels, snakemake.input.kernels)
    plot_penalty_sweep(entries, read_scores(snakemake.input.scores)).save(snakemake.output)
