from spinkernel.jobs.running import running
from spinkernel.learning.grams import save_gram
from spinkernel.own_data.prepared_rows import load_tuning_angles
from spinkernel.simulation.jobs import join_gram, spin_kernel

with running(snakemake):
    params = snakemake.params
    angles = load_tuning_angles(snakemake.input.rows, params.encoding)
    if snakemake.input.chunks:
        gram = join_gram(snakemake.input.chunks, params.chunk_plan, angles)
    else:
        gram = spin_kernel(params.system, params.chunk_plan.model.tau)(angles)
    save_gram(snakemake.output.gram, gram)
