from spinkernel.jobs.running import running
from spinkernel.simulation.jobs import save_series_chunk

with running(snakemake):
    save_series_chunk(snakemake.output.piece, snakemake.params.cut, int(snakemake.wildcards.piece))
