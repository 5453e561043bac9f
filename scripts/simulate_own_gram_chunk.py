from spinkernel.jobs.running import running
from spinkernel.own_data.prepared_rows import load_tuning_angles
from spinkernel.simulation.jobs import save_gram_chunk

with running(snakemake):
    params = snakemake.params
    angles = load_tuning_angles(snakemake.input.rows, params.encoding)
    save_gram_chunk(snakemake.output.chunk, params.chunk_plan, int(snakemake.wildcards.chunk), angles)
