"""Cluster sizes on simulated spin-counting experiments, against their truth and a laboratory's usual script.

    python benchmarks/spin_counting.py cases [FIRST_SEED [COUNT [NAME ...]]]
    python benchmarks/spin_counting.py everyday [FIRST_SEED [COUNT]]

The experiments come from `spin_counting.py` in the folder that SPINKERNEL_LAB names, which shares no code
with spinkernel. Seeds below 3,000 were used while the ingest was written.
"""

import os
import runpy
import sys
import time
from collections import Counter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from spinkernel.config.ingest import FitSettings
from spinkernel.errors import InputError
from spinkernel.ingest.projection.acquisition import Acquisition
from spinkernel.ingest.projection.values import kernel_values
from spinkernel.ingest.quality.pooling import fit_kernel
from spinkernel.schedules.schedule import Schedule
from spinkernel.vendors.fids import Fids

LAB = SimpleNamespace(**runpy.run_path(str(Path(os.environ["SPINKERNEL_LAB"], "spin_counting.py"))))
FIRST_SEED, REGION_HALF_WIDTH_KHZ = 3000, 0.5


def ingested(case: Any) -> Acquisition:
    receiver, rows = case.receiver, case.schedule
    step = 1 if case.name.startswith("single-quantum") else 2
    return kernel_values(
        Fids(case.data, receiver.dwell_us * 1e-6, receiver.mhz, 8, receiver.group_delay),
        Schedule(rows[:, 0].astype(int), rows[:, 1:2], rows[:, 2:], order_step=step),
        case.name,
        FitSettings(),
        {str(site): [(site - REGION_HALF_WIDTH_KHZ, site + REGION_HALF_WIDTH_KHZ)] for site in case.sites},
    )


def counted(acquisition: Acquisition | None, cycles: int) -> dict[str, Any]:
    """Return the fit's record, in which `cluster_size` is None if the size is withheld."""
    if acquisition is None:
        return {"cluster_size": None, "cluster_size_note": "no peak"}
    try:
        return {"cluster_size": None, **fit_kernel([acquisition], cycles, FitSettings()).settings}
    except InputError as error:
        return {"cluster_size": None, "cluster_size_note": str(error)}


def run_cases(first: int = FIRST_SEED, count: int = 3, *names: str) -> None:
    totals: Counter[str] = Counter()
    worst_region = 0.0
    for name in names or LAB.CASES:
        for seed in range(first, first + count):
            case = LAB.case(name, seed)
            acquisition = ingested(case)
            for cycles, truth in case.truth.items():
                record = counted(acquisition, cycles)
                if (size := record["cluster_size"]) is None:
                    outcome = "WITHHELD" if LAB.must_report(name, cycles) else "withheld, as allowed"
                    detail = record.get("cluster_size_note")
                else:
                    error = record["cluster_size_error"]
                    outcome = "right" if LAB.is_right(size, error, truth.size) else "WRONG"
                    detail = f"{size:.2f} ± {error:.2f} for {truth.size:.2f}"
                totals[outcome] += 1
                if outcome.isupper() or names:
                    print(f"{name}, seed {seed}, N = {cycles}: {outcome}: {detail}", flush=True)
            for site, truth in case.sites.items():
                size = counted(acquisition.regions[str(site)], 4)["cluster_size"]
                miss = np.inf if size is None else abs(size / truth.size - 1)
                worst_region = max(worst_region, miss)
                totals["regions within 10%" if miss <= 0.1 else "REGIONS OFF"] += 1
    print(dict(totals), f"worst region: {worst_region:.1%}")


def run_everyday(first: int = FIRST_SEED, count: int = 300) -> None:
    misses, ours, theirs = [], [], []
    for seed in range(first, first + count):
        case = LAB.ordinary(seed)
        record, truth = counted(ingested(case), 4), case.truth[4].size
        if (size := record["cluster_size"]) is None:
            print(f"seed {seed} ({case.note}): withheld: {record.get('cluster_size_note')}", flush=True)
            continue
        misses.append((size - truth) / record["cluster_size_error"])
        if not LAB.is_right(size, record["cluster_size_error"], truth):
            print(
                f"seed {seed} ({case.note}): WRONG: {size:.1f} ± {record['cluster_size_error']:.1f}",
                flush=True,
            )
        if "power=2 " in case.note and record.get("gaussian_cluster_size"):
            ours.append(record["gaussian_cluster_size"] / truth - 1)
            theirs.append(LAB.plain_count(case, 4)[0] / truth - 1)
    print(f"no cluster size: {1 - len(misses) / count:.1%} of {count}")
    print(
        f"within 1.96 errors: {np.mean(np.abs(misses) < 1.96):.1%}; mean miss: {np.mean(misses):.2f} errors"
    )
    for label, relative in (("Gaussian size", ours), ("the usual script", theirs)) if ours else ():
        median, rms = np.median(np.abs(relative)), np.sqrt(np.mean(np.square(relative)))
        print(f"{label}, on {len(relative)} Gaussian spectra: median miss {median:.2%}, RMS {rms:.2%}")


if __name__ == "__main__":
    kind, *arguments = sys.argv[1:] or ["cases"]
    {"cases": run_cases, "everyday": run_everyday}[kind](*map(int, arguments[:2]), *arguments[2:])
    print(f"{time.process_time():.0f} CPU seconds")
