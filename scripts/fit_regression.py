from spinkernel.jobs.running import running
from spinkernel.paper.datasets import load_draws
from spinkernel.paper.grams import load_grams
from spinkernel.paper.regression import fit_all_ridges

with running(snakemake):
    grams, draws = load_grams(snakemake.input.grams), load_draws(snakemake.input.datasets)
    fits = fit_all_ridges(grams, draws, snakemake.params.ridge)
    fits.save(snakemake.output.scores, snakemake.output.curves, snakemake.wildcards.source)
