from spinkernel.ingest.quality.outcomes import accept_kernel, load_outcome
from spinkernel.jobs.running import running

with running(snakemake):
    accept_kernel(load_outcome(snakemake.input.outcome), snakemake.input.kernel, snakemake.output.kernel)
