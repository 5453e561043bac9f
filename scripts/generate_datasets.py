from spinkernel.jobs.running import running
from spinkernel.paper.datasets import draw_all, save_draws

with running(snakemake):
    save_draws(snakemake.output.datasets, draw_all(snakemake.wildcards.kind, snakemake.params.settings))
