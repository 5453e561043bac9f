from pathlib import Path

from spinkernel.jobs.running import running
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import save_kernel
from spinkernel.simulation.jobs import spin_kernel

with running(snakemake):
    for path in snakemake.output.kernels:
        wanted = KernelId.named(Source.SIMULATED, Path(path).stem)
        # Without the standard error of a thermal kernel, which would cost eight times the kernel itself.
        save_kernel(path, spin_kernel(snakemake.params.system, wanted.time).series(wanted.components))
