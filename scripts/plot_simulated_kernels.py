from spinkernel.figures.kernels import plot_simulated_kernels
from spinkernel.jobs.running import running
from spinkernel.paper.kernel_entries import load_entries

with running(snakemake):
    entries = load_entries(snakemake.params.kernels, snakemake.input.kernels)
    plot_simulated_kernels(entries).save(snakemake.output)
