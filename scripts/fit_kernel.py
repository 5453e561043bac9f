from spinkernel.ingest.acquisition import load_acquisition
from spinkernel.ingest.completeness import Limits
from spinkernel.ingest.pooling import fit_kernel
from spinkernel.kernels.storage import save_kernel
from spinkernel.study.logs import logged

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    kernel = fit_kernel(
        [load_acquisition(path) for path in snakemake.input.acquisitions],
        int(snakemake.wildcards.cycles),
        Limits(**settings["limits"]),
        repair=settings["repair"],
    )
    print(f"incomplete: {kernel.incomplete}" if kernel.incomplete else "complete")
    save_kernel(snakemake.output.kernel, kernel)
