from pathlib import Path

from spinkernel.files.spreadsheet import write_table
from spinkernel.pulses.replay.checking import CONSOLES, replay_part
from spinkernel.study.jobs import running

with running(snakemake):
    folders = [Path(schedule).parent for schedule in snakemake.input.schedules]
    errors = [replay_part(folder, snakemake.params.sequence, snakemake.params.console) for folder in folders]
    columns = {
        f"{console}_largest_error": [round(part[console], 6) for part in errors] for console in CONSOLES
    }
    write_table(
        snakemake.output.errors, {"part": ["/".join(folder.parts[-2:]) for folder in folders], **columns}
    )
