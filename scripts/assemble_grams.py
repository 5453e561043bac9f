from spinkernel.jobs.running import running
from spinkernel.paper.datasets import load_draws
from spinkernel.paper.grams import assemble_grams, save_grams
from spinkernel.paper.kernel_entries import load_entries

with running(snakemake):
    entries = load_entries(snakemake.params.kernels, snakemake.input.kernels)
    grams = assemble_grams(entries, load_draws(snakemake.input.datasets))
    save_grams(snakemake.output.grams, snakemake.wildcards.source, grams)
