import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import config_context
from sklearn.datasets import make_blobs, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, recall_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from spinkernel import InputError, SpinKernel, random_couplings
from spinkernel.kernels.identity import Source
from spinkernel.kernels.series import FourierKernel
from spinkernel.learning import splits, training
from spinkernel.learning.encoding import column_count
from spinkernel.learning.estimators import SpinClassifier, SpinRegressor
from spinkernel.learning.model_file import load_model, save_model
from spinkernel.simulation.pure import PureFeatures

SMALL = {"spins": 7}
QUICK = SMALL | {"Cs": (1, 100), "folds": 3}


def mixed_table(rows=240, seed=0):
    rng = np.random.default_rng(seed)
    day, size, colour = rng.integers(900, size=rows), rng.normal(size=rows), rng.integers(4, size=rows)
    treated = rng.random(rows) < 0.5
    frame = pd.DataFrame(
        {
            "colour": np.array(["red", "green", "blue", None])[colour],
            "treated": treated,
            "size": np.where(rng.random(rows) < 0.03, np.nan, size),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D"),
        }
    )
    return frame, np.array([3, -2, 0, 1])[colour] + 2 * treated + size + 2 * np.sin(2 * np.pi * day / 365)


def measured(cycles):
    """Gaussian intensities over the even orders, as spin counting finds them."""
    weights = np.exp(-(np.arange(-20, 21, 2) ** 2) / (3 * cycles**2))
    return FourierKernel(weights / weights.sum(), Source.MEASURED, {"cycles": cycles})


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [SpinRegressor(**SMALL), SpinClassifier(**SMALL, Cs=(1,), folds=2)])
def test_it_passes_the_checks_of_scikit_learn(estimator):
    check_estimator(estimator)


def test_categories_truth_values_dates_and_gaps_are_all_learnt_from():
    model = SpinRegressor(spins=8).fit(*mixed_table())
    new, truth = mixed_table(seed=1)
    assert model.score(new, truth) > 0.97
    assert (
        model.training_.inputs.shape[1]
        == sum(map(column_count, model.training_.samples.features.values()))
        == 9
    )
    as_text = new.assign(
        day=new.day.dt.strftime("%d.%m.%Y"), treated=new.treated.map({True: "TRUE", False: "false"})
    )
    np.testing.assert_allclose(model.predict(as_text), model.predict(new))
    assert np.isfinite(model.predict(new.assign(colour="mauve"))).all()


def test_one_feature_is_resolved_finer_than_its_series_could():
    x = np.random.default_rng(0).uniform(0, 1, (300, 1))
    model = SpinRegressor(**SMALL).fit(x[:200], np.sin(50 * x[:200, 0]))
    assert model.best_params_["repeats"] > 1
    assert model.score(x[200:], np.sin(50 * x[200:, 0])) > 0.99


def test_predictive_errors_cover_new_targets_and_grow_away_from_the_data():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1200, 3))
    y = np.sin(2 * x[:, 0]) + x[:, 1] * x[:, 2] + rng.normal(0, 0.3, 1200)
    model = SpinRegressor(**SMALL).fit(x[:200], y[:200])
    predicted, deviations = model.predict(x[200:], return_std=True)
    assert np.mean(np.abs(predicted - y[200:]) < 1.96 * deviations) == pytest.approx(0.95, abs=0.03)
    assert model.predict([[5, 5, 5]], return_std=True)[1] > 2 * np.median(deviations)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.slow
def test_probabilities_are_as_sure_as_they_are_right(classes):
    x, y = make_blobs(3000, centers=[[0, 0], [2, 0], [0, 2], [2, 2]][:classes], random_state=0)
    model = SpinClassifier(**QUICK).fit(x[:600], y[:600])
    probabilities = model.predict_proba(x[600:])
    # Three standard errors of an accuracy on 600 rows.
    assert probabilities.max(axis=1).mean() == pytest.approx(model.score(x[600:], y[600:]), abs=0.055)
    assert log_loss(y[600:], probabilities) < 0.7 * np.log(classes)


@pytest.mark.slow
def test_class_weights_find_a_rare_class():
    x, y = make_blobs([1100, 100], centers=[[0, 0], [1.5, 0]], random_state=0)
    plain, weighted = (
        SpinClassifier(**QUICK, class_weight=each).fit(x[:240], y[:240]) for each in (None, "balanced")
    )
    assert recall_score(y[240:], weighted.predict(x[240:])) > 0.3 + recall_score(
        y[240:], plain.predict(x[240:])
    )


def test_a_class_of_one_row_does_not_stop_the_tuning():
    x, y = make_blobs([20, 20, 1], centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    probabilities = SpinClassifier(**QUICK).fit(x, y).predict_proba([[0, 0], [9, 0]])
    assert probabilities.diagonal().min() > 0.8


def test_constant_features_predict_the_mean():
    model = SpinRegressor(**SMALL).fit(np.ones((9, 3)), np.arange(9))
    np.testing.assert_allclose(model.predict([[1, 1, 1], [5, 0, 2]]), 4)


def test_groups_show_the_error_on_a_new_group():
    rng = np.random.default_rng(0)
    groups = np.arange(20).repeat(5)
    x, y = rng.normal(size=(20, 3))[groups] + rng.normal(0, 0.01, (100, 3)), rng.normal(size=20)[groups]
    assert SpinRegressor(**SMALL).fit(x, y).tuning_.losses.min() < 0.05 * y.var()
    assert SpinRegressor(**SMALL).fit(x, y, groups=groups.astype(str)).tuning_.losses.min() > 0.7 * y.var()


def test_the_best_of_several_measured_kernels_is_chosen():
    x = np.random.default_rng(0).uniform(0, 1, (60, 1))
    model = SpinRegressor([measured(1), measured(6)]).fit(x, np.sin(20 * x[:, 0]))
    assert (model.best_params_["N"], model.kernel_.source) == (6, "measured")
    assert model.score([[0.3], [0.7]], np.sin([6, 14])) > 0.99


def test_phases_are_taken_as_they_are():
    x = np.random.default_rng(0).uniform(0, np.pi, (80, 3))
    y = np.abs(np.exp(2j * x).sum(axis=1)) ** 2
    model = SpinRegressor(**SMALL, phases=True).fit(x[:40], y[:40])
    assert set(model.best_params_) == {"tau", "alpha"}
    assert model.score(x[40:] + np.array([np.pi, 0, -np.pi]), y[40:]) > 0.99


def test_prediction_simulates_only_the_new_rows(monkeypatch):
    x = np.random.default_rng(0).normal(size=(50, 4))
    model, simulated, features = SpinRegressor(**SMALL).fit(x, x[:, 0]), [], PureFeatures.features
    monkeypatch.setattr(
        PureFeatures,
        "features",
        lambda self, part, angles: simulated.append(len(angles)) or features(self, part, angles),
    )
    for batch in (x[:3] + 1, x[3:5] + 1):
        model.predict(batch)
    assert simulated == [3, 2]


@pytest.mark.slow
def test_a_saved_model_predicts_the_same(tmp_path):
    frame, y = mixed_table(60)
    x, labels = make_moons(60, noise=0.2, random_state=0)
    cases = [
        (SpinRegressor(**SMALL, ranges={"size": (-9, 9)}), frame, y, np.arange(60) // 6),
        (SpinRegressor(measured(3), ranges={0: (-2, 3)}), x[:, :1], y, None),
        (SpinClassifier(**QUICK, class_weight={0: 1, 1: 5}), x, labels, None),
        (
            SpinClassifier(SpinKernel(random_couplings(4), 3, state="thermal"), Cs=np.ones(1)),
            x,
            pd.Series(labels).map(str),
            None,
        ),
    ]
    for model, inputs, targets, groups in cases:
        save_model(tmp_path / "model.npz", model.fit(inputs, targets, groups=groups))
        for copy in (load_model(tmp_path / "model.npz"), pickle.loads(pickle.dumps(model))):
            assert copy.best_params_ == model.best_params_
            if isinstance(model, SpinRegressor):
                np.testing.assert_allclose(
                    *(each.predict(inputs[:9], return_std=True) for each in (copy, model)), rtol=1e-6
                )
            else:
                np.testing.assert_array_equal(copy.predict(inputs), model.predict(inputs))
                np.testing.assert_allclose(copy.predict_proba(inputs), model.predict_proba(inputs), atol=1e-4)


@pytest.mark.parametrize(
    ("options", "column", "cause"),
    [
        ({}, ["1.5", "2", "deep"], "'deep' in column a is not a finite number"),
        ({}, [1, np.inf, 2], "infinity"),
        ({}, ["01/02/2024", "03/04/2024", "05/06/2024"], "day or the month first"),
        ({"phases": True}, [1, np.nan, 2], "phases must be numbers"),
        ({"kernel": "rbf"}, [1, 2, 3], "kernel must be a SpinKernel"),
        ({"kernel": measured(1), "tau": 1}, [1, 2, 3], "its own spins and tau"),
        ({"kernel": measured(1)}, ["x", "y", "z"], "takes 1 feature"),
        ({"ranges": {"b": (0, 1)}}, [1, 2, 3], "ranges names 'b'"),
        ({"span_deg": 180}, [1, 2, 3], "period"),
        ({"spins": 1}, [1, 2, 3], "spins must be"),
        ({"spins": 60}, [1, 2, 3], "memory"),
        ({"alphas": [0]}, [1, 2, 3], "positive numbers"),
    ],
)
def test_bad_input_is_named(options, column, cause):
    with pytest.raises(InputError, match=cause):
        SpinRegressor(**options).fit(pd.DataFrame({"a": column}), [1.0, 2.0, 4.0])


def test_saving_anything_but_an_estimator_names_what_is_taken(tmp_path):
    path = tmp_path / "model.npz"
    for arguments in ((SpinRegressor(), path), (path, make_pipeline(SpinRegressor()))):
        with pytest.raises(InputError, match=r"save_model\(path, model\) takes"):
            save_model(*arguments)


def rare_class(rows, seed):
    """One row in twenty is positive, with a logistic probability."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 5))
    return x, rng.random(rows) < 1 / (1 + np.exp(5 - 2 * x[:, 0] - x[:, 1]))


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_a_rare_class_is_ranked_well_and_gets_its_real_probability(class_weight):
    (x, y), (new, truth) = rare_class(400, 10), rare_class(3000, 11)
    model = SpinClassifier(**SMALL, Cs=(0.1, 10), folds=3, class_weight=class_weight).fit(x, y)
    probability = model.predict_proba(new)[:, 1]
    rival = LogisticRegression().fit(x, y).decision_function(new)
    assert roc_auc_score(truth, probability) > roc_auc_score(truth, rival) - 0.03
    likeliest = probability > np.quantile(probability, 0.9)
    assert probability[likeliest].mean() == pytest.approx(truth[likeliest].mean(), abs=0.1)
    np.testing.assert_array_equal(model.decision_function(new) > 0, model.predict(new))


def test_standard_deviations_cover_the_highest_predictions_of_a_skewed_target():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, (2300, 3))
    y = np.exp(x[:, 0] + rng.normal(0, 0.4, 2300))
    predicted, deviations = SpinRegressor(**SMALL).fit(x[:300], y[:300]).predict(x[300:], return_std=True)
    covered = np.abs(predicted - y[300:]) < 1.96 * deviations
    assert covered[predicted > np.quantile(predicted, 0.9)].mean() > 0.88


@pytest.mark.parametrize("estimator", [SpinRegressor(**SMALL), SpinClassifier(**QUICK)])
def test_the_third_argument_weights_the_rows(estimator):
    x = np.random.default_rng(0).normal(size=(80, 3))
    y = np.arange(80) % 2
    assert estimator.fit(x, y, np.where(y, 20, 1)).predict(x + 0.1).mean() > 0.9
    for weights in (y.astype(str), y - 1):
        with pytest.raises(InputError, match="groups go in groups="):
            estimator.fit(x, y, weights)


def test_copies_of_the_rows_do_not_flatter_the_tuning():
    x, y = np.random.default_rng(0).normal(size=(2, 60, 3))
    once, twice = (SpinRegressor(**SMALL).fit(x.repeat(k, axis=0), y[:, 0].repeat(k)) for k in (1, 2))
    np.testing.assert_allclose(twice.tuning_.losses, once.tuning_.losses)


def test_times_show_the_error_of_a_forecast():
    days = pd.date_range("2024-01-01", periods=120)
    frame, walk = pd.DataFrame({"day": days}), np.random.default_rng(0).normal(size=120).cumsum()
    between, ahead = (SpinRegressor(**SMALL).fit(frame, walk, times=each) for each in (None, days))
    assert ahead.tuning_.losses.min() > 4 * between.tuning_.losses.min()


@pytest.mark.parametrize("estimator", [SpinRegressor(**SMALL), SpinClassifier(**QUICK)])
def test_a_large_table_is_tuned_on_a_sample_and_refined_on_all_rows(estimator, monkeypatch):
    for module in (splits, training):
        monkeypatch.setattr(module, "MAX_TUNING_ROWS", 40)
    x = np.random.default_rng(0).uniform(0, 1, (700, 2))
    y = np.sin(9 * x[:, 0]) * np.sin(9 * x[:, 1])
    y = y if isinstance(estimator, SpinRegressor) else y > 0
    model = estimator.fit(x[:400], y[:400])
    assert len(model.training_.tuning_rows) == 40
    assert model.tuning_.losses[model.tuning_.best] > model.tuning_.losses.min()
    assert model.score(x[400:], y[400:]) > 0.9


def test_a_global_setting_of_pandas_output_changes_nothing():
    frame, y = mixed_table(40)
    expected = SpinRegressor(spins=4).fit(frame, y).predict(frame)
    with config_context(transform_output="pandas"):
        np.testing.assert_array_equal(SpinRegressor(spins=4).fit(frame, y).predict(frame), expected)


DURATIONS = pd.Series(pd.to_timedelta(np.random.default_rng(0).permutation(80) * 1000, "s"))
CONTINUOUS = {
    "timedelta64": DURATIONS,
    "timedelta objects": DURATIONS.astype(object),
    "times of day": (pd.Timestamp(0) + DURATIONS).dt.time,
    "periods": (pd.Timestamp(0) + DURATIONS).dt.to_period("min"),
}


@pytest.mark.parametrize("column", CONTINUOUS.values(), ids=CONTINUOUS)
def test_durations_and_periods_are_quantities(column):
    frame, y = pd.DataFrame({"wait": column}), DURATIONS.dt.total_seconds()
    assert SpinRegressor(spins=4).fit(frame[:60], y[:60]).score(frame[60:], y[60:]) > 0.99


def test_a_polars_frame_is_read_as_a_pandas_one():
    frame, y = mixed_table(40)
    frame = frame.assign(code=pd.Categorical(["007", "7", "12", "3"] * 10), wait=DURATIONS[:40])
    cells = {name: [None if pd.isna(each) else each for each in column] for name, column in frame.items()}
    other = pl.DataFrame(cells).cast({"code": pl.Categorical, "day": pl.Date})
    expected, found = (SpinRegressor(spins=4).fit(each, y) for each in (frame, other))
    np.testing.assert_array_equal(found.training_.inputs, expected.training_.inputs)
    np.testing.assert_array_equal(found.predict(other), expected.predict(frame))


def test_labels_stay_as_typed_and_are_found_again_as_numbers():
    frame = pd.DataFrame({"code": pd.Categorical(["007", "1.1", "1.10", "Na", "NA", None] * 20)})
    model = SpinRegressor(spins=6).fit(frame, np.arange(120) % 6 + np.linspace(0, 1e-3, 120))
    np.testing.assert_allclose(model.predict(frame[:6]), range(6), atol=0.01)
    np.testing.assert_allclose(model.predict(pd.DataFrame({"code": [7, np.nan]})), [0, 5], atol=0.01)


@pytest.mark.parametrize("random_state", [np.int64(5), np.random.RandomState(5), None])
def test_a_saved_classifier_keeps_its_probabilities_and_its_folds(tmp_path, random_state):
    x, y = make_moons(60, noise=0.3, random_state=0)
    model = SpinClassifier(spins=4, Cs=(1,), folds=2, random_state=random_state).fit(x, y, 1 + y)
    save_model(tmp_path / "model.npz", model)
    loaded = load_model(tmp_path / "model.npz")
    np.testing.assert_allclose(loaded.predict_proba(x), model.predict_proba(x), atol=1e-6)
    assert loaded.training_.settings.seed == model.training_.settings.seed


def test_a_model_does_not_use_orders_that_the_measurement_leaves_open(tmp_path):
    """Orders above 2 have a hundredth of their standard error, and the target is of order 6."""
    intensities = np.array([1e-5] * 4 + [0.1, 0.8, 0.1] + [1e-5] * 4)
    record = {"cycles": 1, "intensity_error": 1e-3, "intensity_errors": [1e-3] * 6}
    x = np.random.default_rng(0).uniform(0, np.pi, (200, 1))
    y = np.sin(6 * x[:, 0])
    exact = SpinRegressor(FourierKernel(intensities), phases=True).fit(x[:100], y[:100])
    fitted = SpinRegressor(FourierKernel(intensities, Source.MEASURED, record), phases=True).fit(
        x[:100], y[:100]
    )
    save_model(tmp_path / "model.npz", fitted)
    assert exact.score(x[100:], y[100:]) > 0.99
    assert max(each.score(x[100:], y[100:]) for each in (fitted, load_model(tmp_path / "model.npz"))) < 0.05
