import pytest
from scratch_study import default_config, merged

from spinkernel.pulses.bundles import render_bundle
from spinkernel.pulses.campaign import Plan
from spinkernel.pulses.row_order import plan_schedules
from spinkernel.schedules.schedule_file import write_schedule


@pytest.fixture(scope="session")
def spectrometer():
    """The default section, with changes on top."""
    defaults = default_config()["spectrometer"]
    return lambda **changes: merged(defaults, changes)


@pytest.fixture(scope="session")
def write_part():
    def write(folder, settings, *, components=2, cycles=2, schedule=None):
        plan = Plan(components, cycles, *((1, 16) if components == 1 else (4, 6)), 0.1, 20, 0)
        [(name, planned)] = plan_schedules(plan).items()
        schedule = planned if schedule is None else schedule
        for path, text in render_bundle(name, schedule, settings).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
        write_schedule(folder / "schedule.csv", schedule)
        return folder

    return write
