"""A project folder: where the workflow that it includes is installed, and how a new one is created."""

from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
"""The folder of the Snakefile, rules and scripts: inside a wheel's package, or else the checkout."""
SNAKEFILE = str(PROJECT / "Snakefile")

_SNAKEFILE = """\
# The workflow comes from the installed spinkernel. Its settings are in config.yaml.
from spinkernel.study.project import SNAKEFILE


include: SNAKEFILE


rule default:
    default_target: True
    input:
        rules.all.input,
"""


def create_project(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Create a project folder, and yield each of its files with whether it was written.

    A file that is already there stays as it is.
    """
    files = {"Snakefile": _SNAKEFILE.encode(), "config.yaml": (PROJECT / "config.yaml").read_bytes()}
    workflow = PROJECT / "workflow"
    files |= {
        str(path.relative_to(workflow)): path.read_bytes() for path in sorted(workflow.glob("profiles/*/*"))
    }
    (folder / "raw_data").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.write(content)
        except FileExistsError:
            yield path, False
        else:
            yield path, True
