"""Where the workflow lies: inside the package when installed from a wheel, and else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
SNAKEFILE = str(PROJECT / "Snakefile")
