import json
from pathlib import Path

from spinkernel.simulation.engine_check import compare_engines
from spinkernel.simulation.settings import couplings_from_settings
from spinkernel.study.logs import logged

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    couplings = couplings_from_settings(settings["couplings"], settings["spins"])
    check = settings["engine_check"]
    result = compare_engines(couplings[: check["spins"], : check["spins"]], check["step"], check["steps"])
    Path(snakemake.output.result).write_text(json.dumps(result, indent=2))
