"""The plans of all stages: the one object that the rule files read."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

from spinkernel.config.validation import check_config_files, checked_config
from spinkernel.config.whole import Config
from spinkernel.errors import InputError
from spinkernel.planning.campaign_plan import CampaignPlan
from spinkernel.planning.ingest_plan import IngestPlan
from spinkernel.planning.own_data_plan import OwnDataPlan
from spinkernel.planning.paper_plan import PaperPlan
from spinkernel.planning.questions_plan import QuestionsPlan
from spinkernel.planning.simulation_plan import SimulationPlan
from spinkernel.planning.virtual_plan import VirtualPlan


class ProjectPlan:
    """The lists and settings that the rules need, for the project folder that is the working directory.

    Raises `InputError` for settings or data that no job could use.
    """

    def __init__(self, config: Config) -> None:
        self.config = config
        self.simulation = SimulationPlan(config.simulation, config.jobs)
        self.campaign = CampaignPlan(config.spectrometer)
        self.virtual = VirtualPlan(config.virtual_spectrometer, self.campaign)
        self.ingest = IngestPlan(config.ingest, self.virtual)
        self.paper = PaperPlan(self.simulation, self.campaign, self.ingest)
        self.own_data = OwnDataPlan(config, self.ingest)
        self.questions = QuestionsPlan(config)

    @property
    def users_files(self) -> list[str]:
        """The inputs that come from the user: couplings, tables and raw data."""
        own_files = self.own_data.table_file + self.own_data.new_files
        return [*self.simulation.couplings_file, *own_files, *self.ingest.raw_files]


def plan_project(config: Mapping[str, Any], config_files: Iterable[Any]) -> ProjectPlan:
    """Check Snakemake's `config` and the files that it was read from, and return the plan for it."""
    # The Trotter check has small matrices, and on a busy machine more threads only wait for each other.
    with exit_on_bad_input(), threadpool_limits(1):
        check_config_files(dict.fromkeys(map(str, config_files)))
        return ProjectPlan(checked_config(config))


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """End the run with the plain message of an `InputError`, which Snakemake would bury in a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {error}")
