"""A project folder: where the workflow that it includes is installed, and how a new one is created."""

from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
SNAKEFILE = str(PROJECT / "Snakefile")


_SNAKEFILE = """\
# The workflow comes from the installed spinkernel. Its settings are in config.yaml.
from spinkernel.study.project import SNAKEFILE


include: SNAKEFILE


workflow.default_target = "all"
"""


def create_project(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it was written. One that is already there stays as it is."""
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
