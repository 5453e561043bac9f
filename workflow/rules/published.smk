# The adamantane sweeps that another laboratory published. The rules of ingest.smk fit their kernels, and those
# of learning.smk learn with them, under the source "published". These rules check and show the outcome.

from spinkernel.paper.published import SWEEP_CYCLES, SWEEPS_TABLE
from spinkernel.virtual.lattice_model import LatticeModel

LATTICE = plan.config.virtual_spectrometer.model


rule model_published_sweeps:
    """Predict the published kernels with the classical lattice, under the paper's cycles of 60 µs."""
    input:
        marker=RUN_MARKER,
    output:
        kernels=expand("results/published/lattice/D1_N{cycles}.npz", cycles=SWEEP_CYCLES),
    log:
        "results/logs/model_published_sweeps.log",
    localrule: True
    params:
        **tracked(
            "model_published_sweeps",
            script="model_adamantane",
            model=LatticeModel(60, LATTICE.cells, LATTICE.samples_1d, LATTICE.step_us, LATTICE.seed),
            components=1,
            cycles=SWEEP_CYCLES,
        ),
    script:
        "../../scripts/model_adamantane.py"


rule check_published_aliasing:
    """Judge the claims again with the least and the most aliasing that sixteen phases allow."""
    input:
        marker=RUN_MARKER,
        sweeps=SWEEPS_TABLE,
        kernels=expand("results/kernels/published/D1_N{cycles}.npz", cycles=SWEEP_CYCLES),
        datasets="results/datasets/regression.npz",
    output:
        table=report(
            "results/tables/published_aliasing.csv",
            caption="../report/published_aliasing.rst",
            category="Published sweeps",
        ),
    log:
        "results/logs/check_published_aliasing.log",
    localrule: True
    params:
        **tracked(
            "check_published_aliasing",
            kernels=plan.paper.kernels("regression", "published"),
            ridge=plan.config.ridge,
        ),
    script:
        "../../scripts/check_published_aliasing.py"


rule compare_published_sweeps:
    """Draw and tabulate the published kernels, spectra and regression errors beside the lattice's."""
    input:
        marker=RUN_MARKER,
        sweeps=SWEEPS_TABLE,
        kernels=expand("results/kernels/published/D1_N{cycles}.npz", cycles=SWEEP_CYCLES),
        lattice=expand("results/published/lattice/D1_N{cycles}.npz", cycles=SWEEP_CYCLES),
        datasets="results/datasets/regression.npz",
        scores="results/fits/published_regression.csv",
    output:
        png=report(
            "results/figures/published_sweeps.png",
            caption="../report/published_sweeps.rst",
            category="Published sweeps",
        ),
        pdf="results/figures/published_sweeps.pdf",
        numbers="results/figures/published_sweeps.csv",
        table=report(
            "results/tables/published_kernels.csv",
            caption="../report/published_kernels.rst",
            category="Published sweeps",
        ),
    log:
        "results/logs/compare_published_sweeps.log",
    localrule: True
    params:
        **tracked(
            "compare_published_sweeps",
            kernels=plan.paper.kernels("regression", "published"),
            ridge=plan.config.ridge,
        ),
    script:
        "../../scripts/compare_published_sweeps.py"
