from spinkernel.ingest.projection.acquisition import Acquisition, save_acquisition
from spinkernel.ingest.projection.reading import ingest_folder
from spinkernel.ingest.quality.diagnosis import diagnose, save_diagnoses
from spinkernel.jobs.running import running

with running(snakemake):
    output, settings = snakemake.output, snakemake.params.settings
    for entry, values, fits in zip(snakemake.params.entries, output.acquisitions, output.fits, strict=True):
        folder = ingest_folder(entry, settings)
        save_acquisition(values, folder)
        save_diagnoses(fits, diagnose(folder, settings) if isinstance(folder, Acquisition) else [])
