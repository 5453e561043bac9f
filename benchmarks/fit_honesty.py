"""Whether the fit's errors can be believed, on seeded acquisitions with random faults and stopping points.

    python benchmarks/fit_honesty.py [FIRST_SEED [COUNT]]

Every eighth has two components. Seeds below 500,000 were used while the fit was written.
"""

import sys
from dataclasses import dataclass

import numpy as np
from faulty_laboratory import CYCLES, DWELL_US, Experiment, experiment

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.projection.values import kernel_values
from spinkernel.ingest.quality.pooling import fit_kernel
from spinkernel.kernels.series import FourierKernel, series_gram
from spinkernel.schedules.schedule import Schedule
from spinkernel.vendors.fids import Fids

FIRST_SEED, COUNT, PAIRS = 500_000, 400, 300
SETTINGS = FitSettings()


@dataclass(frozen=True)
class Trial:
    seed: int
    drawn: Experiment
    state: str
    """Complete, incomplete or refused."""
    message: str = ""
    largest_miss: float = np.nan
    stated: float = np.nan
    """The kernel's `worst_error`."""
    covered: float = np.nan
    """The share of the angles at which the 95% band holds the truth."""
    size_miss: float = np.nan
    """Of the cluster size, in its stated errors. NaN if it is withheld."""


def fitted(drawn: Experiment) -> FourierKernel:
    acquisitions = [
        kernel_values(
            Fids(each.fids, DWELL_US * 1e-6, 400.0, 4),
            Schedule(each.cycles, each.forward, each.backward),
            f"run{number}",
            SETTINGS,
        )
        for number, each in enumerate(drawn.recordings)
    ]
    return fit_kernel(acquisitions, CYCLES, SETTINGS)


def trial(seed: int) -> Trial:
    drawn = experiment(seed, 2 if seed % 8 == 7 else 1)
    try:
        kernel = fitted(drawn)
    except InputError as error:
        return Trial(seed, drawn, "refused", str(error))
    state = "incomplete" if kernel.incomplete else "complete"
    if kernel.errors is None:
        return Trial(seed, drawn, state, kernel.incomplete)
    # Half of the pairs lie near x = x′, where k changes fastest.
    forward, backward = np.random.default_rng(seed).uniform(-90, 90, (2, PAIRS, drawn.components))
    backward[::2] = forward[::2] + backward[::2] / 4
    pairs = np.radians(forward), np.radians(backward)
    values = series_gram(kernel.coefficients, *pairs, normalise=True).diagonal()
    misses = np.abs(values - drawn.kernel(forward, backward))
    covered = np.mean(misses <= 1.96 * kernel.standard_error(*pairs).diagonal())
    record, size_miss = kernel.settings, np.nan
    if record.get("cluster_size") is not None:
        # K = −2 k″(0).
        step = np.full((1, 1), 0.01)
        size = 4 * (1 - drawn.kernel(step, 0 * step)[0]) / np.radians(0.01) ** 2
        size_miss = (record["cluster_size"] - size) / record["cluster_size_error"]
    return Trial(
        seed, drawn, state, kernel.incomplete, misses.max(), record["worst_error"], covered, size_miss
    )


def summary(trials: list[Trial]) -> dict[str, float]:
    complete = [each for each in trials if each.state == "complete"]
    good = [each for each in trials if each.drawn.good]
    size_misses = np.array([each.size_miss for each in trials if np.isfinite(each.size_miss)] or [np.nan])
    return {
        "experiments": len(trials),
        "complete": len(complete),
        "refused": sum(each.state == "refused" for each in trials),
        "good": len(good),
        "share of the good withheld": np.mean([each.state != "complete" for each in good]),
        "coverage, complete": np.mean([each.covered for each in complete]),
        "coverage, all with a fit": np.nanmean([each.covered for each in trials]),
        "largest miss of a complete kernel": max(each.largest_miss for each in complete),
        "complete, off by more than limit + stated": sum(
            each.largest_miss > SETTINGS.error_limit + each.stated for each in complete
        ),
        "cluster sizes given": np.isfinite(size_misses).sum(),
        "cluster size: mean miss, in its errors": size_misses.mean(),
        "cluster size: coverage": np.mean(np.heaviside(1.96 - np.abs(size_misses), 1)),
    }


if __name__ == "__main__":
    first, count = (*map(int, sys.argv[1:]), *(FIRST_SEED, COUNT)[len(sys.argv) - 1 :])
    trials = [trial(seed) for seed in range(first, first + count)]
    columns = [
        summary([each for each in trials if each.drawn.components in kept]) for kept in ([1], [2], [1, 2])
    ]
    print(f"{'':44}{'1-D':>8}{'2-D':>8}{'all':>8}")
    for name in columns[0]:
        print(f"{name:44}" + "".join(f"{column[name]:8.3g}" for column in columns))
    worst = max((each for each in trials if each.state == "complete"), key=lambda each: each.largest_miss)
    print(f"The worst complete kernel, seed {worst.seed}, states ±{worst.stated:.2g}: {worst.drawn.notes}")
