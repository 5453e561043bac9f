from pathlib import Path

from spinkernel.errors import InputError
from spinkernel.jobs.running import running

with running(snakemake):
    if refusals := Path(snakemake.input.refusals).read_text(encoding="utf-8"):
        raise InputError(
            f"{refusals}See {snakemake.input.page}, and each folder's page in acquisitions/ beside it."
        )
    Path(snakemake.output[0]).touch()
