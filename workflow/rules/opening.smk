# The config, and the plan from which all rules take their files and settings.

from pathlib import Path

from snakemake.utils import min_version

from spinkernel.planning.study_run import StudyRun
from spinkernel.study.project import PROJECT

min_version("9.27")


configfile: str(PROJECT / "config.yaml")


# A study's own file overrides the defaults, so it keeps working when a release adds a setting.
if Path("config.yaml").exists():

    configfile: "config.yaml"


# An old result stays in place while its job runs again, and is restored if that fails.
outputflags:
    update,


ENVIRONMENT = str(PROJECT / "environment.yml")
study_run = StudyRun(workflow, config)
plan = study_run.plan
