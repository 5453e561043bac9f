from spinkernel.jobs.running import running
from spinkernel.pulses.row_order import plan_schedules
from spinkernel.schedules.schedule import write_schedule

with running(snakemake):
    plans, sequence = snakemake.params.plans, snakemake.params.sequence
    schedules = [schedule for plan in plans for schedule in plan_schedules(plan, sequence).values()]
    for path, schedule in zip(snakemake.output.schedules, schedules, strict=True):
        write_schedule(path, schedule)
        print(f"{path}: {len(schedule)} rows")
