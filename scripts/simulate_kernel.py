from spinkernel.kernels.storage import save_kernel
from spinkernel.simulation.configured import series_with_error, spin_kernel
from spinkernel.study.logs import logged

with logged(snakemake.log[0]):
    kernel = spin_kernel(snakemake.params.settings, float(snakemake.wildcards.tau))
    save_kernel(snakemake.output.kernel, series_with_error(kernel, int(snakemake.wildcards.components)))
