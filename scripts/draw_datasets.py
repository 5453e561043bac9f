from spinkernel.paper.draws import draw_all, save_draws
from spinkernel.study.logs import logged

with logged(snakemake.log[0]):
    save_draws(snakemake.output.draws, draw_all(snakemake.wildcards.task_kind, snakemake.params.settings))
