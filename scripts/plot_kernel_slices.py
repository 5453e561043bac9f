from spinkernel.figures.kernels import plot_slices
from spinkernel.jobs.running import running
from spinkernel.paper.kernel_entries import load_entries

with running(snakemake):
    entries = load_entries(snakemake.params.kernels, snakemake.input.kernels)
    plot_slices(entries[0] if entries else None).save(snakemake.output)
