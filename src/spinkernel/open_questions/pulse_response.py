"""Does the spin kernel win on data that come from spins?

The input is the phases of D blocks of N pulse cycles, and the target is the fraction of its z magnetisation
that a spin system keeps after them. There are two such systems: the virtual spectrometer's classical lattice,
and a small quantum cluster. The thermal spin kernel has two rivals: its own spins as classical tops, and
Gaussian kernels.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from pandas import DataFrame

from spinkernel.config.own_data import TuningSettings
from spinkernel.config.studies import ResponseSettings
from spinkernel.files.storage import load_archive
from spinkernel.hamiltonian import ORDER_STEP
from spinkernel.open_questions.comparison import (
    GAUSSIAN,
    SPIN,
    Family,
    ScoreRow,
    gaussian_family,
    hamiltonian_label,
    score_splits,
)
from spinkernel.open_questions.problems import Problem, Split
from spinkernel.open_questions.results import PROTOCOL, StudyResult, contrast, mean_score, value_range
from spinkernel.report.typesetting import joined
from spinkernel.simulation.jobs import spin_kernel
from spinkernel.simulation.spin_system import SpinSystem
from spinkernel.virtual.tops import TopsKernel

TOPS = "classical tops"
"""The name of the rival that has the spin kernel's couplings, and classical dynamics."""
# Up to this error over that of the best Gaussian, the spin kernel counts as far ahead of it.
_FAR_AHEAD = 0.5


def _real_and_imaginary(phasors: np.ndarray) -> np.ndarray:
    return np.c_[phasors.real, phasors.imag]


def _pair_cosines(phasors: np.ndarray) -> np.ndarray:
    """Return cos 2(xᵢ − xⱼ) for each pair of blocks."""
    first, second = np.triu_indices(phasors.shape[1], 1)
    return (phasors[:, first] * phasors[:, second].conj()).real


def _run_lengths(phasors: np.ndarray) -> np.ndarray:
    """Return |Σ exp(2ix)| over each run of two or more consecutive blocks."""
    ends = combinations(range(phasors.shape[1]), 2)
    return np.column_stack([np.abs(phasors[:, first : last + 1].sum(axis=1)) for first, last in ends])


SYMMETRIC_FEATURES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "doubled angles": _real_and_imaginary,
    "neighbours' differences": lambda phasors: _real_and_imaginary(phasors[:, 1:] * phasors[:, :-1].conj()),
    "all differences": _pair_cosines,
    "length of the sum": lambda phasors: np.abs(phasors.sum(axis=1, keepdims=True)),
    "lengths of all runs": _run_lengths,
}
"""Features for a Gaussian kernel, from the phasors exp(2ix) of the blocks. All have the period of 180°, and
all but the first are invariant under a common shift of the phases. The sum gives the average Hamiltonian."""


def response_scores(
    paths: Iterable[str], models: str, system: SpinSystem, settings: ResponseSettings, tuning: TuningSettings
) -> Iterator[ScoreRow]:
    """Score models on the responses in these files, and yield the rows of `score_splits`.

    Each row also has the response's `system`, `source`, `cycles` and `blocks`, and the targets' `spread`.

    Args:
        paths: files that `responses` wrote. Those with equally many blocks have the same phases.
        models: "classical" for the Gaussians, or "tops" for the spins as classical tops. Any other name
            stands for the spin kernel.
        system: the spins of the spin kernel and of the tops.
        settings: the splits, and the values of τ.
        tuning: the grid of λ.
    """
    phases, labels = {}, {}
    responses: dict[int, dict[str, np.ndarray]] = defaultdict(dict)
    for path in paths:
        description, arrays = load_archive(path)
        name = f"{description['system']}, N = {description['cycles']}, D = {description['blocks']}"
        labels[name] = description | {"spread": arrays["kept"].std()}
        phases[description["blocks"]] = arrays["phases"]
        responses[description["blocks"]][name] = arrays["kept"]
    for blocks, targets in responses.items():
        for model, (features, family) in _families(phases[blocks], models, system, settings).items():
            for row in score_splits(learning_curve(features, targets, settings), model, family, tuning):
                yield labels[row["dataset"]] | row


def _families(
    phases: np.ndarray, models: str, system: SpinSystem, settings: ResponseSettings
) -> dict[str, tuple[np.ndarray, Family]]:
    """Return the features and the kernels of each model that `models` stands for in `response_scores`."""
    if models == "classical":
        phasors = np.exp(1j * ORDER_STEP * phases)
        features = {GAUSSIAN: phases} | {name: make(phasors) for name, make in SYMMETRIC_FEATURES.items()}
        return {name: (each, gaussian_family(each, len(settings.taus))) for name, each in features.items()}
    if models == "tops":
        tops = partial(TopsKernel, system.coupling_matrix(), states=settings.top_states, seed=settings.seed)
        return {TOPS: (phases, {tau: tops(tau) for tau in settings.taus})}
    family = {tau: spin_kernel(system, tau) for tau in settings.taus}
    return {hamiltonian_label(system.anisotropy): (phases, family)}


def learning_curve(
    features: np.ndarray, targets: dict[str, np.ndarray], settings: ResponseSettings
) -> Problem:
    """Make the splits of a learning curve: each seed sets test rows aside, and trains on growing subsets."""
    splits = []
    for seed in range(settings.splits):
        order = np.random.default_rng([settings.seed, seed]).permutation(len(features))
        test, others = np.split(order, [settings.test_rows])
        splits += [Split(seed, others[:rows], test) for rows in sorted(settings.training_rows)]
    return Problem("regression", features, targets, splits, overlap=len(test) / len(others))


def conclude(scores: DataFrame) -> StudyResult:
    """Compare the spin kernel with the tops and with the best Gaussian, from rows of `response_scores`."""
    settings = scores.groupby(["system", "cycles", "blocks", "rows"])
    table = DataFrame(_compare(rows) for _, rows in settings)
    by_system = [rows for _, rows in table.groupby("system")]
    details = [
        "An input is the phases of D blocks of N cycles, uniform on 180°. Its target is the fraction of the "
        "z magnetisation that is left, in the virtual spectrometer's classical lattice or in a quantum "
        "cluster with random couplings of the same second moment. Both targets carry noise that no kernel "
        "can predict. A setting is one N, D and number of training rows.",
        "The spin kernel is thermal, takes the phases as they are, and has random couplings of its own. The "
        "tops are the same spins with the same couplings, as classical vectors of length √(3/4). Their "
        "features are the total z after the blocks, for many random initial states, and their kernel is the "
        "normalised inner product of those. Both choose among the same values of τ.",
        "There are six Gaussians: one on the phases, and five on features that respect the symmetry. With "
        "the phasors exp(2ix), these are the phasors themselves, the turns between neighbours, the cosines "
        "between all pairs, the length of their sum, and that length for every run of neighbours. The best "
        "is picked afterwards, by its test error, which favours the Gaussians.",
        PROTOCOL,
    ]
    return StudyResult(
        "Does the spin kernel win on data that come from spins?",
        "Against its own spins as classical tops, the spin kernel is "
        f"{'; and '.join(map(_against_tops, by_system))}.",
        table,
        "Held-out RMS errors on simulated data. Each ratio is the spin kernel's error over the rival's, with "
        "its 95 % interval.",
        "Learning curves on two simulated responses to pulse phases. The dotted line is the standard "
        "deviation of the targets, which is the error of a constant prediction.",
        details,
        [
            *map(_against_gaussians, by_system),
            "None of this is a quantum advantage: the kernel's few spins are easy to simulate.",
        ],
    )


def _compare(scores: DataFrame) -> dict[str, Any]:
    """Summarise one setting: each model's error, and the spin kernel's over that of each rival."""
    errors = {str(model): mean_score(rows) for model, rows in scores.groupby("model")}
    best = min(sorted(errors.keys() - {SPIN, TOPS}), key=errors.__getitem__)
    row = {key: scores[key].iloc[0] for key in ("system", "source", "cycles", "blocks", "rows")}
    row |= {"spin": errors[SPIN], "tops": errors[TOPS], "best_gaussian": errors[best]}
    row |= {"its_features": "phases" if best == GAUSSIAN else best}
    for name, rival in (("tops", TOPS), ("gaussian", best)):
        ratio, low, high, _ = contrast(scores, SPIN, rival)
        row |= {f"over_{name}": ratio, f"{name}_low": low, f"{name}_high": high}
    return row


def _against_tops(table: DataFrame) -> str:
    """Count one system's settings in which the spin kernel is clearly better than the tops, and worse."""
    better, worse = (table.tops_high < 1).sum(), (table.tops_low > 1).sum()
    return (
        f"clearly better in {better or 'none'} and clearly worse in {worse or 'none'} of {len(table)} "
        f"settings on the {table.system.iloc[0]}, with {value_range(table.over_tops)} times their error"
    )


def _against_gaussians(table: DataFrame) -> str:
    """Name one system's pulse trains on which the spin kernel is far ahead of all Gaussians throughout."""
    is_ahead = table.groupby(["cycles", "blocks"]).over_gaussian.transform("max") <= _FAR_AHEAD
    ahead, others, system = table[is_ahead], table[~is_ahead], table.system.iloc[0]
    if ahead.empty:
        return f"On the {system}, it has {value_range(table.over_gaussian)} times the best Gaussian's error."
    trains = joined(
        f"N = {cycles} (D = {', '.join(map(str, rows.blocks.unique()))})"
        for cycles, rows in ahead.groupby("cycles")
    )
    elsewhere = f" Elsewhere it has {value_range(others.over_gaussian)} times." if len(others) else ""
    return (
        f"On the {system} at {trains}, it has {value_range(ahead.over_gaussian)} times the best Gaussian's "
        f"error, and the tops have {value_range(ahead.tops / ahead.best_gaussian)} times.{elsewhere}"
    )
