"""One small project, from a config unlike the paper's to the report. It runs with the quick tests."""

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
from scratch_project import PROJECT, ScratchProject

from spinkernel import SpinKernel, load_kernel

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
def project(tmp_path_factory):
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
    project = ScratchProject(tmp_path_factory.mktemp("project"), {"simulation": simulation})
    project.run(REPORT)
    return project


def test_the_report_states_the_claims_and_how_the_run_departs_from_the_paper(project):
    claims, page = pd.read_csv(project.results / "tables/claims.csv"), (project.folder / REPORT).read_text()
    simulated, experimental = claims[claims.side == "simulation"], claims[claims.side == "experiment"]
    assert simulated.departures.str.contains("simulation.spins is 6").all()
    assert set(experimental.verdict) == {"needs measured data"}
    assert experimental.prediction.str.startswith("virtual: ").all()
    assert page.count('class="claim') == len(claims)
    assert "anisotropy is [−1, 0.6, 0.4]" in page and "Fig. S9, continued" in page


def test_the_published_sweeps_have_verdicts_of_their_own_which_name_what_differs(project):
    claims = pd.read_csv(project.results / "tables/claims.csv", index_col="id")
    published, others = claims[claims.side == "published"], claims[claims.side != "published"]
    assert list(published.verdict[["published_sharpening", "published_order_10"]]) == ["reproduced"] * 2
    assert len(published) == 4 and published.departures.str.contains("another laboratory").all()
    assert published.result.str.contains("Sixteen phases do not resolve the kernels at N = 5 and 6").all()
    assert not re.search("Sixteen|laboratory", others.to_csv())
    assert "Published sweeps (adamantane" in (project.results / "summary.json").read_text()
    assert set(pd.read_csv(project.results / "figures/fig3.csv").source) == {"virtual", "simulated"}


def test_snakemakes_report_has_every_figure_and_table_with_the_caption_of_ours(project, tmp_path):
    project.run(REPORT, "--report", str(tmp_path / "snakemake.html"))
    theirs, ours = (tmp_path / "snakemake.html").read_text(), (project.folder / REPORT).read_text()
    made = [*project.results.glob("figures/*.png"), *project.results.glob("tables/*.csv")]
    made += project.results.glob("quality/acquisitions/*.png")
    assert len(made) > 20 and [path.name for path in made if f'"{path.name}"' not in theirs] == []
    for title in ("Learning the sinc function", "Hinge losses with the virtual kernels"):
        assert title in theirs and title in ours


def test_no_number_in_the_text_is_left_as_python_prints_it(project):
    page = (project.folder / REPORT).read_text().partition("<body>")[2].partition('id="provenance"')[0]
    text = re.sub("<[^>]*>", " ", page)
    assert "× 10⁻" in text
    assert not re.findall(r"[\s(\[]-\d\S*|\s[\d.]+e[+-]\d\S*", text)


def test_provenance_has_checksums_and_no_machine_paths(project):
    page, couplings = (project.folder / REPORT).read_text(), project.config["simulation"]["couplings"]["file"]
    assert f"{hashlib.sha256(Path(couplings).read_bytes()).hexdigest()}  …/couplings.csv" in page
    assert f"numpy {np.__version__}" in page
    assert str(project.folder.parent) not in page and str(PROJECT) not in page
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_a_kernel_with_sines_is_learnt_and_plotted_as_the_spins_give_it(project):
    assert np.abs(load_kernel(project.results / "kernels/simulated/D2_tau0.5.npz").sines).max() > 1e-3
    couplings = np.loadtxt(project.config["simulation"]["couplings"]["file"], delimiter=",")
    spins = SpinKernel(couplings, 0.5, anisotropy=(-1, 0.6, 0.4))
    points = np.load(project.results / "datasets/classification.npz")["moons_training_x"][0]
    gram = np.load(project.results / "grams/simulated_classification.npz")["moons_tau0.5_noise-free_seed0"]
    plotted = pd.read_csv(project.results / "figures/figS9_tau0.5.csv").sample(10, random_state=0)
    assert gram[: len(points)] == pytest.approx(spins(points), abs=1e-8)
    for row in plotted.itertuples():
        x, other = np.radians([[row.P1_deg, row.P2_deg], [row.P3_deg, 0]])
        assert row.k == pytest.approx(spins([x], [other]).item(), abs=1e-7)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_report_fits_a_desktop_and_a_phone_offline(project, tmp_path):
    page = re.sub("<meta http-equiv[^>]*>", "", (project.folder / REPORT).read_text())
    (tmp_path / "report.html").write_text(page + PROBE)
    frames = "".join(f'<iframe src="report.html" width="{width}"></iframe>' for width in (1280, 360))
    listener = "<script>onmessage = event => document.body.append(`FOUND${event.data}`)</script>"
    (tmp_path / "frames.html").write_text(f"<body>{listener}{frames}")
    options = [
        "--headless",
        # Chromium does not start as root otherwise.
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        "--disable-background-networking",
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
