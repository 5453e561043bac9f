from spinkernel.config.ingest import FitSettings
from spinkernel.ingest.projection.values import tabulated_values
from spinkernel.ingest.quality.pooling import fit_kernel
from spinkernel.jobs.running import running
from spinkernel.kernels.identity import Source
from spinkernel.kernels.series import save_kernel
from spinkernel.schedules.schedule import read_schedule

with running(snakemake):
    acquisition = tabulated_values(
        read_schedule(snakemake.input.sweeps), "published sweeps", Source.PUBLISHED
    )
    for cycles, path in zip(snakemake.params.cycles, snakemake.output.kernels, strict=True):
        save_kernel(path, fit_kernel([acquisition], cycles, FitSettings()))
