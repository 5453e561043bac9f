from spinkernel.own_data.prepared_rows import save_rows
from spinkernel.own_data.preparing import prepare_rows
from spinkernel.study.jobs import running

with running(snakemake):
    save_rows(snakemake.output.rows, prepare_rows(snakemake.params.settings))
