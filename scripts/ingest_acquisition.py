from spinkernel.ingest.projection.acquisition import Acquisition, save_acquisition
from spinkernel.ingest.projection.reading import ingest_folder
from spinkernel.ingest.quality.diagnosis import diagnose, save_diagnoses
from spinkernel.jobs.running import running

with running(snakemake):
    settings = snakemake.params.settings
    folder = ingest_folder(snakemake.params.entry, settings)
    save_acquisition(snakemake.output.acquisition, folder)
    save_diagnoses(
        snakemake.output.fits, diagnose(folder, settings) if isinstance(folder, Acquisition) else []
    )
