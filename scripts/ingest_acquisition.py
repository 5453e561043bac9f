from spinkernel.errors import InputError
from spinkernel.ingest.acquisition import save_acquisition
from spinkernel.ingest.consistency import check_twins
from spinkernel.ingest.values import kernel_values
from spinkernel.schedules.schedule_file import read_schedule
from spinkernel.study.logs import logged
from spinkernel.vendors.reading import read_fids

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    if settings["problem"]:
        raise InputError(f"{settings['folder']}: {settings['problem']}")
    acquisition = kernel_values(
        read_fids(settings["data_folder"]),
        read_schedule(settings["schedule"]),
        settings["folder"],
        dead_time_us=settings["dead_time_us"],
        window_us=settings["window_us"],
    )
    check_twins(acquisition, settings["residual_limit"])
    save_acquisition(snakemake.output.acquisition, acquisition)
