from spinkernel.jobs.running import running
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import save_kernel
from spinkernel.simulation.jobs import spin_kernel

with running(snakemake):
    wanted = KernelId.named(Source.SIMULATED, snakemake.wildcards.kernel)
    save_kernel(
        snakemake.output.kernel, spin_kernel(snakemake.params.system, wanted.time).series(wanted.components)
    )
