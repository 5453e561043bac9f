"""The shape of the workflow, as Snakemake reports it."""

import re

import pytest
from scratch_project import PROJECT, ScratchProject

STAGES = [
    ("generate_datasets", "assemble_grams"),
    ("simulate_kernel", "assemble_grams"),
    ("plan_schedules", "write_pulse_programs"),
    ("acquire_virtually", "ingest_virtual_campaign"),
    ("ingest_virtual_campaign", "fit_kernel"),
    ("ingest_acquisition", "fit_kernel"),
    ("fit_kernel", "accept_kernel"),
    ("accept_kernel", "assemble_grams"),
    *(
        (source, fit)
        for source in ("generate_datasets", "assemble_grams")
        for fit in ("fit_regression", "fit_svm")
    ),
    ("fit_regression", "plot_regression_errors"),
    ("fit_svm", "tabulate_hinge_losses"),
    ("plot_regression_errors", "write_report"),
    ("tabulate_hinge_losses", "write_report"),
]


@pytest.mark.slow
def test_each_stage_reads_the_files_of_the_one_before(tmp_path):
    graph = ScratchProject(tmp_path).run("--rulegraph")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', graph))
    edges = {(names[source], names[target]) for source, target in re.findall(r"(\d+) -> (\d+)", graph)}
    assert set(STAGES) - edges == set()


@pytest.mark.slow
def test_snakemakes_linter_misses_only_an_environment_for_each_rule(tmp_path):
    lints = re.findall(r"^ +\* (.*)", ScratchProject(tmp_path).run("--lint", succeeds=False), re.M)
    assert set(lints) == {"Specify a conda environment or container for each rule.:"}


def test_every_script_is_small_and_called_by_a_rule():
    rules = "".join(path.read_text(encoding="utf-8") for path in PROJECT.glob("workflow/rules/*.smk"))
    scripts = {path.name: path.read_text(encoding="utf-8") for path in PROJECT.glob("scripts/*.py")}
    assert set(re.findall(r'"\.\./\.\./scripts/(\w+\.py)"', rules)) == scripts.keys()
    assert [name for name, text in scripts.items() if len(text.splitlines()) > 45] == []


def test_every_job_is_local_or_says_that_it_is_submitted():
    rules = "".join(path.read_text(encoding="utf-8") for path in PROJECT.glob("workflow/rules/*.smk"))
    jobs = [rule for rule in re.split(r"(?m)^(?:rule|checkpoint) ", rules) if "    script:" in rule]
    wrong = [rule for rule in jobs if ("localrule: True" in rule) == ("submitted=True" in rule)]
    assert len(jobs) > 40
    assert [rule.partition(":")[0] for rule in wrong] == []
