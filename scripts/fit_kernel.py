from spinkernel.ingest.acquisition import load_acquisition
from spinkernel.ingest.pooling import fit_kernel
from spinkernel.kernels.storage import save_kernel
from spinkernel.study.jobs import running

with running(snakemake):
    acquisitions = [load_acquisition(path) for path in snakemake.input.acquisitions]
    kernel = fit_kernel(acquisitions, snakemake.params.kernel.time, snakemake.params.settings)
    print(f"incomplete: {kernel.incomplete}" if kernel.incomplete else "complete")
    save_kernel(snakemake.output.kernel, kernel)
