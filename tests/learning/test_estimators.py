import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import log_loss, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from spinkernel import InputError, SpinKernel, random_couplings
from spinkernel.kernels.identity import Source
from spinkernel.kernels.series import FourierKernel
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


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [SpinRegressor(**SMALL), SpinClassifier(**SMALL, Cs=(1,), folds=2)])
def test_it_passes_the_checks_of_scikit_learn(estimator):
    check_estimator(estimator)


def test_categories_truth_values_dates_and_gaps_are_all_learnt_from():
    model = SpinRegressor().fit(*mixed_table())
    new, truth = mixed_table(seed=1)
    assert model.score(new, truth) > 0.97
    assert model.training_.inputs.shape[1] == sum(map(column_count, model.training_.features.values())) == 9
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
def test_probabilities_are_as_sure_as_they_are_right(classes):
    x, y = make_blobs(3000, centers=[[0, 0], [2, 0], [0, 2], [2, 2]][:classes], random_state=0)
    model = SpinClassifier(**QUICK).fit(x[:600], y[:600])
    probabilities = model.predict_proba(x[600:])
    # Three standard errors of an accuracy on 600 rows.
    assert probabilities.max(axis=1).mean() == pytest.approx(model.score(x[600:], y[600:]), abs=0.055)
    assert log_loss(y[600:], probabilities) < 0.7 * np.log(classes)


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
    assert SpinRegressor(**SMALL).fit(x, y, groups.astype(str)).tuning_.losses.min() > 0.7 * y.var()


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
        save_model(tmp_path / "model.npz", model.fit(inputs, targets, groups))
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
