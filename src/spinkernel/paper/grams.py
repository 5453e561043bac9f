"""The Gram matrices of every kernel, task and draw, and the file that takes them to the fits.

An experimental kernel is used in two ways, which tables call its *processing*: as its kernel file gives it,
and as the paper would have had it.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from itertools import product
from os import PathLike
from zipfile import ZipFile

import numpy as np

from spinkernel.files.storage import atomic_write
from spinkernel.kernels.determined import determined_part
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.series import series_gram
from spinkernel.paper.datasets import Dataset, Draws
from spinkernel.paper.kernel_entries import KernelEntry, usable

NOISE_FREE = "noise-free"
"""A simulated kernel."""
REPAIRED = "repaired"
"""A fitted series, projected onto the positive semidefinite kernels, without the terms that are noise."""
UNREPAIRED = "unrepaired"
"""A series as fitted, whose Gram matrices can have negative eigenvalues."""
PAIR_NOISE = "per-pair noise"
"""The `REPAIRED` series, plus independent noise of the measured size on each pair of points."""

MAP_POINTS = 51
# A map of the decision function reaches a little past the training points.
_MAP_MARGIN = 1.1


def stored_processing(entry: KernelEntry) -> str:
    """Return the processing that the kernel file's own series has had. The config can turn the repair off."""
    if entry.source is Source.SIMULATED:
        return NOISE_FREE
    if entry.missing_reason or not entry.kernel.settings["repair"]:
        return REPAIRED
    return UNREPAIRED if np.array_equal(entry.kernel.coefficients, entry.fitted_coefficients) else REPAIRED


def papers_processing(source: Source, components: int) -> str:
    """Return the processing that is nearest to the paper's, on which its claims are judged.

    The paper repaired no kernel, and for regression (one component) it measured each pair by itself.
    """
    if source is Source.SIMULATED:
        return NOISE_FREE
    return PAIR_NOISE if components == 1 else UNREPAIRED


def processings(entry: KernelEntry) -> list[str]:
    """Return the stored processing, and then the paper's if that is another."""
    papers = papers_processing(entry.source, entry.identity.components)
    return list(dict.fromkeys([stored_processing(entry), papers]))


@dataclass(frozen=True)
class GramLabel:
    """Says which kernel, processing and dataset a Gram matrix belongs to. Rows of scores start with these."""

    source: Source
    task: str
    time: float
    processing: str
    seed: int

    @property
    def prediction_name(self) -> str:
        """The name of a fit's predictions in their file, such as `sin_N3`."""
        return f"{self.task}_{KernelId(self.source, 1, self.time).time_name}"

    @property
    def name(self) -> str:
        """The name of the matrix in its file, such as `sin_tau0.02_noise-free_seed0`."""
        return f"{self.prediction_name}_{self.processing}_seed{self.seed}".replace(" ", "-")


@dataclass(frozen=True, eq=False)
class Gram:
    """The kernel values that one fit needs."""

    label: GramLabel
    matrix: np.ndarray
    """A row for each of the dataset's `all_points`, and a column for each training point."""
    map_matrix: np.ndarray | None = None
    """A row for each point of the grid on which Fig. 4 maps the decision function, if it shows this fit."""


def assemble_grams(entries: Iterable[KernelEntry], draws: Draws) -> Iterator[Gram]:
    """Yield the Gram matrix of each task, complete kernel, processing and draw, in that order of nesting."""
    for task, entry in product(draws, usable(entries)):
        for processing, (seed, dataset) in product(processings(entry), draws[task].items()):
            label = GramLabel(entry.source, task, entry.time, processing, seed)
            is_mapped = seed == min(draws[task]) and processing == stored_processing(entry)
            map_matrix = None
            if is_mapped and entry.identity.components == 2:
                map_matrix = _processed_kernel(entry, processing)(_map_grid(dataset), dataset.training.x)
            yield Gram(label, gram_matrix(entry, processing, dataset, seed), map_matrix)


def gram_matrix(entry: KernelEntry, processing: str, dataset: Dataset, seed: int) -> np.ndarray:
    """Return k between all the dataset's points and its training points. `seed` fixes the per-pair noise."""
    matrix = _processed_kernel(entry, processing)(dataset.all_points.x, dataset.training.x)
    if processing == PAIR_NOISE:
        generator = np.random.default_rng([seed, int(entry.time)])
        matrix += pair_noise(generator, entry.pair_noise, *matrix.shape)
    return matrix


def _processed_kernel(entry: KernelEntry, processing: str) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """Return the function k(X, Y) of this processing, before any per-pair noise."""
    if processing == UNREPAIRED:
        return partial(series_gram, entry.fitted_coefficients)
    return determined_part(entry.kernel)


def pair_noise(generator: np.random.Generator, deviation: float, rows: int, training: int) -> np.ndarray:
    """Return Gaussian noise for a (rows, training) Gram matrix whose first rows are the training points.

    A pair of training points is measured once, so that block is symmetric.
    """
    noise = generator.normal(0, deviation, (rows, training))
    noise[:training] = np.triu(noise[:training]) + np.triu(noise[:training], 1).T
    return noise


def map_axis_deg(dataset: Dataset) -> np.ndarray:
    """Return the values of x₁, and of x₂, at which the decision function is mapped, in degrees."""
    half_range_deg = np.degrees(np.abs(dataset.training.x).max()).round(9)
    return np.linspace(-_MAP_MARGIN, _MAP_MARGIN, MAP_POINTS) * half_range_deg


def _map_grid(dataset: Dataset) -> np.ndarray:
    """Return the map's points in radians, with x₁ running fastest."""
    axis = np.radians(map_axis_deg(dataset))
    return np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)


def save_grams(path: str | PathLike[str], source: str, grams: Iterable[Gram]) -> None:
    """Write an `.npz` file, one matrix at a time, so that memory does not grow with the number of draws.

    The file's `description` lists each matrix's label and the name of its `array`. That is the label's own
    name for the first draw. In later draws equal matrices, such as those of sin and sinc, share an array.
    """
    with atomic_write(path) as partial_path, ZipFile(partial_path, "w") as archive:

        def add(name: str, array: np.ndarray) -> None:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)

        labels: list[dict] = []
        names_by_digest: dict[bytes, str] = {}
        for gram in grams:
            name = gram.label.name
            if labels and gram.label.seed != labels[0]["seed"]:
                name = names_by_digest.setdefault(hashlib.sha256(gram.matrix.tobytes()).digest(), name)
            labels.append(asdict(gram.label) | {"array": name})
            if name == gram.label.name:
                add(name, gram.matrix)
            if gram.map_matrix is not None:
                add(f"{gram.label.name}_map", gram.map_matrix)
        description = {
            "source": source,
            "rows": "the evaluation points, which start with the training points, then the held-out points",
            "columns": "the training points",
            "matrices": labels,
        }
        add("description", np.array(json.dumps(description)))


def load_grams(path: str | PathLike[str]) -> Iterator[Gram]:
    """Read the file that `save_grams` wrote, one matrix at a time."""
    with np.load(path) as archive:
        names = set(archive.files)
        for stored in json.loads(str(archive["description"]))["matrices"]:
            matrix = archive[stored.pop("array")]
            label = GramLabel(**stored | {"source": Source(stored["source"])})
            map_name = f"{label.name}_map"
            yield Gram(label, matrix, archive[map_name] if map_name in names else None)
