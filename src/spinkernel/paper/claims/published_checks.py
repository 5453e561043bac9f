"""Two checks of the published sweeps: against the lattice's prediction, and against aliasing.

A sweep has 16 distinct phases, so its Fourier transform cannot tell the coherence order m from 32 − m or
32 + m. It gives their sum, A_m = Σ_j I_(m + 32 j), for m = 0, 2, …, 16.
"""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

import numpy as np
from pandas import DataFrame, read_csv

from spinkernel.config.paper import RidgeSettings
from spinkernel.hamiltonian import ORDER_STEP
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.kernels.records import KernelRecord
from spinkernel.kernels.series import FourierKernel
from spinkernel.paper.claims.shapes import ORDER, width_deg
from spinkernel.paper.claims.statements import claims_on
from spinkernel.paper.claims.verdicts import NEEDS_DATA, Evidence, JudgedClaim
from spinkernel.paper.datasets import Draws
from spinkernel.paper.grams import PAIR_NOISE, assemble_grams
from spinkernel.paper.kernel_entries import SIGNIFICANT_ERRORS, KernelEntry
from spinkernel.paper.published import PHASES
from spinkernel.paper.regression import fit_all_ridges
from spinkernel.report.typesetting import joined, listed, number

LEAST_ALIASING, MOST_ALIASING, RESOLVED_ONLY = "least aliasing", "most aliasing", "resolved kernels only"
# The flat tail of the most aliased spectrum spans this many periods of the aliasing, to order ±160.
_TAIL_PERIODS = 10


def read_sweeps(path: str | PathLike[str]) -> dict[int, DataFrame]:
    """Return the rows of the published table for each N, with the columns `phase_deg` and `value`."""
    table = read_csv(path).rename(columns={"forward1_deg": "phase_deg"})
    return {cycles: rows[["phase_deg", "value"]] for cycles, rows in table.groupby("cycles")}


def plain_transform(sweep: DataFrame) -> np.ndarray:
    """Return the aliased intensities A_m at m = 0, 2, …, 16: the cosine transform of a sweep over 360°."""
    values = sweep.value[sweep.phase_deg < 360]
    return np.fft.rfft(values).real[::ORDER_STEP] / len(values)


def least_aliased(aliased: np.ndarray) -> np.ndarray:
    """Return the coefficients of the series with these A_m that has no order above 16."""
    # The orders −16 and 16 share A_16.
    one_side = np.append(aliased[:-1], aliased[-1] / 2)
    return np.append(one_side[:0:-1], one_side)


def most_aliased(aliased: np.ndarray) -> np.ndarray:
    """Return the coefficients of a series with these A_m that has as much as it can at high orders.

    If the intensities do not rise with the order, then the aliases of any order add up to at most A_16. This
    takes that much from every A_m, and spreads it evenly over the orders up to 160.
    """
    aliases = max(aliased.min(), 0)
    coefficients = np.full(_TAIL_PERIODS * PHASES + 1, aliases / _TAIL_PERIODS)
    coefficients[[0, -1]] /= 2
    return coefficients + np.pad(least_aliased(aliased - aliases), (_TAIL_PERIODS - 1) * PHASES // 2)


def is_resolved(entry: KernelEntry, sweep: DataFrame) -> bool:
    """Return whether the sweep's spectrum has died away, to within its noise, by the order 16."""
    return plain_transform(sweep)[-1] < SIGNIFICANT_ERRORS * _transform_error(entry)


def _transform_error(entry: KernelEntry) -> float:
    """Return the standard error of A_0 and of A_16. That of the other orders is smaller by √2."""
    return entry.pair_noise / np.sqrt(2 * PHASES)


def aliasing_table(
    entries: Sequence[KernelEntry], sweeps: dict[int, DataFrame], draws: Draws, ridge: RidgeSettings
) -> DataFrame:
    """Judge the claims again without relying on how the fit continues the spectra past order 16.

    The checks are two sets of kernels that both pass through the measured values, `least_aliased` and
    `most_aliased`, and the fitted kernels without those that are not resolved.

    Args:
        entries: the kernels that were fitted to the published sweeps.
        sweeps: the measured values, from `read_sweeps`.
        draws: the regression datasets.
        ridge: the settings of the regression.

    Returns:
        A row for each check and claim, with the verdict and what was found.
    """
    resolved = [entry for entry in entries if is_resolved(entry, sweeps[int(entry.time)])]
    unresolved = listed(entry.time for entry in entries if entry not in resolved)
    checks = {
        name: [_with_series(entry, series(plain_transform(sweeps[int(entry.time)]))) for entry in entries]
        for name, series in ((LEAST_ALIASING, least_aliased), (MOST_ALIASING, most_aliased))
    }
    rows = []
    for name, kernels in (checks | {RESOLVED_ONLY: resolved}).items():
        evidence = Evidence(Source.PUBLISHED, "regression", kernels, _noisy_scores(kernels, draws, ridge))
        for claim in claims_on(Source.PUBLISHED):
            judgement = claim.judge(evidence)
            # Without the kernel of N = 6, nothing can be said of its spectrum.
            if judgement.verdict != NEEDS_DATA:
                row = {"source": Source.PUBLISHED, "claim": claim.key, "check": name}
                row |= {"verdict": judgement.verdict, "result": judgement.result}
                rows.append(row | {"medians": _medians(evidence, claim.key), "unresolved_N": unresolved})
    return DataFrame(rows)


def _medians(evidence: Evidence, claim_key: str) -> str:
    """For a claim on the regression, give each task's median error at every N, at the main minimum λ."""
    column = {"regression": "error", "regression_held_out": "held_out_error"}.get(claim_key)
    if column is None:
        return ""
    scores = evidence.judged_scores
    # The column `floor` holds the minimum λ, and the main one comes first.
    medians = scores[scores.floor == scores.floor.iloc[0]].groupby(["task", "time"])[column].median()
    return "; ".join(f"{task} {', '.join(map(number, row))}" for task, row in medians.groupby("task"))


def _with_series(entry: KernelEntry, coefficients: np.ndarray) -> KernelEntry:
    """Return the entry with another series in place of the fitted one, and the same noise on each pair."""
    record = KernelRecord(
        noise=entry.pair_noise,
        repair=None,
        intensity_error=_transform_error(entry),
        # So that the regression keeps every positive term, however small.
        intensity_errors=[0.0] * (len(coefficients) // 2 + 1),
    )
    return replace(entry, stored=FourierKernel(coefficients / coefficients.sum(), entry.source, record))


def _noisy_scores(entries: Sequence[KernelEntry], draws: Draws, ridge: RidgeSettings) -> DataFrame:
    """Return the scores of the regression with noise on each pair."""
    grams = (gram for gram in assemble_grams(entries, draws) if gram.label.processing == PAIR_NOISE)
    return DataFrame(fit_all_ridges(grams, draws, ridge).table)


def with_aliasing_remark(claim: JudgedClaim, aliasing: DataFrame) -> JudgedClaim:
    """Add to a claim on the published sweeps whether its verdict holds in all rows of `aliasing_table`."""
    checks = aliasing[aliasing.source + "_" + aliasing.claim == claim.id]
    if checks.empty:
        return claim
    others = [
        f'"{row.verdict}" with {row.check}' for row in checks.itertuples() if row.verdict != claim.verdict
    ]
    outcome = (
        f"The verdict depends on that: it is {joined(others)}."
        if others
        else "The verdict is the same with the least and with the most aliasing that the data allow."
    )
    unresolved = checks.unresolved_N.iloc[0]
    return replace(claim, remark=f"Sixteen phases do not resolve the kernels at N = {unresolved}. {outcome}")


def lattice_entries(entries: Sequence[KernelEntry], kernels: Sequence[FourierKernel]) -> list[KernelEntry]:
    """Return the lattice's kernel for each published one, with the noise of that measurement on each pair."""
    return [
        KernelEntry(
            KernelId(Source.VIRTUAL, 1, entry.time),
            replace(kernel, settings=KernelRecord(noise=entry.pair_noise, repair=None)),
        )
        for entry, kernel in zip(entries, kernels, strict=True)
    ]


def lattice_scores(lattice: Sequence[KernelEntry], draws: Draws, ridge: RidgeSettings) -> DataFrame:
    """Return the regression scores that the lattice predicts, at the main minimum λ."""
    return _noisy_scores(lattice, draws, replace(ridge, other_floors=()))


def comparison_table(
    entries: Sequence[KernelEntry], sweeps: dict[int, DataFrame], scores: DataFrame
) -> DataFrame:
    """Tabulate the published kernels and the lattice's, with a row for each source and N.

    Args:
        entries: the kernels of both sources.
        sweeps: the measured values, from `read_sweeps`. `rms_from_sweep` is each kernel's distance from them.
        scores: the regression scores of both sources, at one minimum λ. The table has the medians over the
            draws, with noise on each pair.
    """
    noisy = scores[scores.processing == PAIR_NOISE]
    medians = noisy.groupby(["source", "time", "task"])[["error", "held_out_error"]].median()
    rows = []
    for entry in entries:
        sweep, coefficients = sweeps[int(entry.time)], entry.fitted_coefficients
        intensities = dict(enumerate(coefficients[len(coefficients) // 2 :]))
        residuals = entry.kernel(np.radians(sweep[["phase_deg"]]), [[0.0]])[:, 0] - sweep.value
        row = {
            "source": entry.source,
            "N": entry.time,
            "width_deg": width_deg(entry.kernel),
            f"order_{ORDER}": intensities.get(ORDER // ORDER_STEP, 0.0),
            "rms_from_sweep": np.sqrt(np.mean(residuals**2)),
            "pair_noise": entry.pair_noise,
        }
        for task, errors in medians.loc[entry.source, entry.time].iterrows():
            row |= {f"{task}_{name}": error for name, error in errors.items()}
        rows.append(row)
    return DataFrame(rows)
