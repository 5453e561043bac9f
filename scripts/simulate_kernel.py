from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.storage import save_kernel
from spinkernel.simulation.configured import series_with_error, spin_kernel
from spinkernel.study.jobs import running

with running(snakemake):
    wanted = KernelId.named(Source.SIMULATED, snakemake.wildcards.kernel)
    kernel = spin_kernel(snakemake.params.system, wanted.time)
    save_kernel(snakemake.output.kernel, series_with_error(kernel, wanted.components))
