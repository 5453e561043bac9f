from spinkernel.figures.kernels import plot_slices
from spinkernel.jobs.running import running
from spinkernel.paper.kernel_entries import load_entries

with running(snakemake):
    output = snakemake.output
    for kernel, *paths in zip(snakemake.params.kernels, output.png, output.pdf, output.numbers, strict=True):
        entry = load_entries([kernel], snakemake.input.kernels)[0] if kernel else None
        plot_slices(entry).save(paths)
