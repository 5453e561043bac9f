"""Does the spin kernel win on data that come from spins?"""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from pandas import DataFrame

from spinkernel.config.own_data import TuningSettings
from spinkernel.config.studies import PulseTrain, ResponseSettings
from spinkernel.files.storage import load_archive, save_archive
from spinkernel.hamiltonian import ORDER_STEP
from spinkernel.kernels.identity import Source
from spinkernel.open_questions.comparison import ScoreRow, gaussian_grams, score_splits
from spinkernel.open_questions.problems import Problem, Split
from spinkernel.open_questions.results import PROTOCOL, StudyResult, contrast, mean_score, value_range
from spinkernel.open_questions.variants import GAUSSIAN, SPIN, hamiltonian_label, train_label
from spinkernel.report.typesetting import joined
from spinkernel.simulation.jobs import spin_kernel
from spinkernel.simulation.spin_system import SpinSystem
from spinkernel.virtual.lattice_model import LatticeModel
from spinkernel.virtual.magnetisation import pulse_response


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


def save_response(path: str, model: LatticeModel, train: PulseTrain, rows: int) -> None:
    """Random `phases`, (rows, blocks) in radians, and the share of magnetisation `kept` after each."""
    phases = np.random.default_rng([model.seed, train.blocks]).uniform(0, np.pi, (rows, train.blocks))
    kept = pulse_response(model, phases, train.cycles)
    save_archive(path, {"source": Source.VIRTUAL, **vars(train)}, phases=phases, kept=kept)


def response_scores(
    paths: Iterable[str], system: SpinSystem | None, settings: ResponseSettings, tuning: TuningSettings
) -> Iterator[ScoreRow]:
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
            yield from (labels | row for row in score_splits(problem, model, family, tuning))


def learning_curve(name: str, phases: np.ndarray, kept: np.ndarray, settings: ResponseSettings) -> Problem:
    """Each seed sets test rows aside, and trains on more and more of the others."""
    splits = []
    for seed in range(settings.splits):
        order = np.random.default_rng([settings.seed, seed]).permutation(len(kept))
        test, others = np.split(order, [settings.test_rows])
        splits += [Split(seed, others[:rows], test) for rows in sorted(settings.training_rows)]
    return Problem(name, phases, kept, splits, overlap=len(test) / len(others))


CLEAR_WIN = 0.5
"""The spin kernel's error over that of the best classical kernel, up to which it is far ahead."""


def conclude(scores: DataFrame) -> StudyResult:
    cells = scores.groupby(["cycles", "blocks", "rows"])
    table = DataFrame(_compare(rows) for _, rows in cells)
    trains = table.groupby(["cycles", "blocks"]).ratio.transform("max")
    far_ahead, others = table[trains <= CLEAR_WIN], table[trains > CLEAR_WIN]
    if len(far_ahead):
        outcome = (
            f"the spin kernel has {value_range(far_ahead.ratio)} times the error of the best classical "
            f"kernel at {_trains(far_ahead)}"
        )
    else:
        outcome = (
            "no train gives the spin kernel half the best classical error at every number of training rows"
        )
    caveats = [
        f"At {_trains(others)} it is not always that far ahead: it has {value_range(others.ratio)} times the "
        "error."
    ] if len(others) else []  # fmt: skip
    caveats.append(
        "This is a well-matched prior and no quantum advantage: the kernel's few spins are easy to simulate, "
        "and the targets come from a classical model."
    )
    details = [
        "An input is the phases of D blocks of N cycles, uniform on 180°, and its target is the share of "
        "the z magnetisation that the virtual adamantane lattice keeps. The targets carry the model's "
        "sampling noise, which no kernel can predict. The spin kernel is thermal, takes the phases as they "
        "are, and has random couplings that know nothing of adamantane.",
        "The classical kernels are Gaussians: on the phases, and on five sets of features that know the "
        "symmetry. With the arrows exp(2ix), these are the arrows themselves, the turns between "
        "neighbours, the cosines between all pairs, the length of their sum, and that length for every run "
        "of neighbours. The best is picked afterwards, by its test error, which favours the classical side.",
        PROTOCOL,
    ]
    return StudyResult(
        "Where does the spin kernel win?",
        f"In learning how the virtual lattice answers to D blocks of N cycles of pulses, {outcome}.",
        table,
        "Held-out RMS errors on virtual data. The ratio is the spin kernel's over the best classical "
        "kernel's, with its 95 % interval.",
        "Learning curves on the virtual lattice's response to pulse phases. The dotted line is the spread of "
        "the targets, which a constant prediction would reach.",
        details,
        caveats,
    )


def _compare(scores: DataFrame) -> dict[str, Any]:
    errors = {str(model): mean_score(rows) for model, rows in scores.groupby("model")}
    best = min(sorted(errors.keys() - {SPIN}), key=errors.__getitem__)
    gap = contrast(scores, SPIN, best)
    return {
        **{key: scores[key].iloc[0] for key in ("source", "cycles", "blocks", "rows")},
        "gaussian": errors[GAUSSIAN],
        "best_classical": errors[best],
        "its_features": "phases" if best == GAUSSIAN else best,
        "spin": errors[SPIN],
        "ratio": gap.contrast,
        "low": gap.low,
        "high": gap.high,
    }


def _trains(table: DataFrame) -> str:
    return joined(
        f"N = {cycles} (D = {', '.join(map(str, rows.blocks.unique()))})"
        for cycles, rows in table.groupby("cycles")
    )
