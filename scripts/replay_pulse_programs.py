from pathlib import Path

from spinkernel.files.spreadsheet import columns_of, write_table
from spinkernel.jobs.running import running
from spinkernel.pulses.replay.checking import replay_part
from spinkernel.pulses.sequence import part_hours
from spinkernel.schedules.schedule import read_schedule

with running(snakemake):
    sequence, console = snakemake.params.sequence, snakemake.params.console
    records = []
    for path in map(Path, snakemake.input.schedules):
        schedule = read_schedule(path)
        errors = replay_part(path.parent, schedule, sequence, console)
        records.append(
            {"part": "/".join(path.parent.parts[-2:])}
            | {f"{name}_largest_error": round(error, 6) for name, error in errors.items()}
            | {"fids": len(schedule), "hours": round(part_hours(schedule, sequence, console), 4)}
        )
    write_table(snakemake.output.errors, columns_of(records))
