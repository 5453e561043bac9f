"""Check a config against its schema, naming every wrong key and value."""

import math
import operator
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import reduce
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError, validators

from spinkernel.errors import InputError

# JSON Schema counts 20.0 as an integer, which NumPy does not.
_TYPES = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)


def _all_properties(validator: Any, properties: Any, instance: Any, schema: Any) -> Iterator[ValidationError]:
    """The config holds every setting, so a section needs all of its keys."""
    yield from Draft202012Validator.VALIDATORS["properties"](validator, properties, instance, schema)
    if isinstance(instance, dict):
        yield from (ValidationError("missing", path=[key]) for key in properties if key not in instance)


_Validator = validators.extend(Draft202012Validator, {"properties": _all_properties}, type_checker=_TYPES)


def check_config(config: dict[str, Any], schema_folder: Path) -> None:
    """Each schema file describes the top-level sections of one stage."""
    sections: dict[str, Any] = {}
    for path in sorted(schema_folder.glob("*.schema.yaml")):
        sections |= yaml.load(path.read_bytes(), yaml.CSafeLoader)["properties"]
    schema = {"properties": sections, "additionalProperties": False}
    validator = _Validator(schema)
    _read_numbers(config, list(validator.iter_errors(config)))
    problems = [_explain(error) for error in validator.iter_errors(config)]
    problems += _non_finite(config, "")
    if problems:
        raise InputError("\n  ".join(["config.yaml is not valid:", *sorted(problems)]))


def _read_numbers(config: dict[str, Any], errors: list[ValidationError]) -> None:
    """YAML reads 1e-3 as text and 20.0 as no integer. Put in the number where the schema asks for one."""
    for error in errors:
        _read_numbers(config, error.context)
        if error.validator == "type" and isinstance(error.instance, str | float):
            *parents, key = error.absolute_path
            with suppress(ValueError):
                number = float(error.instance)
                if "number" in error.validator_value:
                    reduce(operator.getitem, parents, config)[key] = number
                elif "integer" in error.validator_value and number.is_integer():
                    reduce(operator.getitem, parents, config)[key] = int(number)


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
