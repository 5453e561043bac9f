"""The config, and the names that all stages share."""

from pathlib import Path

from snakemake.utils import min_version

from spinkernel.study.config import check_config

min_version("9.27")

PROJECT = Path(str(workflow.current_basedir)).parents[1]
ENVIRONMENT = str(PROJECT / "environment.yml")

for part in sorted(PROJECT.glob("config.d/*.yaml")):

    configfile: part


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
