import pytest

from spinkernel.config.validation import checked_config
from spinkernel.config.whole import part_of
from spinkernel.pulses.bundles import render_bundle
from spinkernel.pulses.campaign import Plan
from spinkernel.pulses.replay.checking import replay_part
from spinkernel.pulses.row_order import plan_schedules
from spinkernel.pulses.sequence import Console, Sequence
from spinkernel.schedules.schedule_file import write_schedule


@pytest.fixture(scope="session")
def spectrometer():
    """The default section, with changes on top."""
    return lambda **changes: checked_config({"spectrometer": changes}).spectrometer


@pytest.fixture(scope="session")
def replay():
    return lambda folder, settings: replay_part(
        folder, part_of(settings, Sequence), part_of(settings, Console)
    )


@pytest.fixture(scope="session")
def write_part():
    def write(folder, settings, *, components=2, cycles=2, schedule=None):
        plan = Plan(components, cycles, *((1, 16) if components == 1 else (4, 6)), 0.1, 20, 0)
        [(name, planned)] = plan_schedules(plan).items()
        schedule = planned if schedule is None else schedule
        for path, text in render_bundle(
            name, schedule, part_of(settings, Sequence), part_of(settings, Console)
        ).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
        write_schedule(folder / "schedule.csv", schedule)
        return folder

    return write
