from spinkernel.paper.datasets import draw_all, save_draws
from spinkernel.study.jobs import running

with running(snakemake):
    save_draws(snakemake.output.draws, draw_all(snakemake.wildcards.task_kind, snakemake.params.datasets))
