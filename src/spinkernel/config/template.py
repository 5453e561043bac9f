"""The text of `config.yaml`: every default, under the docstring of its section or field.

After a change to the settings: python -m spinkernel.config.template > config.yaml
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from dataclasses import asdict, is_dataclass
from itertools import pairwise
from typing import Any

import yaml

from spinkernel.config.whole import Config


def config_text() -> str:
    """Return the text of the default `config.yaml`."""
    config = Config()
    lines = list(_comment(_definition(Config), ""))
    for name, section in vars(config).items():
        lines += ["", *_entry(name, section, "")]
    return "\n".join(lines) + "\n"


def _entry(name: str, value: Any, indent: str) -> Iterator[str]:
    """Yield the YAML lines of one key, whose value is a section, a list of sections or a plain value."""
    if is_dataclass(value):
        yield from _comment(_definition(type(value)), indent)
        yield f"{indent}{name}:"
        yield from _section(value, f"{indent}  ")
    elif value and isinstance(value, tuple) and is_dataclass(value[0]):
        yield f"{indent}{name}:"
        yield from (f"{indent}  - {_inline(asdict(item))}" for item in value)
    else:
        yield f"{indent}{name}: {_inline(value)}"


def _section(section: Any, indent: str) -> Iterator[str]:
    """Yield the YAML lines of a section's fields, each under its docstring, with inherited fields last."""
    for kind in filter(is_dataclass, type(section).__mro__):
        for statement, following in pairwise([*_definition(kind).body, ast.Pass()]):
            if isinstance(statement, ast.AnnAssign):
                name = ast.unparse(statement.target)
                yield from _comment(ast.Module([following], []), indent)
                yield from _entry(name, getattr(section, name), indent)


def _definition(kind: Any) -> Any:
    """Return the syntax tree of a class, since the docstrings of fields exist only in its source."""
    return ast.parse(inspect.getsource(kind)).body[0]


def _comment(node: ast.ClassDef | ast.Module, indent: str) -> Iterator[str]:
    return (f"{indent}# {line}" for line in (ast.get_docstring(node) or "").splitlines())


def _inline(value: Any) -> str:
    # Inside a list, YAML writes any value on one line, and without an end mark.
    text = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=1000)
    return text.strip()[1:-1]


if __name__ == "__main__":
    sys.stdout.buffer.write(config_text().encode())
