from spinkernel.learning.gram_roots import save_gram
from spinkernel.own_data.prepared_rows import load_rows
from spinkernel.simulation.configured import spin_kernel
from spinkernel.study.jobs import running

with running(snakemake):
    tau, angles = float(snakemake.wildcards.tau), load_rows(snakemake.input.rows).training_angles
    gram = spin_kernel(snakemake.params.system, tau)(angles)
    save_gram(snakemake.output.gram, gram, {"source": "simulated", "setting": tau})
