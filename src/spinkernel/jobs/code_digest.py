"""A digest of all the code that a job runs. Comments, docstrings and layout are no part of it."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path

import spinkernel
from spinkernel.jobs.file_facts import FileFacts

_PACKAGE = Path(spinkernel.__file__).parent
# Folders beside a module whose files it may read.
_RESOURCES = ("templates", "data")
# Finding a module's distribution reads every package's file list, which takes most of a second.
_DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
    "PIL": "pillow",
    "mpl_toolkits": "matplotlib",
}


def code_digest(
    script: Path, facts: FileFacts, *, modules: Iterable[str] = (), unused: Iterable[str] = ()
) -> str:
    """Return a SHA-256 of a script, the library modules that it can import, and their templates and data.

    Other packages that these import count by their version.

    Args:
        script: The job's script.
        facts: The cache that saves parsing unchanged files again.
        modules: Further modules that the job runs, such as those of the objects among its params.
        unused: Modules or packages that the script can import, but this job is known not to run.
    """
    digest, imported = facts.recall(script, _digest_and_imports)
    digests, packages, waiting = {script: digest}, set(), [*imported, *modules]
    skipped = tuple(f"{name}." for name in unused)
    while waiting:
        name = waiting.pop()
        if (top := name.partition(".")[0]) != "spinkernel":
            packages.add(top)
        elif not f"{name}.".startswith(skipped):
            for path in _module_files(name) - digests.keys():
                digests[path], imported = facts.recall(path, _digest_and_imports)
                waiting += imported
    for folder in {path.parent for path in digests}:
        digests |= {path: facts.digest(path) for path in _resource_files(folder)}
    parts = sorted(f"{path.name} {digest}" for path, digest in digests.items())
    parts += [_version(name) for name in sorted(packages - sys.stdlib_module_names)]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


class _ExecutableCode(ast.NodeTransformer):
    """Remove docstrings, and the code under `if TYPE_CHECKING`, from a syntax tree."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_If(self, node: ast.If) -> ast.AST:
        if ast.unparse(node.test).endswith("TYPE_CHECKING") and isinstance(
            node.test, ast.Name | ast.Attribute
        ):
            node.body = []
        return self.generic_visit(node)


def _digest_and_imports(path: Path) -> tuple[str, list[str]]:
    """Return the digest of a Python file's syntax tree, and the dotted names that the file imports."""
    tree = _ExecutableCode().visit(ast.parse(path.read_bytes(), path))
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), sorted(set(_imported_names(tree, path)))


def _imported_names(tree: ast.AST, path: Path) -> Iterator[str]:
    """Yield the dotted name of each module or object that the file at `path` imports, in functions too."""
    package = ".".join(path.parent.relative_to(_PACKAGE.parent).parts) if _PACKAGE in path.parents else ""
    for node in ast.walk(tree):
        match node:
            case ast.Import(aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module, aliases, level):
                parent = resolve_name("." * level + (module or ""), package)
                yield from (f"{parent}.{alias.name}" for alias in aliases)
            case ast.Attribute(ast.Name("spinkernel"), name):
                yield f"spinkernel.{name}"
            # The package's own call serves its public names, which are followed where they are used.
            case ast.Call(ast.Name("import_module") | ast.Attribute(_, "import_module"), [name, *_]) if (
                path != _PACKAGE / "__init__.py"
            ):
                yield resolve_name(_name_pattern(name), package)


def _name_pattern(name: ast.expr) -> str:
    """Return the module that the argument of `import_module` names, with * for a part that is computed."""
    match name:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr([ast.Constant(str(start)), *_]) if "." in start:
            return f"{start.rpartition('.')[0]}.*"
    return "spinkernel.*"


@cache
def _module_files(name: str) -> frozenset[Path]:
    """Return the files that importing this dotted name runs, with those of the packages above it."""
    parts = spinkernel._PUBLIC_NAMES.get(name.removeprefix("spinkernel."), name).split(".")[1:]
    locations = [_PACKAGE.joinpath(*parts[:depth]) for depth in range(len(parts) + 1)]
    candidates = [
        path for location in locations for path in (location / "__init__.py", location.with_suffix(".py"))
    ]
    if name.endswith("*"):
        candidates += locations[-1].parent.rglob("*.py")
    return frozenset(path for path in candidates if path.is_file())


@cache
def _resource_files(folder: Path) -> list[Path]:
    """Return the templates and data files that the modules in this folder may read."""
    return [path for name in _RESOURCES for path in folder.glob(f"{name}/[!._]*") if path.is_file()]


@cache
def _version(module: str) -> str:
    """Return the version of the distribution that provides a top-level module."""
    try:
        return metadata.version(_DISTRIBUTIONS.get(module, module))
    except metadata.PackageNotFoundError:
        return " ".join(map(metadata.version, metadata.packages_distributions().get(module, [])))
