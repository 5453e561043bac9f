from spinkernel.jobs.running import running
from spinkernel.paper.classification import fit_all_svms
from spinkernel.paper.datasets import load_draws
from spinkernel.paper.grams import load_grams

with running(snakemake):
    grams, draws = load_grams(snakemake.input.grams), load_draws(snakemake.input.datasets)
    fits = fit_all_svms(grams, draws, snakemake.params.svm)
    fits.save(snakemake.output.scores, snakemake.output.maps, snakemake.wildcards.source)
