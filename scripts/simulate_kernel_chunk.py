from spinkernel.jobs.running import running
from spinkernel.simulation.jobs import save_series_chunk

with running(snakemake):
    save_series_chunk(snakemake.output.chunk, snakemake.params.chunk_plan, int(snakemake.wildcards.chunk))
