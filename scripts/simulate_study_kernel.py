from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.storage import save_kernel
from spinkernel.simulation.configured import spin_kernel
from spinkernel.study.jobs import running

with running(snakemake):
    wanted = KernelId.named(Source.SIMULATED, snakemake.wildcards.kernel)
    kernel = spin_kernel(snakemake.params.system, wanted.time)
    # Without the standard error of a thermal kernel, which would cost eight times the kernel itself.
    save_kernel(snakemake.output.kernel, kernel.series(wanted.components))
