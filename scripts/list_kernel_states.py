from spinkernel.ingest.kernel_states import write_kernel_states
from spinkernel.kernels.storage import load_kernel
from spinkernel.study.jobs import running

with running(snakemake):
    kernels = {kernel: load_kernel(kernel.path) for kernel in snakemake.params.kernels}
    write_kernel_states(kernels, snakemake.params.settings, dict(snakemake.output.items()))
