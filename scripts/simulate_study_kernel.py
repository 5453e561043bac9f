from spinkernel.kernels.storage import save_kernel
from spinkernel.simulation.configured import spin_kernel
from spinkernel.study.logs import logged

with logged(snakemake.log[0]):
    kernel = spin_kernel(snakemake.params.settings, float(snakemake.wildcards.tau))
    # Without the standard error of a thermal kernel, which would cost eight times the kernel itself.
    save_kernel(snakemake.output.kernel, kernel.series(int(snakemake.wildcards.components)))
