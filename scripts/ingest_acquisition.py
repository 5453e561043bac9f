from spinkernel.errors import InputError
from spinkernel.ingest.acquisition import save_acquisition
from spinkernel.ingest.values import kernel_values
from spinkernel.schedules.schedule_file import read_schedule
from spinkernel.study.jobs import running
from spinkernel.vendors.reading import read_fids

with running(snakemake):
    entry, settings = snakemake.params.entry, snakemake.params.settings
    if entry.problem:
        raise InputError(f"{entry.label}: {entry.problem}")
    acquisition = kernel_values(
        read_fids(entry.data_folder),
        read_schedule(entry.schedule),
        entry.label,
        settings,
    )
    save_acquisition(snakemake.output.acquisition, acquisition)
