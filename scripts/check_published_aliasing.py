from spinkernel.files.spreadsheet import write_table
from spinkernel.jobs.running import running
from spinkernel.paper.claims.published_checks import aliasing_table, read_sweeps
from spinkernel.paper.datasets import load_draws
from spinkernel.paper.kernel_entries import load_entries

with running(snakemake):
    entries = load_entries(snakemake.params.kernels, snakemake.input.kernels)
    sweeps, draws = read_sweeps(snakemake.input.sweeps), load_draws(snakemake.input.datasets)
    write_table(snakemake.output.table, aliasing_table(entries, sweeps, draws, snakemake.params.ridge))
