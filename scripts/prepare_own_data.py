from spinkernel.own_data.prepared_rows import save_rows
from spinkernel.own_data.preparing import prepare_rows
from spinkernel.study.logs import logged

with logged(snakemake.log[0]):
    save_rows(snakemake.output.rows, prepare_rows(snakemake.params.settings))
