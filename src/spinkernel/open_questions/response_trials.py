"""Where does the spin kernel win? Learning the virtual lattice's response to the phases of its pulses."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

import numpy as np

from spinkernel.config.own_data import TuningSettings
from spinkernel.config.studies import PulseTrain, ResponseSettings
from spinkernel.files.storage import load_archive
from spinkernel.hamiltonian import ORDER_STEP
from spinkernel.kernels.identity import Source
from spinkernel.open_questions.contest import Trial, gaussian_grams, trials
from spinkernel.open_questions.problems import Problem, Split
from spinkernel.open_questions.variants import GAUSSIAN, hamiltonian_label, train_label
from spinkernel.simulation.jobs import spin_kernel
from spinkernel.simulation.spin_system import SpinSystem


def _parts(arrows: np.ndarray) -> np.ndarray:
    return np.c_[arrows.real, arrows.imag]


def _pairs(arrows: np.ndarray) -> np.ndarray:
    first, second = np.triu_indices(arrows.shape[1], 1)
    return (arrows[:, first] * arrows[:, second].conj()).real


def _runs(arrows: np.ndarray) -> np.ndarray:
    ends = combinations(range(arrows.shape[1]), 2)
    return np.column_stack([np.abs(arrows[:, first : last + 1].sum(axis=1)) for first, last in ends])


SYMMETRIC_FEATURES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "doubled angles": _parts,
    "neighbours' differences": lambda arrows: _parts(arrows[:, 1:] * arrows[:, :-1].conj()),
    "all differences": _pairs,
    "length of the sum": lambda arrows: np.abs(arrows.sum(axis=1, keepdims=True)),
    "lengths of all runs": _runs,
}
"""What a physicist would give a Gaussian, from the arrows exp(2ix) of the blocks' phases. All know the
period, and all but the first that a common turn changes nothing. The sum gives the average Hamiltonian."""


def response_trials(
    paths: Iterable[str], system: SpinSystem | None, settings: ResponseSettings, tuning: TuningSettings
) -> Iterator[Trial]:
    """Of the spin kernel on this system, or without one, of each classical kernel, for each train's file."""
    for path in paths:
        description, arrays = load_archive(path)
        train, phases = PulseTrain(description["cycles"], description["blocks"]), arrays["phases"]
        problem = learning_curve(train_label(train), phases, arrays["kept"], settings)
        if system is None:
            arrows = np.exp(1j * ORDER_STEP * phases)
            features = {GAUSSIAN: phases} | {name: of(arrows) for name, of in SYMMETRIC_FEATURES.items()}
            families = {name: gaussian_grams(each, len(settings.taus)) for name, each in features.items()}
        else:
            grams = {tau: spin_kernel(system, tau)(phases) for tau in settings.taus}
            families = {hamiltonian_label(system.anisotropy): grams}
        labels = {"source": Source.VIRTUAL, **vars(train), "spread": problem.targets.std()}
        for model, family in families.items():
            yield from (labels | trial for trial in trials(problem, model, family, tuning))


def learning_curve(name: str, phases: np.ndarray, kept: np.ndarray, settings: ResponseSettings) -> Problem:
    """Each seed sets test rows aside, and trains on more and more of the others."""
    splits = []
    for seed in range(settings.splits):
        order = np.random.default_rng([settings.seed, seed]).permutation(len(kept))
        test, others = np.split(order, [settings.test_rows])
        splits += [Split(seed, others[:rows], test) for rows in sorted(settings.training_rows)]
    return Problem(name, phases, kept, splits, overlap=len(test) / len(others))
