"""If one of these fails, Snakemake has changed something that jobs/snakemake_internals.py relies on."""

import json
import subprocess
import sys

import pytest

SNAKEFILE = """
import json
from spinkernel.jobs import snakemake_internals as internals

configfile: "settings.yaml"

rule make:
    input: note="note"
    output: "made_{size}"
    params: size=lambda wildcards: int(wildcards.size)
    resources: mem_mb=70, runtime=5
    script: "make.py"

rule finish:
    input: "made_3"
    output: "finished"
    script: "make.py"

known = internals.Rules(workflow)
known.add_param("mark", lambda rule, wildcards: f"{rule} {dict(wildcards)}")
internals.keep_short_jobs_local(workflow)

def review(jobs, outputs):
    job = known.describe(*known.maker("made_3"))
    seen = {
        "described": [job.script.name, job.params, job.inputs, job.outputs],
        "makers of an input": known.maker("note"),
        "pending": sorted([job.name, job.memory_mb, job.runs_here] for job in jobs),
        "outputs": sorted(outputs),
        "run": [vars(internals)[name](workflow) for name in ("is_main_process", "config_files", "targets")],
    }
    print(json.dumps(seen), file=open("seen.json", "w"), flush=True)

internals.extend_planning(workflow, lambda rule, wildcards: rule != config.get("undone"), review)
"""


@pytest.fixture
def run(tmp_path):
    script = "open(snakemake.output[0], 'w').write(snakemake.params.mark)"
    for name, text in {
        "Snakefile": SNAKEFILE,
        "make.py": script,
        "settings.yaml": "a: 1",
        "note": "",
    }.items():
        (tmp_path / name).write_text(text)

    def seen(*arguments):
        (tmp_path / "seen.json").unlink(missing_ok=True)
        command = [sys.executable, "-m", "snakemake", "finish", "--cores", "1", *arguments]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0 and (tmp_path / "seen.json").exists(), f"{__doc__}\n{result.stderr}"
        return json.loads((tmp_path / "seen.json").read_text())

    return seen


def test_rules_are_read_params_added_and_undone_jobs_forced(run, tmp_path):
    assert run() == {
        "described": ["make.py", {"size": 3}, [["note", ["note"]]], ["made_3"]],
        "makers of an input": None,
        "pending": [["finish", 0, True], ["make size=3", 70, True]],
        "outputs": ["finished", "made_3"],
        "run": [True, ["settings.yaml"], ["finish"]],
    }, __doc__
    assert (tmp_path / "made_3").read_text() == "make {'size': '3'}", __doc__
    assert run("--dry-run")["pending"] == [], __doc__
    assert len(run("--dry-run", "--config", "undone=make")["pending"]) == 2, __doc__


@pytest.mark.parametrize(
    ("flags", "runs_here"),
    [
        (["--jobs", "2"], True),
        (["--jobs", "2", "--executor", "cluster-generic", "--cluster-generic-submit-cmd", "false"], False),
    ],
)
def test_a_dry_run_knows_which_jobs_a_real_one_would_submit(run, flags, runs_here):
    places = {name: here for name, _, here in run("--dry-run", *flags)["pending"]}
    assert places == {"finish": True, "make size=3": runs_here}, __doc__
