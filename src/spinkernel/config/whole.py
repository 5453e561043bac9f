"""The whole config: all sections together."""

from dataclasses import dataclass, field, fields
from functools import reduce
from typing import Any, TypeVar

from spinkernel.config.ingest import IngestSettings
from spinkernel.config.own_data import OwnDataSettings, TuningSettings
from spinkernel.config.paper import DatasetSettings, RidgeSettings, SvmSettings
from spinkernel.config.simulation import SimulationSettings
from spinkernel.config.spectrometer import SpectrometerSettings
from spinkernel.config.studies import StudySettings
from spinkernel.config.value_types import Positive
from spinkernel.config.virtual_spectrometer import VirtualSettings

Part = TypeVar("Part")


@dataclass(frozen=True)
class JobSettings:
    """How the work is divided. Results do not depend on it. See docs/cluster.md."""

    longest_minutes: Positive = 10
    """A simulation that is estimated at more CPU time than this is split into jobs of about this length."""

    @property
    def longest_seconds(self) -> float:
        return 60 * self.longest_minutes


@dataclass(frozen=True)
class Config:
    """Every setting of the workflow. Change the values in place: a section or key may appear only once.
    The defaults are the paper's, where it gives them; docs/methods.md lists the rest."""

    # pydantic applies this to the sections too.
    __pydantic_config__ = {"extra": "forbid", "allow_inf_nan": False}  # noqa: RUF012

    simulation: SimulationSettings = field(default_factory=SimulationSettings)
    datasets: DatasetSettings = field(default_factory=DatasetSettings)
    ridge: RidgeSettings = field(default_factory=RidgeSettings)
    svm: SvmSettings = field(default_factory=SvmSettings)
    spectrometer: SpectrometerSettings = field(default_factory=SpectrometerSettings)
    ingest: IngestSettings = field(default_factory=IngestSettings)
    virtual_spectrometer: VirtualSettings = field(default_factory=VirtualSettings)
    own_data: OwnDataSettings = field(default_factory=OwnDataSettings)
    tuning: TuningSettings = field(default_factory=TuningSettings)
    studies: StudySettings = field(default_factory=StudySettings)
    jobs: JobSettings = field(default_factory=JobSettings)

    def at(self, key: str) -> Any:
        """Return the value of a dotted key, such as `simulation.couplings.seed`."""
        return reduce(getattr, key.split("."), self)


def part_of(section: Any, kind: type[Part]) -> Part:
    """Return the dataclass `kind` with its fields copied from `section`, so a job depends on those alone."""
    return kind(**{each.name: getattr(section, each.name) for each in fields(kind)})  # type: ignore[arg-type]
