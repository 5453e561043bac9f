from pathlib import Path

from spinkernel.files.storage import atomic_write
from spinkernel.jobs.running import running
from spinkernel.pulses.bundles import render_bundle
from spinkernel.schedules.schedule import read_schedule

with running(snakemake):
    sequence, console = snakemake.params.sequence, snakemake.params.console
    for schedule in map(Path, snakemake.input.schedules):
        part = "/".join(schedule.parent.parts[-2:])
        for name, text in render_bundle(part, read_schedule(schedule), sequence, console).items():
            with atomic_write(schedule.parent / name) as partial:
                partial.write_text(text, encoding="utf-8")
