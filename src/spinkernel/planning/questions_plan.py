"""Which trials each study of an open question is concluded from."""

from typing import Any

from spinkernel.config.paper import DatasetSettings
from spinkernel.config.whole import Config
from spinkernel.errors import InputError
from spinkernel.planning.contest_plan import CLASSICAL, ESTIMATORS, TRIALS, ContestPlan
from spinkernel.planning.variant_plan import VariantPlan


class QuestionsPlan:
    def __init__(self, config: Config) -> None:
        self._config, self.settings = config, config.studies
        self.variants = VariantPlan(config)
        self.contests = contests = ContestPlan(config)
        taus = sorted({*self.settings.taus, self.settings.swap_test.tau})
        sweeps = [f"{TRIALS}/sweep_tau{tau}.csv" for tau in taus]
        collections = ["synthetic", "real"] if self.settings.real_data.datasets else ["synthetic"]
        self.trials = {
            "gaussian": contests.trials(collections, [CLASSICAL, ESTIMATORS]),
            "pulse_response": contests.trials(["response"], [CLASSICAL, ESTIMATORS]),
            "hamiltonians": contests.trials(["synthetic", "response"], list(contests.anisotropies))
            + contests.trials(["synthetic"], [CLASSICAL]),
            "best_tau": sweeps,
            "swap_test": sweeps,
            "shortcuts": [f"{TRIALS}/shortcuts.csv"],
            "robustness": [f"{TRIALS}/robustness.csv"],
            "lattice": [f"{TRIALS}/lattice.csv"],
        }
        self.sections = [f"results/studies/{study}.json" for study in self.trials]

    def repeated_datasets(self, _: Any) -> DatasetSettings:
        """The settings of the paper's tasks, for a study that gives an interval over their draws."""
        if self._config.datasets.draws < 2:
            raise InputError("config.yaml: the studies' intervals need datasets.draws of 2 or more")
        return self._config.datasets
