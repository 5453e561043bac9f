from spinkernel.ingest.discovery.folders import read_entry
from spinkernel.ingest.projection.acquisition import save_acquisition
from spinkernel.ingest.projection.values import kernel_values
from spinkernel.jobs.running import running

with running(snakemake):
    for entry, path in zip(snakemake.params.entries, snakemake.output.acquisitions, strict=True):
        save_acquisition(path, kernel_values(*read_entry(entry), entry.label, snakemake.params.settings))
