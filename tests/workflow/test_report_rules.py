"""The real workflow, from kernel files to the report, on a config unlike the paper's."""

import hashlib
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scratch_project import PROJECT, ScratchProject, jobs_in

from spinkernel import SpinKernel, load_kernel

pytestmark = pytest.mark.slow

REPORT = "results/report.html"
# Runs in a copy of the page, once its pictures have loaded and with every section unfolded.
PROBE = """<script>onload = () => {
  document.querySelectorAll("details").forEach(details => details.open = true);
  const page = document.documentElement, pictures = [...document.images];
  parent.postMessage(JSON.stringify({
    overflow: page.scrollWidth - page.clientWidth,
    pictures: pictures.length,
    broken: pictures.filter(picture => !picture.naturalWidth).length,
  }), "*");
}</script>"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    couplings = tmp_path_factory.mktemp("elsewhere") / "couplings.csv"
    upper = np.triu(np.random.default_rng(0).uniform(-1, 1, (6, 6)), 1)
    np.savetxt(couplings, upper + upper.T, delimiter=",")
    simulation = {
        "spins": 6,
        "step": None,
        "anisotropy": [-1, 0.6, 0.4],
        "taus_2d": [0.2, 0.3, 0.4, 0.5],
        "couplings": {"kind": "matrix", "file": str(couplings)},
    }
    study = ScratchProject(tmp_path_factory.mktemp("study"), {"simulation": simulation})
    study.run(REPORT)
    return study


def test_the_report_states_the_claims_and_how_the_run_departs_from_the_paper(study):
    claims, page = pd.read_csv(study.results / "tables/claims.csv"), (study.folder / REPORT).read_text()
    simulated, experimental = claims[claims.side == "simulation"], claims[claims.side == "experiment"]
    assert simulated.departures.str.contains("simulation.spins is 6").all()
    assert set(experimental.verdict) == {"needs measured data"}
    assert experimental.prediction.str.startswith("virtual: ").all()
    assert page.count('class="claim') == len(claims)
    assert "anisotropy is [−1, 0.6, 0.4]" in page and "Fig. S9, continued" in page


def test_the_published_sweeps_have_verdicts_of_their_own_which_name_what_differs(study):
    claims = pd.read_csv(study.results / "tables/claims.csv", index_col="id")
    published, others = claims[claims.side == "published"], claims[claims.side != "published"]
    assert list(published.verdict[["published_sharpening", "published_order_10"]]) == ["reproduced"] * 2
    assert len(published) == 4 and published.departures.str.contains("another laboratory").all()
    assert published.result.str.contains("Sixteen phases do not resolve the kernels at N = 5 and 6").all()
    assert not re.search("Sixteen|laboratory", others.to_csv())
    assert "Published sweeps (adamantane" in (study.results / "summary.json").read_text()
    assert set(pd.read_csv(study.results / "figures/fig3.csv").source) == {"virtual", "simulated"}


def test_snakemakes_report_has_every_figure_and_table_with_the_caption_of_ours(study, tmp_path):
    study.run(REPORT, "--report", str(tmp_path / "snakemake.html"))
    theirs, ours = (tmp_path / "snakemake.html").read_text(), (study.folder / REPORT).read_text()
    made = [*study.results.glob("figures/*.png"), *study.results.glob("tables/*.csv")]
    assert len(made) > 20 and [path.name for path in made if f'"{path.name}"' not in theirs] == []
    for title in ("Learning the sinc function", "Hinge losses with the virtual kernels"):
        assert title in theirs and title in ours


def test_a_third_task_and_a_further_figure_work_as_the_manual_says(study, tmp_path):
    manual = (PROJECT / "docs/methods.md").read_text().partition("## Adding a task")[2]
    task, script, rule, caption = re.findall(r"(?ms)^```\w+\n(.*?)^```", manual)
    project = tmp_path / "project"
    shutil.copytree(
        PROJECT, project, ignore=shutil.ignore_patterns(".*", "results", "raw_data", "tests", "docs")
    )
    datasets, rules = project / "src/spinkernel/paper/datasets.py", project / "workflow/rules/figures.smk"
    datasets.write_text(f"{datasets.read_text()}\n\n{task}")
    rules.write_text(rules.read_text().replace("rule figures:", f"{rule}\n\nrule figures:"))
    (project / "scripts/plot_held_out_errors.py").write_text(script)
    (project / "workflow/report/held_out_errors.rst").write_text(caption)
    shutil.copytree(study.folder, tmp_path / "study")
    environment = os.environ | {"PYTHONPATH": str(project / "src")}
    extended = ScratchProject(tmp_path / "study", study.config, project=project, environment=environment)

    figures = ["fig3", "fig2_parabola", "held_out_errors"]
    extended.run(*(f"results/figures/{name}.png" for name in figures))
    errors, curves, further = (pd.read_csv(extended.results / f"figures/{name}.csv") for name in figures)
    assert set(errors.task) == set(further.task) == {"sin", "sinc", "parabola"}
    truth = curves[curves.series == "true function"]
    assert list(truth.y) == pytest.approx(list((truth.x_deg / 50) ** 2))
    report_job = extended.run(REPORT, "--dry-run").partition("rule write_report:")[2]
    assert all(f"results/figures/{name}.png" in report_job for name in figures)


def test_no_number_in_the_text_is_left_as_python_prints_it(study):
    page = (study.folder / REPORT).read_text().partition("<body>")[2].partition('id="provenance"')[0]
    text = re.sub("<[^>]*>", " ", page)
    assert "× 10⁻" in text
    assert not re.findall(r"[\s(\[]-\d\S*|\s[\d.]+e[+-]\d\S*", text)


def test_provenance_has_checksums_and_no_machine_paths(study):
    page, couplings = (study.folder / REPORT).read_text(), study.config["simulation"]["couplings"]["file"]
    assert f"{hashlib.sha256(Path(couplings).read_bytes()).hexdigest()}  …/couplings.csv" in page
    assert f"numpy {np.__version__}" in page
    assert str(study.folder.parent) not in page and str(PROJECT) not in page
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_a_kernel_with_sines_is_learnt_and_plotted_as_the_spins_give_it(study):
    assert np.abs(load_kernel(study.results / "kernels/simulated/D2_tau0.5.npz").sines).max() > 1e-3
    couplings = np.loadtxt(study.config["simulation"]["couplings"]["file"], delimiter=",")
    spins = SpinKernel(couplings, 0.5, anisotropy=(-1, 0.6, 0.4))
    points = np.load(study.results / "datasets/classification.npz")["moons_training_x"][0]
    gram = np.load(study.results / "grams/simulated_classification.npz")["moons_tau0.5_noise-free_seed0"]
    plotted = pd.read_csv(study.results / "figures/figS9_tau0.5.csv").sample(10, random_state=0)
    assert gram[: len(points)] == pytest.approx(spins(points), abs=1e-8)
    for row in plotted.itertuples():
        x, other = np.radians([[row.P1_deg, row.P2_deg], [row.P3_deg, 0]])
        assert row.k == pytest.approx(spins([x], [other]).item(), abs=1e-7)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_report_fits_a_desktop_and_a_phone_offline(study, tmp_path):
    page = re.sub("<meta http-equiv[^>]*>", "", (study.folder / REPORT).read_text())
    (tmp_path / "report.html").write_text(page + PROBE)
    frames = "".join(f'<iframe src="report.html" width="{width}"></iframe>' for width in (1280, 360))
    listener = "<script>onmessage = event => document.body.append(`FOUND${event.data}`)</script>"
    (tmp_path / "frames.html").write_text(f"<body>{listener}{frames}")
    options = [
        "--headless",
        "--no-sandbox",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--virtual-time-budget=5000",
    ]
    command = [
        "chromium",
        *options,
        f"--user-data-dir={tmp_path}/profile",
        "--dump-dom",
        tmp_path / "frames.html",
    ]
    shown = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    found = [json.loads(each) for each in re.findall(r"FOUND({.*?})", shown)]
    assert found == [{"overflow": 0, "pictures": page.count("<img "), "broken": 0}] * 2


@pytest.mark.parametrize(
    ("change", "reruns"),
    [
        (
            {"svm": {"penalty": 10.0}},
            {"fit_svm", "plot_decision_maps", "plot_penalty_sweep", "tabulate_hinge_losses"},
        ),
        (
            {"datasets": {"regression": {"period_deg": 40}}},
            {
                "generate_datasets",
                "assemble_grams",
                "fit_regression",
                "plot_regression_curves",
                "plot_regression_errors",
                "check_published_aliasing",
                "compare_published_sweeps",
            },
        ),
    ],
)
def test_a_learning_setting_reruns_only_what_uses_it(study, tmp_path, change, reruns):
    (tmp_path / "change.json").write_text(json.dumps(change))
    planned = jobs_in(study.run(REPORT, "--configfile", str(tmp_path / "change.json"), "--dry-run"))
    assert set(planned) == {*reruns, "judge_claims", "write_report"}


def test_a_minimum_lambda_above_the_ceiling_is_refused_before_any_job(tmp_path):
    output = ScratchProject(tmp_path, {"ridge": {"ceiling": 1e-4}}).run(REPORT, succeeds=False)
    assert "the minimum λ 0.001 is above ridge.ceiling" in output and not jobs_in(output)
