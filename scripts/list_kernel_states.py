from spinkernel.ingest.quality.kernel_states import write_kernel_states
from spinkernel.jobs.running import running
from spinkernel.kernels.series import load_kernel

with running(snakemake):
    kernels = {kernel: load_kernel(kernel.path) for kernel in snakemake.params.kernels}
    write_kernel_states(kernels, snakemake.params.settings, dict(snakemake.output.items()))
