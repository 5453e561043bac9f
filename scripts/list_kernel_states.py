from spinkernel.ingest.projection.acquisition import stored_refusal
from spinkernel.ingest.quality.kernel_states import write_kernel_states
from spinkernel.ingest.quality.outcomes import load_outcome
from spinkernel.jobs.running import running

with running(snakemake):
    outcomes = [load_outcome(path) for path in snakemake.input.outcomes]
    refusals = [stored_refusal(path) for path in snakemake.input.unscheduled]
    write_kernel_states(outcomes, snakemake.params.settings, dict(snakemake.output.items()), refusals)
