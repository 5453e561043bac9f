"""A digest of all the code that a script runs."""

import ast
import hashlib
import sys
from collections.abc import Sequence
from functools import cache
from importlib import metadata
from pathlib import Path

import spinkernel
from spinkernel.study.file_facts import FileFacts

_PACKAGE = Path(spinkernel.__file__).parent
# Finding a module's distribution reads every package's file list, which takes most of a second.
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "yaml": "pyyaml", "PIL": "pillow", "mpl_toolkits": "matplotlib"}


def code_digest(script: Path, facts: FileFacts, *, unused: Sequence[str] = ()) -> str:
    """Covers the script, the modules that it can import, their templates, and other packages' versions.

    `unused` names modules or packages that this job is known not to reach.
    """
    files, packages, waiting = {script}, set(), [script]
    skipped = tuple(f"{name}." for name in unused)
    while waiting:
        for name in facts.recall(waiting.pop(), _imported_names):
            top = name.partition(".")[0]
            if top != "spinkernel":
                packages.add(top)
            elif not f"{name}.".startswith(skipped):
                waiting += (found := _module_files(name) - files)
                files |= found
    files |= {path for folder in {file.parent for file in files} for path in folder.glob("templates/[!.]*")}
    parts = sorted(f"{path.name} {facts.digest(path)}" for path in files)
    parts += [_version(name) for name in sorted(packages - sys.stdlib_module_names)]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def _imported_names(path: Path) -> list[str]:
    """At any depth, so imports inside functions too. A name may be a module's or that of something in one."""
    names = []
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = [] if not node.level else path.relative_to(_PACKAGE.parent).parts[: -node.level]
            names += [".".join(filter(None, [*package, node.module, alias.name])) for alias in node.names]
    return names


@cache
def _module_files(name: str) -> frozenset[Path]:
    """The files that importing this name runs, those of the packages above it included."""
    parts = spinkernel._PUBLIC_NAMES.get(name.removeprefix("spinkernel."), name).split(".")[1:]
    places = [_PACKAGE.joinpath(*parts[:depth]) for depth in range(len(parts) + 1)]
    candidates = [path for place in places for path in (place / "__init__.py", place.with_suffix(".py"))]
    return frozenset(path for path in candidates if path.is_file())


@cache
def _version(module: str) -> str:
    try:
        return metadata.version(_DISTRIBUTIONS.get(module, module))
    except metadata.PackageNotFoundError:
        return " ".join(map(metadata.version, metadata.packages_distributions().get(module, [])))
