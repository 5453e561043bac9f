from spinkernel.jobs.running import running
from spinkernel.own_data.families import save_search
from spinkernel.own_data.models import search
from spinkernel.own_data.prepared_rows import load_rows

with running(snakemake):
    params, rows = snakemake.params, load_rows(snakemake.input.rows)
    save_search(snakemake.output.tuning, search(params.family, rows, params.tuning, snakemake.input.grams))
