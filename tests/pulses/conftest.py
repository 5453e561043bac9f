import pytest

from spinkernel.config.validation import checked_config
from spinkernel.config.whole import part_of
from spinkernel.pulses.bundles import render_bundle
from spinkernel.pulses.campaign import Grid, SamplingPlan
from spinkernel.pulses.replay.checking import replay_part
from spinkernel.pulses.row_order import plan_schedules
from spinkernel.pulses.sequence import Console, Sequence
from spinkernel.schedules.schedule import read_schedule, write_schedule


@pytest.fixture(scope="session")
def spectrometer():
    """The default section, with changes on top."""
    return lambda **changes: checked_config({"spectrometer": changes}).spectrometer


@pytest.fixture(scope="session")
def replay():
    return lambda folder, settings: replay_part(
        folder,
        read_schedule(folder / "schedule.csv"),
        part_of(settings, Sequence),
        part_of(settings, Console),
    )


@pytest.fixture(scope="session")
def write_part():
    def write(folder, settings, *, components=2, cycles=2, schedule=None):
        plan = SamplingPlan(components, cycles, Grid(1, 16, 1) if components == 1 else Grid(4, 6, 0.1), 20, 0)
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
