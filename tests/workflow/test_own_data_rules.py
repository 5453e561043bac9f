import numpy as np
import pandas as pd
import pytest
from scratch_study import Study, jobs_in
from sklearn.datasets import load_iris

from spinkernel.report.sections import load_section


def test_iris_goes_from_a_file_to_scores_and_predictions(tmp_path):
    iris = load_iris(as_frame=True)
    frame = iris.data.assign(species=np.array(["=setosa", "versicolor", "virginica"])[iris.target])
    frame.to_csv(tmp_path / "iris.csv")
    new = frame.iloc[[0, 140, 141], 3::-1].assign(name=["a", "b", "c"])
    new.iloc[2, 1] = 70
    new.to_csv(tmp_path / "new.csv", index=False, sep=";", decimal=",")
    named = {"file": "iris.csv", "target": "species", "task": "classification", "predict": "new.csv"}
    study = Study(tmp_path, {"own_data": named})
    printed, results = study.run("own_data"), study.results / "own_data"

    scores = pd.read_csv(results / "scores.csv", index_col="model")
    tested = pd.read_csv(results / "test_rows.csv")
    assert list(scores.index) == ["spin", "rbf", "linear"]
    for model, accuracy in scores.test_accuracy.items():
        assert accuracy == pytest.approx((tested[f"predicted_{model}"] == tested.species).mean())
        assert accuracy > 0.8
    np.testing.assert_array_equal(tested[iris.feature_names], iris.data.iloc[tested.line - 2])

    predictions = pd.read_csv(results / "predictions.csv", index_col="name", keep_default_na=False)
    assert list(predictions.predicted_spin[["a", "b"]]) == ["'=setosa", "virginica"]
    assert list(predictions.outside_range) == ["", "", "petal length (cm)"]
    # Both ends of a grid of two are edges.
    for note in ("line 4: petal length (cm) is 70", "in own_data.taus"):
        assert note in printed
        assert note in " ".join(load_section(results / "section.json").paragraphs)

    study.configure({"own_data": {"taus": [0.3, 1.0, 2.0]}, "tuning": {"folds": 4}})
    assert jobs_in(study.run("own_data", "--dry-run"))["simulate_own_gram"] == 1


def test_one_feature_is_learnt_with_the_experiments_kernels_too(tmp_path):
    x = np.linspace(0, 3, 60)
    pd.DataFrame({"x": x, "y": 100 + np.sin(2 * x)}).to_csv(tmp_path / "curve.csv", index=False)
    study = Study(tmp_path, {"own_data": {"file": "curve.csv", "target": "y", "task": "regression"}})
    study.run("own_data")
    scores = pd.read_csv(study.results / "own_data/scores.csv", index_col="model")
    assert min(scores.r_squared[["spin", "virtual", "rbf"]]) > 0.9 > scores.r_squared["linear"]
    assert "not a measurement" in " ".join(load_section(study.results / "own_data/section.json").paragraphs)

    study.configure({"own_data": {"seed": 1}})
    assert "simulate_own_kernel" not in jobs_in(study.run("own_data", "--dry-run"))


def test_a_run_without_the_second_config_leaves_its_results_alone(tmp_path):
    load_iris(as_frame=True).frame.iloc[::3, 1:].to_csv(tmp_path / "iris.csv", index=False)
    (tmp_path / "iris.yaml").write_text("own_data: {file: iris.csv, target: target, task: classification}")
    study = Study(tmp_path)
    study.run("own_data", "--configfile", "iris.yaml")
    made = {path: path.read_bytes() for path in (study.results / "own_data").rglob("*.*")}
    assert study.results / "own_data/scores.csv" in made
    study.run("own_data", "results/kernels/simulated/D1_tau0.02.npz")
    assert {path: path.read_bytes() for path in made} == made


def test_a_bad_file_is_named_before_any_job_starts(tmp_path):
    (tmp_path / "bad.csv").write_text("x,y\n" + "1,2\n" * 30 + "1,high\n")
    study = Study(tmp_path, {"own_data": {"file": "bad.csv", "target": "y", "task": "regression"}})
    printed = study.run("own_data", succeeds=False)
    assert "bad.csv, line 32: 'high' in column y" in printed
    assert not jobs_in(printed)
