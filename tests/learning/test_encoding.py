from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import rbf_kernel

from spinkernel import SpinKernel, random_couplings
from spinkernel.learning.encoding import LONG_TAU, Encoding, FeatureScale, encodings, outlier_fences
from spinkernel.learning.grams import diagnose
from spinkernel.learning.preprocessing import Preprocessor

KERNEL = SpinKernel(random_couplings(8), LONG_TAU)


@pytest.mark.parametrize(("columns", "encoding"), [(6, Encoding(30)), (1, Encoding(30, 9))])
def test_turns_give_nearly_a_gaussian_of_the_total_span(columns, encoding):
    scaled = np.random.default_rng(0).uniform(-0.5, 0.5, (40, columns))
    gaussian = rbf_kernel(np.radians(encoding.total_span_deg) * scaled, gamma=8 / 4)
    assert gaussian.min() < 0.3
    assert np.abs(KERNEL(encoding.angles(scaled)) - gaussian).mean() < 0.05


def test_all_rows_of_bits_are_told_apart():
    bits = np.array(list(product([0.0, 1.0], repeat=7)))
    assert np.linalg.matrix_rank(KERNEL(np.radians(90) * bits), 1e-8) == 8
    assert np.linalg.matrix_rank(KERNEL(Encoding(90).angles(FeatureScale.of(bits)(bits))), 1e-8) == 128


@given(columns=st.integers(1, 300), widest=st.floats(1, 179), repeat=st.booleans())
def test_the_spans_rise_evenly_within_their_limits(columns, widest, repeat):
    grid = encodings(columns, widest_deg=widest, repeat=repeat)
    np.testing.assert_allclose(np.diff(np.log10([each.total_span_deg for each in grid])), 0.25, atol=0.005)
    assert all(each.span_deg <= widest for each in grid)
    assert grid[-1].repeats * columns <= (max(60, columns) if repeat else columns)


def test_no_turn_wraps_round():
    turns = np.degrees(Encoding(90).angles(np.array([[-1e9], [0.5], [2], [1e9]])))
    np.testing.assert_allclose(turns.ravel(), [-67.5, 45, 67.5, 67.5])


def test_an_outlier_or_a_rare_value_does_not_set_a_columns_scale():
    plain = np.random.default_rng(0).normal(size=300)
    values = np.c_[plain, np.r_[1e6, plain[1:]], plain > 0, plain > 2.2, np.full(300, 0.1)]
    scaled = FeatureScale.of(values)(values)
    np.testing.assert_allclose(scaled[1:, :2].std(axis=0), 12**-0.5, rtol=0.05)
    np.testing.assert_allclose(np.ptp(scaled[:, 2:], axis=0), [3**-0.5, 3**-0.5, 0])


def test_the_diagnostics_show_why_plain_angles_lose_a_one_hot_column():
    levels = np.arange(24) % 4
    inputs = np.eye(6)[levels + 1]
    lost = diagnose(KERNEL(np.radians(90) * inputs), inputs, levels, "classification")
    assert (lost.confused_rows, lost.confused_pair, lost.alignment) == (24, (0, 1), 0)
    kept = diagnose(KERNEL(Encoding(60).angles(inputs - 0.5)), inputs, levels, "classification")
    assert (kept.confused_rows, kept.confused_pair) == (0, None)
    assert kept.effective_rank == pytest.approx(3, abs=0.1)
    assert kept.alignment > 0.95


def test_the_diagnostics_equal_their_definitions():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(30, 3))
    gram, centring = rbf_kernel(inputs), np.eye(30) - 1 / 30
    centred = centring @ gram @ centring
    values = np.linalg.eigvalsh(centred)

    def alignment(targets):
        wanted = centring @ np.outer(targets, targets) @ centring
        return np.sum(centred * wanted) / np.linalg.norm(centred) / np.linalg.norm(wanted)

    found = diagnose(gram, inputs, inputs[:, 0], "regression")
    between = gram[~np.eye(30, dtype=bool)]
    assert (found.mean_kernel, found.kernel_deviation) == pytest.approx((between.mean(), between.std()))
    assert found.effective_rank == pytest.approx(values.sum() ** 2 / np.sum(values**2))
    assert found.alignment == pytest.approx(alignment(inputs[:, 0]))
    shuffled = np.mean([alignment(rng.permutation(inputs[:, 0])) for _ in range(2000)])
    assert found.chance_alignment == pytest.approx(shuffled, rel=0.05)


ORDINARY = {
    "normal": np.random.default_rng(0).normal(size=40),
    "rare flag": np.arange(200) // 197.0,
    "mostly zero": np.r_[np.zeros(190), np.geomspace(0.1, 30, 10)],
    "doses": np.repeat([1.0, 10, 100, 1000], 10),
}


@pytest.mark.parametrize("column", ORDINARY.values(), ids=ORDINARY)
@pytest.mark.parametrize("wild", [99999, -99999])
def test_only_a_wild_cell_is_an_outlier_and_it_does_not_flatten_the_others(column, wild):
    spoilt = np.r_[wild, column]
    for values in (column, spoilt):
        low, high = outlier_fences(values)
        np.testing.assert_array_equal((values < low) | (values > high), values == wild)
    clean, inputs = (Preprocessor({"x": each})({"x": each}) for each in (column, spoilt))
    assert np.ptp(inputs[1:]) > 0.5 * np.ptp(clean)
    assert abs(inputs[0, 0]) == max(1.5, np.abs(inputs[1:]).max() * (wild > 0))


def test_a_wild_phase_moves_by_whole_periods():
    phases = {"x": np.r_[99999, np.linspace(0, 2, 30)]}
    inputs = Preprocessor(phases, phases=True)(phases)[:, 0]
    np.testing.assert_allclose(inputs, [99999 % np.pi, *phases["x"][1:]])
