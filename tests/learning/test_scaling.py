import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import check_estimator

from spinkernel import SpinKernel, random_couplings
from spinkernel.errors import InputError
from spinkernel.learning.scaling import AngleScaler, OutsideRangeWarning


def test_ranges_come_from_the_training_rows_or_are_given():
    scaler = AngleScaler(ranges=[None, (0, 100), None], turns=False).fit([[10, 20, 7], [30, 40, 7]])
    angles = np.degrees(scaler.transform([[10, 0, 7], [20, 75, 7], [30, 100, 9]]))
    np.testing.assert_allclose(angles, [[-45, -45, 0], [0, 22.5, 0], [45, 45, 0]])


def test_each_feature_is_the_turn_between_two_stages():
    angles = np.degrees(AngleScaler(40).fit([[0, 0, 0], [1, 2, 4]]).transform([[1, 1, 1]]))
    np.testing.assert_allclose(-np.diff(angles, append=0), [[20, 0, -10]], atol=1e-12)


@pytest.mark.parametrize("span_deg", [None, 90])
def test_the_levels_of_a_one_hot_column_are_told_apart(span_deg):
    gram = SpinKernel(random_couplings(8), 2.56)(AngleScaler(span_deg).fit_transform(np.eye(6)))
    assert gram[np.triu_indices(6, 1)].max() < 0.5


@pytest.mark.filterwarnings("error")
def test_a_value_a_little_outside_continues_the_scale():
    angles = AngleScaler().fit([[0], [10]]).transform([[11], [-2]])
    np.testing.assert_allclose(np.degrees(angles), [[54], [-63]])


def test_a_value_far_outside_is_held_and_named():
    # Unlimited, 20 would land on 135°, which is the angle of 0.
    with pytest.warns(OutsideRangeWarning, match=r"X\[1, 0\].* 0 to 10"):
        angles = AngleScaler().fit([[0], [10]]).transform([[5], [20]])
    np.testing.assert_allclose(np.degrees(angles), [[0], [67.5]])


@pytest.mark.filterwarnings("ignore::spinkernel.learning.scaling.OutsideRangeWarning")
@given(span=st.floats(1, 179), value=st.floats(1, 1e9))
def test_a_large_value_stays_nearer_to_the_top_of_its_range_than_to_the_bottom(span, value):
    bottom, top, angle = AngleScaler(span).fit([[0], [1]]).transform([[0], [1], [value]])[:, 0]
    assert np.cos(2 * (angle - top)) > np.cos(2 * (angle - bottom))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"span_deg": 180}, "period"),
        ({"ranges": [(2, 1)]}, "low, high"),
        ({"ranges": [None] * 2}, "2 ranges"),
    ],
)
def test_impossible_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        AngleScaler(**options).fit([[0], [1]])


@pytest.mark.filterwarnings("ignore")
def test_it_passes_the_checks_of_scikit_learn():
    check_estimator(AngleScaler())
