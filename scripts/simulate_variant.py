from spinkernel.jobs.running import running
from spinkernel.kernels.series import save_kernel
from spinkernel.simulation.jobs import spin_kernel

with running(snakemake):
    params = snakemake.params
    for path, tau in zip(snakemake.output.kernels, params.taus, strict=True):
        kernel = spin_kernel(params.system, tau).set_params(tolerance=params.tolerance)
        # Without the standard error of a thermal kernel, which would cost eight times the kernel itself.
        save_kernel(path, kernel.series(params.components))
