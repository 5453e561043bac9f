from spinkernel.jobs.running import running
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import save_kernel
from spinkernel.simulation.jobs import join_series, series_with_error, spin_kernel

with running(snakemake):
    if snakemake.params.chunk_plan:
        series = join_series(snakemake.input.chunks, snakemake.params.chunk_plan)
    else:
        wanted = KernelId.named(Source.SIMULATED, snakemake.wildcards.kernel)
        series = series_with_error(spin_kernel(snakemake.params.system, wanted.time), wanted.components)
    save_kernel(snakemake.output.kernel, series)
