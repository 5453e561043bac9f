"""The published sweeps, and the checks of whether aliasing decides a verdict on them."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from acquisitions import NEGATIVE, SETTINGS, grid, ingested, record, schedule_of
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_kernels import entry_of, made_up_entry

from spinkernel.config.whole import Config
from spinkernel.hamiltonian import orders
from spinkernel.ingest.quality.counting import fit_outcome
from spinkernel.ingest.quality.diagnosis import diagnose
from spinkernel.kernels.identity import KernelId, Source
from spinkernel.paper.claims.departures import PAPER
from spinkernel.paper.claims.judging import judge_claims
from spinkernel.paper.claims.published_checks import (
    aliasing_table,
    least_aliased,
    most_aliased,
    plain_transform,
    read_sweeps,
    with_aliasing_remark,
)
from spinkernel.paper.claims.verdicts import Evidence
from spinkernel.paper.datasets import draw_all
from spinkernel.paper.grams import assemble_grams
from spinkernel.paper.published import SWEEP_CYCLES, SWEEPS_TABLE
from spinkernel.paper.regression import fit_all_ridges

PHASES_DEG = np.linspace(0, 360, 33)


def sweep_of(coefficients):
    values = np.cos(np.outer(np.radians(PHASES_DEG), orders(len(coefficients)))) @ coefficients
    return pd.DataFrame({"phase_deg": PHASES_DEG, "value": values})


def exponential_spectrum(decay):
    spectrum = np.exp(-np.abs(orders(201)) / decay)
    return spectrum / spectrum.sum()


@pytest.mark.skipif("SPINKERNEL_LAB" not in os.environ, reason="needs the table of all published sweeps")
def test_the_table_holds_every_fifth_published_sweep_unchanged():
    source = pd.read_csv(Path(os.environ["SPINKERNEL_LAB"]) / "adamantane_sweeps.csv")
    ours = pd.read_csv(SWEEPS_TABLE)
    expected = source[source.cycles.isin([5 * cycles for cycles in SWEEP_CYCLES])]
    assert np.array_equal(ours[["authors_cycles", "forward1_deg", "value", "value_error"]], expected)
    assert np.array_equal(5 * ours.cycles, ours.authors_cycles)


def test_a_plain_transform_of_the_table_gives_the_documented_widths_and_order_10():
    spectra = np.array([plain_transform(sweep) for sweep in read_sweeps(SWEEPS_TABLE).values()])
    assert 180 * spectra[:, 0] == pytest.approx([84, 72, 58, 42, 34, 27], abs=0.5)
    assert spectra[:, 5] == pytest.approx([0, -0.001, 0.003, 0.011, 0.022, 0.032], abs=0.0005)


@settings(max_examples=20)
@given(st.floats(1, 10))
def test_both_extreme_spectra_meet_the_sweep_and_bracket_the_true_order_10(decay):
    truth = exponential_spectrum(decay)
    sweep = sweep_of(truth)
    least, most = (series(plain_transform(sweep)) for series in (least_aliased, most_aliased))
    for series in (least, most):
        assert list(sweep_of(series).value) == pytest.approx(list(sweep.value), abs=1e-12)
    low, true, high = (series[len(series) // 2 + 5] for series in (most, truth, least))
    assert low - 1e-15 <= true <= high + 1e-15


def remarks(spectra):
    """The remark on each claim, for sweeps of these true spectra, whose fit has no order above 16."""
    config = Config()
    draws, ridge = draw_all("regression", replace(config.datasets, draws=1)), config.ridge
    sweeps = {cycles: sweep_of(spectrum) for cycles, spectrum in spectra.items()}
    entries = []
    for cycles, sweep in sweeps.items():
        kernel, fitted = made_up_entry("published", cycles).kernel, least_aliased(plain_transform(sweep))
        entries.append(entry_of("published", cycles, replace(kernel, coefficients=fitted, unrepaired=fitted)))
    scores = pd.DataFrame(fit_all_ridges(assemble_grams(entries, draws), draws, ridge).table)
    claims = judge_claims([Evidence(Source.PUBLISHED, "regression", entries, scores)], PAPER)
    table = aliasing_table(entries, sweeps, draws, ridge)
    others = [
        replace(claim, id=claim.id.replace("published", "experiment"), side="experiment") for claim in claims
    ]
    assert [with_aliasing_remark(claim, table) for claim in others] == others
    return {claim.id: with_aliasing_remark(claim, table).remark for claim in claims}


def test_the_remark_says_which_kernels_are_unresolved_and_whether_a_verdict_depends_on_it():
    narrow = {1: exponential_spectrum(1), 2: exponential_spectrum(2)}
    robust = remarks(narrow | {6: exponential_spectrum(6)})
    assert set(robust) == {
        f"published_{key}" for key in ("sharpening", "regression", "regression_held_out", "order_10")
    }
    assert all("at N = 6. The verdict is the same" in remark for remark in robust.values())
    # Here order 10 is no stronger than order 16, so all of it could be an alias.
    fragile = remarks(narrow | {6: (exponential_spectrum(1) + np.pad(np.full(48 + 1, 1 / 49), 76)) / 2})
    assert '"not reproduced" with most aliasing' in fragile["published_order_10"]


def test_only_a_published_kernel_is_used_while_the_fit_asks_for_more_rows():
    schedule = schedule_of(grid(1, 5))
    stopped = ingested(record(NEGATIVE, schedule[:5]), schedule)
    folders = [(stopped, diagnose(stopped, SETTINGS))]
    published, measured = (
        fit_outcome(KernelId(source, 1, 1), folders, SETTINGS)[1]
        for source in (Source.PUBLISHED, Source.MEASURED)
    )
    assert measured.incomplete and not published.incomplete
    assert published.settings["findings"][-1] == f"Used although incomplete: {measured.incomplete}"
