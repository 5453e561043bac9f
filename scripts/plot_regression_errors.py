from spinkernel.figures.regression import plot_errors
from spinkernel.jobs.running import running
from spinkernel.paper.kernel_entries import load_entries
from spinkernel.paper.score_files import read_scores

with running(snakemake):
    entries = load_entries(snakemake.params.kernels, snakemake.input.kernels)
    scores = read_scores(snakemake.input.scores)
    plot_errors(entries, scores[scores.floor == snakemake.params.min_alpha]).save(snakemake.output)
