import subprocess
import sys

import numpy as np
import pytest

from spinkernel import InputError, SpinKernel
from spinkernel.engines.propagator import Propagator
from spinkernel.hamiltonian import random_couplings
from spinkernel.simulation.chunk_plan import ChunkPlan
from spinkernel.simulation.jobs import (
    join_gram,
    join_series,
    save_gram_chunk,
    save_series_chunk,
    series_with_error,
)

X = np.random.default_rng(0).uniform(-1, 1, (7, 3))


def plan_for(kernel, components, chunks, samples=0):
    whole = ChunkPlan(kernel.model(), components, samples, np.inf).chunk_cost.seconds
    return ChunkPlan(kernel.model(), components, samples, whole / (chunks - 0.5))


def saved(folder, save, plan, *more):
    paths = [folder / f"{chunk}.npz" for chunk in range(plan.count)]
    for chunk, path in enumerate(paths):
        save(path, plan, chunk, *more)
    return paths


@pytest.fixture
def evolved(monkeypatch):
    rows, forward = [], Propagator.forward
    monkeypatch.setattr(Propagator, "forward", lambda *given: rows.append(len(given[1])) or forward(*given))
    return rows


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spins", "state", "components", "wanted", "count"),
    [(6, "pure", 1, 3, 1), (7, "pure", 2, 3, 3), (6, "thermal", 2, 9, 4), (11, "thermal", 1, 5, 5)],
)
@pytest.mark.parametrize("anisotropy", [(-1, 1, 0), (-1, 0.6, 0.4)])
def test_the_chunks_of_a_series_join_to_the_whole(
    tmp_path, evolved, spins, state, components, wanted, count, anisotropy
):
    kernel = SpinKernel(random_couplings(spins, 11), 0.7, None, state, tolerance=0.02, anisotropy=anisotropy)
    plan = plan_for(kernel, components, wanted)
    joined = join_series(saved(tmp_path, save_series_chunk, plan), plan)
    in_chunks, whole = sum(evolved), series_with_error(kernel, components)
    assert plan.count == count
    assert in_chunks - (count - 1 if state == "pure" else 0) == sum(evolved) - in_chunks
    np.testing.assert_allclose(joined(X[:, :components]), whole(X[:, :components]), atol=1e-13)
    assert joined.settings == whole.settings | {
        "standard_error": pytest.approx(whole.settings["standard_error"])
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spins", "state", "wanted", "by_samples"),
    [
        (8, "pure", 1, True),
        (8, "pure", 3, True),
        (5, "thermal", 2, False),
        (11, "thermal", 2, False),
        (11, "thermal", 5, True),
    ],
)
def test_the_chunks_of_a_gram_matrix_join_to_the_whole(tmp_path, spins, state, wanted, by_samples):
    kernel = SpinKernel(random_couplings(spins), 0.7, None, state, tolerance=0.02)
    plan = plan_for(kernel, 3, wanted, len(X))
    assert (plan.count, plan.by_samples) == (wanted, by_samples)
    joined = join_gram(saved(tmp_path, save_gram_chunk, plan, X), plan, X)
    # BLAS may round a row differently in another batch.
    precision = np.float32 if kernel.model().in_single_precision(3) else float
    np.testing.assert_allclose(joined, kernel(X), rtol=0, atol=max(1e-13, 10 * np.finfo(precision).eps))


def test_chunks_that_do_not_belong_together_are_refused(tmp_path):
    kernel = SpinKernel(random_couplings(5), 0.7)
    plan = plan_for(kernel, 3, 3, len(X))
    paths = saved(tmp_path, save_gram_chunk, plan, X)
    other = plan_for(kernel.set_params(tau=0.8), 3, 3, len(X))
    for given in [(paths[::-1], plan, X), (paths, plan, -X), (paths, other, X), (paths[1:], plan, X)]:
        with pytest.raises(InputError, match="chunk"):
            join_gram(*given)


def test_only_long_jobs_are_split_and_planning_them_is_light():
    code = (
        "import sys\n"
        "from spinkernel.config.simulation import CouplingSettings\n"
        "from spinkernel.simulation.chunk_plan import ChunkPlan\n"
        "from spinkernel.simulation.spin_system import SpinSystem\n"
        "short, long = (SpinSystem(n, CouplingSettings(), 0.001, 'thermal').model(0.09) for n in (10, 22))\n"
        "assert ChunkPlan(short, 2, 0, 600).count == 1 < ChunkPlan(long, 2, 0, 600).count\n"
        "assert ChunkPlan(long, 2, 0, 600).chunk_cost.seconds < 900\n"
        "assert not {'numba', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
