import json
from pathlib import Path

from spinkernel.jobs.running import running
from spinkernel.simulation.engine_check import compare_engines

with running(snakemake):
    couplings, check = snakemake.params.system.coupling_matrix(), snakemake.params.check
    result = compare_engines(couplings[: check.spins, : check.spins], check.step, check.steps)
    Path(snakemake.output.result).write_text(json.dumps(result, indent=2))
