from pathlib import Path

from spinkernel.ingest.projection.acquisition import load_acquisition
from spinkernel.ingest.quality.counting import fit_outcome
from spinkernel.ingest.quality.diagnosis import load_diagnoses
from spinkernel.ingest.quality.outcomes import save_outcome
from spinkernel.jobs.running import running
from spinkernel.kernels.series import save_kernel

with running(snakemake):
    paths = zip(snakemake.input.acquisitions, snakemake.input.fits, strict=True)
    folders = [(load_acquisition(values), load_diagnoses(fits)) for values, fits in paths]
    outcome, kernel = fit_outcome(snakemake.params.kernel, folders, snakemake.params.settings)
    print(outcome.state, outcome.reason)
    save_outcome(snakemake.output.outcome, outcome)
    if kernel:
        save_kernel(snakemake.output.kernel, kernel)
    else:
        Path(snakemake.output.kernel).write_bytes(b"")
