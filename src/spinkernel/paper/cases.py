"""One Gram matrix for each kernel, way of processing it, task and draw."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from spinkernel.kernels.identity import Source
from spinkernel.kernels.series import series_gram
from spinkernel.paper.datasets import REGRESSION_TASKS, Dataset, Draws
from spinkernel.paper.slots import Slot, usable

NOISE_FREE, REPAIRED, UNREPAIRED, PAIR_NOISE = "noise-free", "repaired", "unrepaired", "per-pair noise"
KEY_COLUMNS = ("source", "task", "time", "processing", "seed")


def our_processing(slot: Slot) -> str:
    """The kernel as its file gives it: the config can turn the repair off."""
    if slot.source is Source.SIMULATED:
        return NOISE_FREE
    if slot.lack or not slot.kernel.settings["repair"]:
        return REPAIRED
    return UNREPAIRED if np.array_equal(slot.kernel.coefficients, slot.fitted) else REPAIRED


def papers_processing(source: Source, task: str) -> str:
    """The paper repaired nothing, and in regression it measured each pair of samples by itself."""
    if source is Source.SIMULATED:
        return NOISE_FREE
    return PAIR_NOISE if task in REGRESSION_TASKS else UNREPAIRED


def processings(slot: Slot, task: str) -> list[str]:
    return list(dict.fromkeys([our_processing(slot), papers_processing(slot.source, task)]))


@dataclass(frozen=True)
class Case:
    slot: Slot
    processing: str
    task: str
    seed: int
    dataset: Dataset

    @property
    def name(self) -> str:
        return f"{self.task}_{self.slot.name}_{self.processing}_seed{self.seed}".replace(" ", "-")

    @property
    def keys(self) -> tuple[Source, str, float, str, int]:
        """The `KEY_COLUMNS` that a row of scores starts with."""
        return self.slot.source, self.task, self.slot.time, self.processing, self.seed

    def kernel_at(self, x: np.ndarray) -> np.ndarray:
        """A row for each of these angles and a column for each training point, without per-pair noise."""
        if self.processing == UNREPAIRED:
            return series_gram(self.slot.fitted, x, self.dataset.training.x)
        return self.slot.kernel(x, self.dataset.training.x)

    def gram(self) -> np.ndarray:
        """The rows are the evaluation points, then the held-out ones."""
        gram = self.kernel_at(np.concatenate([self.dataset.evaluation.x, self.dataset.held_out.x]))
        if self.processing == PAIR_NOISE:
            generator = np.random.default_rng([self.seed, int(self.slot.time)])
            gram += pair_noise(generator, self.slot.kernel.settings["noise"] or 0.0, *gram.shape)
        return gram


def all_cases(slots: Iterable[Slot], draws: Draws) -> Iterator[Case]:
    for task, slot in product(draws, usable(slots)):
        for processing, (seed, dataset) in product(processings(slot, task), draws[task].items()):
            yield Case(slot, processing, task, seed, dataset)


def pair_noise(generator: np.random.Generator, size: float, rows: int, training: int) -> np.ndarray:
    noise = generator.normal(0, size, (rows, training))
    # A pair of training points is measured once, and stands on both sides of the diagonal.
    noise[:training] = np.triu(noise[:training]) + np.triu(noise[:training], 1).T
    return noise
