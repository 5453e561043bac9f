"""Turn what the user typed into a `Config`, or into one message that names every wrong key and value."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from difflib import get_close_matches
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, get_args, get_type_hints

import yaml
from pydantic import TypeAdapter, ValidationError

from spinkernel.config.whole import Config
from spinkernel.errors import InputError

# Keys of earlier releases, by section. They are ignored, and the changelog says what replaced each.
RETIRED_KEYS = {"ingest": {"top_weight_limit"}}
# Snakemake hands on the inner values of --config as text. Numbers and truth values are read from text anyway.
_SPELLINGS_OF_NULL = ("null", "Null", "NULL", "None", "~")
_EXPECTED_SHAPES = {"dataclass_type": "a section of keys and values", "tuple_type": "a list, such as [a, b]"}
_YAML_TYPES = {int: "number", float: "number", bool: "truth value"}
# YAML reads 010 in base 8, and 1:30 in base 60.
_NOT_DECIMAL = re.compile(r"[-+]?0+[1-7][0-7]+|.*:.*")


def checked_config(typed: Mapping[str, Any]) -> Config:
    """Return the settings for a nested dictionary, with defaults for the keys that it leaves out.

    Raises:
        InputError: naming every unknown key and impossible value.
    """
    typed = _without_retired_keys(typed)
    try:
        config = _adapter().validate_python(_with_nulls(typed))
        problems = list(_truth_values_as_numbers(typed, config, ()))
    except ValidationError as refusal:
        problems = [_explained(error) for error in refusal.errors() if not _follows_from_others(error)]
    if problems:
        raise InputError("\n  ".join(["config.yaml is not valid:", *sorted(problems)]))
    return config


def check_config_files(paths: Iterable[str | PathLike[str]]) -> None:
    """Raise `InputError` for what a YAML reader would silently change in these files.

    It keeps only the last of two duplicate keys, and does not read every number in base 10.
    """
    for path in paths:
        if problems := list(_misread_nodes(yaml.compose(Path(path).read_bytes(), yaml.CSafeLoader), ())):
            raise InputError("\n  ".join([f"{path} is not valid:", *problems]))


def _without_retired_keys(typed: Mapping[str, Any]) -> dict[str, Any]:
    config = dict(typed)
    for name, retired in RETIRED_KEYS.items():
        if isinstance(section := config.get(name), Mapping):
            config[name] = {key: value for key, value in section.items() if key not in retired}
    return config


@cache
def _adapter() -> TypeAdapter[Config]:
    return TypeAdapter(Config)


def _with_nulls(section: Any) -> Any:
    """Return a section with None in place of each spelling of null, in its subsections too."""
    if not isinstance(section, Mapping):
        return section
    return {
        key: None if value in _SPELLINGS_OF_NULL else _with_nulls(value) for key, value in section.items()
    }


def _dotted(keys: Iterable[Any]) -> str:
    return ".".join(map(str, keys))


def _truth_values_as_numbers(typed: Any, checked: Any, keys: tuple[Any, ...]) -> Iterator[str]:
    """Yield a message wherever `typed` has a truth value and `checked`, its validated form, a number.

    YAML reads yes, no, on and off as truth values, which pydantic would take for 1 and 0.
    """
    if isinstance(typed, bool) and not isinstance(checked, bool):
        yield f"{_dotted(keys)}: {str(typed).lower()} should be a number"
    elif isinstance(typed, Mapping | list):
        inner: Any = vars(checked) if is_dataclass(checked) else checked
        for key, item in typed.items() if isinstance(typed, Mapping) else enumerate(typed):
            yield from _truth_values_as_numbers(item, inner[key], (*keys, key))


def _follows_from_others(error: Mapping[str, Any]) -> bool:
    """Return whether pydantic calls a list too short only because it refused the list's entries."""
    return error["type"] == "too_short" and len(error["input"]) >= error["ctx"]["min_length"]


def _explained(error: Mapping[str, Any]) -> str:
    """Return one of pydantic's errors as a line that names the key and the cause."""
    keys, kind, value = error["loc"], error["type"], error["input"]
    if kind == "unexpected_keyword_argument":
        guesses = get_close_matches(str(keys[-1]), _keys_at(keys[:-1]), n=1)
        cause = "unknown key" + "".join(f" (did you mean {guess}?)" for guess in guesses)
    elif kind == "missing":
        cause = "missing"
    elif kind == "string_type" and not isinstance(value, list | Mapping | None):
        cause = f"this name is read as the {_YAML_TYPES.get(type(value), 'date')} {value}; it needs quotes"
    elif kind == "value_error":
        cause = str(error["ctx"]["error"])
    elif kind == "too_short":
        cause = f"{value!r} should have {error['ctx']['min_length']} or more entries"
    elif kind == "too_long":
        cause = f"{value!r} should have {error['ctx']['max_length']} entries at most"
    else:
        shown = "null" if value is None else repr(value)
        wanted = f"should be {_EXPECTED_SHAPES[kind]}" if kind in _EXPECTED_SHAPES else error["msg"]
        cause = f"{shown} {wanted.removeprefix('Input ').removeprefix('String ').partition(', unable')[0]}"
    return f"{_dotted(keys)}: {cause}"


def _keys_at(keys: Iterable[Any]) -> list[str]:
    """Return the valid keys of the section that a path of keys and list indices leads to."""
    section: Any = Config
    for key in keys:
        if isinstance(key, str):
            section = get_type_hints(section)[key]
        while not is_dataclass(section):
            # A list of sections, or one that may be null.
            section = get_args(section)[0]
    return [each.name for each in fields(section)]


def _misread_nodes(node: yaml.Node | None, keys: tuple[Any, ...]) -> Iterator[str]:
    """Yield a message for each duplicate key and non-decimal number in a YAML node that `keys` lead to."""
    if isinstance(node, yaml.ScalarNode):
        if node.tag.endswith((":int", ":float")) and _NOT_DECIMAL.fullmatch(node.value):
            yield (
                f"{_dotted(keys)}, line {node.start_mark.line + 1}: {node.value} would be read as the number "
                f'{yaml.safe_load(node.value)}; if it is a name, it needs quotes: "{node.value}"'
            )
    elif isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield from _misread_nodes(item, (*keys, index))
    elif isinstance(node, yaml.MappingNode):
        first_lines: dict[str, int] = {}
        for key, value in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in first_lines:
                yield (
                    f"{_dotted((*keys, name))} is a duplicate key, on lines {first_lines[name]} and {line}; "
                    "merge the two, or the first would be dropped"
                )
            first_lines.setdefault(name, line)
            yield from _misread_nodes(key, keys)
            yield from _misread_nodes(value, (*keys, name))
