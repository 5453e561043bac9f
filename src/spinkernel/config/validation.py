"""From what the user typed to a `Config`, or to one message that names every wrong key and value."""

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

# By section. The changelog says what took the place of each.
RETIRED_KEYS = {"ingest": {"top_weight_limit"}}


def migrated(typed: Mapping[str, Any]) -> dict[str, Any]:
    """The config without its retired keys."""
    config = dict(typed)
    for name, retired in RETIRED_KEYS.items():
        if isinstance(section := config.get(name), Mapping):
            config[name] = {key: value for key, value in section.items() if key not in retired}
    return config


# Snakemake hands on the inner values of --config as text. Numbers and truth values are read from text anyway.
_SPELLINGS_OF_NULL = ("null", "Null", "NULL", "None", "~")
_EXPECTED_SHAPES = {"dataclass_type": "a section of keys and values", "tuple_type": "a list, such as [a, b]"}


def checked_config(typed: Mapping[str, Any]) -> Config:
    """Keys that are left out take their defaults."""
    typed = migrated(typed)
    try:
        config = _adapter().validate_python(_with_nulls(typed))
        problems = list(_truth_values_as_numbers(typed, config, ()))
    except ValidationError as refusal:
        problems = [_explained(error) for error in refusal.errors() if not _follows_from_others(error)]
    if problems:
        raise InputError("\n  ".join(["config.yaml is not valid:", *sorted(problems)]))
    return config


def check_config_files(paths: Iterable[str | PathLike[str]]) -> None:
    """YAML readers keep the last of two equal keys, and drop the first without a word."""
    for path in paths:
        if problems := list(_repeated_keys(yaml.compose(Path(path).read_bytes(), yaml.CSafeLoader), ())):
            raise InputError("\n  ".join([f"{path} is not valid:", *problems]))


@cache
def _adapter() -> TypeAdapter[Config]:
    return TypeAdapter(Config)


def _with_nulls(section: Any) -> Any:
    if not isinstance(section, Mapping):
        return section
    return {
        key: None if value in _SPELLINGS_OF_NULL else _with_nulls(value) for key, value in section.items()
    }


def _dotted(place: Iterable[Any]) -> str:
    return ".".join(map(str, place))


def _truth_values_as_numbers(typed: Any, checked: Any, place: tuple[Any, ...]) -> Iterator[str]:
    """YAML reads yes, no, on and off as truth values, which pydantic would take for 1 and 0."""
    if isinstance(typed, bool) and not isinstance(checked, bool):
        yield f"{_dotted(place)}: {str(typed).lower()} should be a number"
    elif isinstance(typed, Mapping | list):
        inner: Any = vars(checked) if is_dataclass(checked) else checked
        for key, item in typed.items() if isinstance(typed, Mapping) else enumerate(typed):
            yield from _truth_values_as_numbers(item, inner[key], (*place, key))


def _follows_from_others(error: Mapping[str, Any]) -> bool:
    """A list whose entries were all refused counts as too short as well."""
    return error["type"] == "too_short" and len(error["input"]) >= error["ctx"]["min_length"]


def _explained(error: Mapping[str, Any]) -> str:
    place, kind, value = error["loc"], error["type"], error["input"]
    if kind == "unexpected_keyword_argument":
        guesses = get_close_matches(str(place[-1]), _keys_at(place[:-1]), n=1)
        cause = "unknown key" + "".join(f" (did you mean {guess}?)" for guess in guesses)
    elif kind == "missing":
        cause = "missing"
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
    return f"{_dotted(place)}: {cause}"


def _keys_at(place: Iterable[Any]) -> list[str]:
    section: Any = Config
    for key in place:
        if isinstance(key, str):
            section = get_type_hints(section)[key]
        while not is_dataclass(section):
            # A list of sections, or one that may be null.
            section = get_args(section)[0]
    return [each.name for each in fields(section)]


def _repeated_keys(node: yaml.Node | None, place: tuple[Any, ...]) -> Iterator[str]:
    if isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield from _repeated_keys(item, (*place, index))
    elif isinstance(node, yaml.MappingNode):
        first_lines: dict[str, int] = {}
        for key, value in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in first_lines:
                yield (
                    f"{_dotted((*place, name))} stands twice, on lines {first_lines[name]} and {line}; "
                    "merge the two, or the first would be dropped"
                )
            first_lines.setdefault(name, line)
            yield from _repeated_keys(value, (*place, name))
