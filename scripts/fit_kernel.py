from spinkernel.ingest.projection.acquisition import load_acquisition
from spinkernel.ingest.quality.pooling import fit_kernel
from spinkernel.jobs.running import running
from spinkernel.kernels.series import save_kernel

with running(snakemake):
    acquisitions = [load_acquisition(path) for path in snakemake.input.acquisitions]
    kernel = fit_kernel(acquisitions, snakemake.params.kernel.time, snakemake.params.settings)
    print(f"incomplete: {kernel.incomplete}" if kernel.incomplete else "complete")
    save_kernel(snakemake.output.kernel, kernel)
