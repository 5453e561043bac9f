import sys
from pathlib import Path

from spinkernel.jobs.summary import run_summary

summary = "\n".join(run_summary(snakemake.input, snakemake.params.sections))
Path(snakemake.log[0]).write_text(f"{summary}\n", encoding="utf-8")
print(f"\n{summary}\n", file=sys.stderr)
