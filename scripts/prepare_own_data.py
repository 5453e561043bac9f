from spinkernel.jobs.running import running
from spinkernel.own_data.models import tuning_rows_and_inputs
from spinkernel.own_data.prepared_rows import save_rows
from spinkernel.own_data.user_tables import read_rows

with running(snakemake):
    rows, _ = read_rows(snakemake.params.settings)
    save_rows(snakemake.output.rows, rows, *tuning_rows_and_inputs(rows))
