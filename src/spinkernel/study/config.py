"""Check a config against its schema, naming every wrong key and value."""

import math
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from spinkernel.errors import InputError


def check_config(config: dict[str, Any], schema_folder: Path) -> None:
    """Each schema file describes the top-level sections of one stage."""
    sections: dict[str, Any] = {}
    for path in sorted(schema_folder.glob("*.schema.yaml")):
        sections |= yaml.safe_load(path.read_bytes())["properties"]
    schema = {"properties": sections, "required": list(sections), "additionalProperties": False}
    problems = [_explain(error) for error in Draft202012Validator(schema).iter_errors(config)]
    problems += _non_finite(config, "")
    if problems:
        raise InputError("\n  ".join(["config.yaml is not valid:", *sorted(problems)]))


def _explain(error: ValidationError) -> str:
    place = ".".join(map(str, error.absolute_path))
    if error.validator != "additionalProperties":
        return f"{place}: {error.message}"
    known = list(error.schema["properties"])
    return "; ".join(
        f"{place}{'.' if place else ''}{key}: unknown key"
        + "".join(f" (did you mean {guess}?)" for guess in get_close_matches(str(key), known, n=1))
        for key in error.instance
        if key not in known
    )


def _non_finite(value: Any, place: str) -> Iterator[str]:
    """YAML has .nan and .inf, which pass a schema's bounds."""
    if isinstance(value, float) and not math.isfinite(value):
        yield f"{place.lstrip('.')}: {value} is not a finite number"
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _non_finite(item, f"{place}.{key}")
