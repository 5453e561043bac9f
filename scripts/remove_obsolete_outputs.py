import sys
from pathlib import Path

from spinkernel.jobs.obsolete import remove_outputs

paths, log = snakemake.params.paths, Path(snakemake.log[0])
log.write_text("".join(f"{path}\n" for path in paths), encoding="utf-8")
remove_outputs(paths)
print(f"Deleted {len(paths)} obsolete file(s), which are listed in {log}", file=sys.stderr)
