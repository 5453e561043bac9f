import numpy as np
import pandas as pd
import pytest
from scratch_project import ScratchProject, jobs_in
from sklearn.datasets import load_iris

from spinkernel import SpinKernel, random_couplings
from spinkernel.learning.estimators import SpinClassifier
from spinkernel.learning.grams import load_gram
from spinkernel.learning.model_file import load_model
from spinkernel.own_data.prepared_rows import load_rows
from spinkernel.report.sections import load_section

pytestmark = pytest.mark.slow


def test_iris_goes_from_a_second_config_to_scores_predictions_and_a_model(tmp_path):
    iris = load_iris(as_frame=True)
    frame = iris.data.assign(bed=["north", "south", None] * 50)
    frame = frame.assign(species=np.array(["=setosa", "versicolor", "virginica"])[iris.target])
    frame.to_csv(tmp_path / "iris.csv")
    new = frame.iloc[[0, 140, 141], 4::-1].assign(name=["a", "b", "c"])
    new.iloc[2, 2] = 70
    new.to_csv(tmp_path / "new.csv", index=False, sep=";", decimal=",")
    (tmp_path / "iris.yaml").write_text(
        "own_data: {file: iris.csv, target: species, task: classification, predict: new.csv}"
    )
    project = ScratchProject(tmp_path)
    printed, results = project.run("own_data", "--configfile", "iris.yaml"), project.results / "own_data"

    scores = pd.read_csv(results / "scores.csv", index_col="model")
    tested = pd.read_csv(results / "test_rows.csv")
    assert list(scores.index) == ["spin", "rbf", "linear", "constant"]
    for model, accuracy in scores.test_accuracy.items():
        assert accuracy == pytest.approx((tested[f"predicted_{model}"] == tested.species).mean())
        assert accuracy > 0.8 or model == "constant"
    np.testing.assert_array_equal(tested[iris.feature_names], iris.data.iloc[tested.line - 2])

    predictions = pd.read_csv(results / "predictions.csv", index_col="name", keep_default_na=False)
    assert list(predictions.predicted_spin[["a", "b"]]) == ["'=setosa", "virginica"]
    assert list(predictions.outside_range) == ["", "", "petal length (cm)"]
    # Both ends of a grid of two are edges.
    for note in ("petal length (cm), first on line 4", "in tuning.svm_penalties"):
        assert note in printed
        assert note in " ".join(load_section(results / "section.json").attention)

    # The jobs, the stored model and a plain fit to the same rows are one and the same.
    training, test = frame.drop(tested.line - 2), frame.iloc[tested.line - 2, :-1]
    fitted = SpinClassifier(spins=6, Cs=(1, 100), folds=3).fit(training.iloc[:, :-1], training.species)
    for model in (fitted, load_model(results / "model.npz")):
        np.testing.assert_allclose(model.predict_proba(test).max(axis=1), tested.probability_spin, atol=1e-4)

    made = {path: path.read_bytes() for path in results.rglob("*.*") if path.is_file()}
    project.run("own_data", "results/kernels/simulated/D1_tau0.02.npz")
    assert {path: path.read_bytes() for path in made} == made


def test_one_feature_is_learnt_with_stored_series_and_the_experiments_kernels(tmp_path):
    x = np.linspace(0, 3, 60)
    pd.DataFrame({"x": x, "y": 100 + np.sin(2 * x)}).to_csv(tmp_path / "curve.csv", index=False)
    named = {"file": "curve.csv", "target": "y", "task": "regression", "state": "thermal"}
    project = ScratchProject(tmp_path, {"own_data": named})
    project.run("own_data")
    scores = pd.read_csv(project.results / "own_data/scores.csv", index_col="model")
    assert min(scores.r_squared[["spin", "virtual", "rbf"]]) > 0.9 > scores.r_squared["linear"]
    assert "not a measurement" in " ".join(load_section(project.results / "own_data/section.json").paragraphs)

    project.configure({"own_data": {"seed": 1}})
    # The jobs after the checkpoint are planned only once it has run.
    project.run("results/own_data/rows.npz")
    planned = jobs_in(project.run("own_data", "--dry-run"))
    assert "tune_own_model" in planned
    assert not any("simulate" in rule for rule in planned)


def test_a_long_gram_matrix_of_phases_is_simulated_in_chunks(tmp_path):
    phases = np.random.default_rng(0).uniform(0, 180, (40, 3))
    pd.DataFrame(phases, columns=list("abc")).assign(y=phases[:, 0]).to_csv(tmp_path / "t.csv", index=False)
    kernel = SpinKernel(random_couplings(6), 0.3)
    named = {"file": "t.csv", "target": "y", "task": "regression", "phases": "degrees"}
    minutes = kernel.model().cost(3, 30).seconds / 60 / 1.5
    project, gram = (
        ScratchProject(tmp_path, {"own_data": named, "jobs": {"longest_minutes": minutes}}),
        "results/own_data/grams/tau0.3.npz",
    )
    assert jobs_in(project.run(gram))["simulate_own_gram_chunk"] == 2
    training = load_rows(project.results / "own_data/rows.npz").training
    np.testing.assert_allclose(load_gram(tmp_path / gram), kernel(np.radians(phases[training])), atol=1e-12)
    assert not list(project.results.glob("own_data/pieces/*.npz"))

    # Only the other τ is left to simulate.
    assert jobs_in(project.run("own_data", "--dry-run"))["simulate_own_gram"] == 1


def test_a_bad_file_is_named_before_any_job_starts(tmp_path):
    (tmp_path / "bad.csv").write_text("x,y\n" + "1,2\n" * 30 + "low,high\n")
    project = ScratchProject(tmp_path, {"own_data": {"file": "bad.csv", "target": "y", "task": "regression"}})
    printed = project.run("own_data", succeeds=False)
    assert "bad.csv, line 32: 'high' in column y" in printed
    assert "bad.csv, line 32: 'low' in column x" in printed
    assert not jobs_in(printed)
