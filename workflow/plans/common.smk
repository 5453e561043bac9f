# The config, and the names that all stages share.

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from snakemake.utils import min_version

from spinkernel.study import job_size
from spinkernel.study.config import check_config
from spinkernel.study.project import PROJECT

min_version("9.27")

ENVIRONMENT = str(PROJECT / "environment.yml")


configfile: str(PROJECT / "config.yaml")


# A study's own file overrides the defaults, so it keeps working when a release adds a setting.
if Path("config.yaml").exists():

    configfile: "config.yaml"


check_config(config, PROJECT / "workflow" / "schemas")


wildcard_constraints:
    components=r"[12]",
    cycles=r"\d+",
    tau=r"[\d.e+-]+",
    source="simulated|measured|virtual",


STRAYS = []


def remove_strays(pattern, keep):
    """When a run starts, delete what matches this glob under results/, but for the paths to keep."""
    STRAYS.append((pattern, keep))


def declarable(path):
    """Snakemake takes {this} for a wildcard and <this> for a variable, so such a file is an input by a link."""
    if path.isprintable() and not re.search(r"[{}<>]", path):
        return path
    target = Path(path).absolute()
    plain = re.sub(r"[^A-Za-z0-9.]", "_", path[-120:])
    link = Path(".snakemake/links", f"{hashlib.sha256(os.fsencode(target)).hexdigest()[:8]}-{plain}")
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(target)
    return str(link)


def users_file(path):
    """The inputs for a file that the config may name."""
    return [declarable(path)] if path else []


def threads_for(cost):
    """`cost` gives the estimated seconds and bytes of a job from its wildcards."""
    return lambda wildcards: job_size.threads(cost(wildcards).seconds)


def memory_for(cost):
    return lambda wildcards: job_size.memory_mb(cost(wildcards).bytes)


def runtime_for(cost):
    return lambda wildcards, threads: job_size.runtime_minutes(cost(wildcards).seconds, threads)
