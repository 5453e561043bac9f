from functools import partial

import numpy as np
import pandas as pd
import pytest
from scratch_study import Study, default_config, jobs_in, merged, small_config
from sklearn.metrics.pairwise import rbf_kernel

from spinkernel.kernels.series import FourierKernel
from spinkernel.learning.baselines import gaussian_widths
from spinkernel.open_questions.gaussian_trials import paper_task_trials
from spinkernel.open_questions.sweep_trials import sweep_trials
from spinkernel.open_questions.variant_trials import largest_deviation
from spinkernel.paper.datasets import draw_dataset
from spinkernel.report.sections import load_section

CONFIG = merged(default_config(), small_config())


@pytest.mark.parametrize("task", ["sinc", "moons"])
def test_a_gaussian_in_the_spin_kernels_place_ties_with_the_gaussian(task):
    spread = draw_dataset(task, CONFIG["datasets"], CONFIG["datasets"]["seed"]).training.x.var(axis=0).sum()
    kernels = {width: partial(rbf_kernel, gamma=width / spread) for width in gaussian_widths(3)}
    trial = next(paper_task_trials(task, kernels, CONFIG))
    for part in ("score", "setting", "strength"):
        assert trial[f"spin_{part}"] == pytest.approx(trial[f"gaussian_{part}"])


def test_the_swap_test_catches_a_kernel_that_is_blind_to_swaps():
    def blind(x, y):
        return rbf_kernel(np.sort(x), np.sort(y), gamma=30)

    sizes = {"datasets": {"classification": {"training_points": 100, "held_out_points": 200}}}
    settings = merged(CONFIG, sizes, {"swap_test": {"tau": 1, "noise": 0.01}})
    trials = pd.DataFrame(sweep_trials(blind, 1, settings))
    accuracy = trials[trials.noise == 0].groupby(["task", "kernel"]).tuned_accuracy.mean()
    assert trials.swapped_distance.max() == pytest.approx(0)
    assert accuracy.moons.sighted > 0.95 > 0.85 > accuracy.moons.blind
    assert min(accuracy.circles.sighted, accuracy.circles.blind) > 0.95


def test_the_deviation_is_taken_over_the_whole_period():
    # cos²(x − x′) falls to 0 at 90°.
    assert largest_deviation(FourierKernel(np.array([0.25, 0.5, 0.25])), FourierKernel(np.ones(1))) == 1


def test_the_workflow_concludes_every_study(tmp_path):
    study = Study(tmp_path, {"simulation": {"spins": 6}, "studies": {"robustness": {"spins": [6]}}})
    study.run("studies")
    sections = [load_section(path) for path in (study.results / "studies").glob("*.json")]
    assert len(sections) == 5
    for section in sections:
        assert " nan" not in " ".join(section.paragraphs)
        assert all((tmp_path / each.path).stat().st_size for each in [*section.figures, *section.tables])
    shortcuts = pd.read_csv(study.results / "studies/shortcuts.csv")
    assert (shortcuts.trotter_deviation.between(1e-9, 0.01) & (shortcuts.thermal_deviation > 0.01)).all()

    report = study.results / "report.html"
    assert "better than a Gaussian" in report.read_text(encoding="utf-8")
    assert not jobs_in(study.run())

    # The default target never runs a study, and shows none that is out of date.
    study.configure({"studies": {"robustness": {"seeds": [1, 2]}}})
    assert jobs_in(study.run()).keys() == {"write_report", "all"}
    assert "better than a Gaussian" in report.read_text(encoding="utf-8")
    assert "survive other couplings" not in report.read_text(encoding="utf-8")
    jobs = jobs_in(study.run("studies_alone", "--dry-run"))
    assert jobs["simulate_study_kernel"] == 3
