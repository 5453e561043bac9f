"""The plans of all stages: the one object that the rule files read."""

from spinkernel.config.whole import Config
from spinkernel.jobs.leftovers import Leftovers
from spinkernel.planning.campaign_plan import CampaignPlan
from spinkernel.planning.ingest_plan import IngestPlan
from spinkernel.planning.own_data_plan import OwnDataPlan
from spinkernel.planning.paper_plan import PaperPlan
from spinkernel.planning.questions_plan import QuestionsPlan
from spinkernel.planning.simulation_plan import SimulationPlan
from spinkernel.planning.virtual_plan import VirtualPlan


class StudyPlan:
    """Made in the study's folder. It raises `InputError` for settings or data that no job could use."""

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
        """All inputs that no job makes."""
        own_files = self.own_data.table_file + self.own_data.new_files
        return [*self.simulation.couplings_file, *own_files, *self.ingest.raw_files]

    @property
    def summary_sections(self) -> list[str]:
        """Those whose calls for attention a run repeats on the terminal."""
        return [*self.ingest.summary_sections, *self.own_data.sections, *self.questions.sections]

    @property
    def notes(self) -> list[str]:
        """For the terminal, as a run starts."""
        return [*self.ingest.notes, *self.own_data.notes]

    @property
    def leftovers(self) -> list[Leftovers]:
        stages = self.campaign, self.virtual, self.ingest, self.paper, self.own_data
        return [each for stage in stages for each in stage.leftovers]
