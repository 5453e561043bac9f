import json

from spinkernel.files.storage import atomic_write
from spinkernel.jobs.running import running
from spinkernel.simulation.engine_check import compare_engines

with running(snakemake):
    couplings, check = snakemake.params.system.coupling_matrix(), snakemake.params.check
    result = compare_engines(couplings[: check.spins, : check.spins], check.step, check.steps)
    with atomic_write(snakemake.output.result) as partial:
        partial.write_text(json.dumps(result, indent=2))
