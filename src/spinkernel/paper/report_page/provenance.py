"""What a report was made from, without anything that names the machine."""

import platform
import re
from importlib.metadata import requires, version
from pathlib import PurePath
from typing import Any


def versions() -> dict[str, str]:
    """Of Python, this package and all that it needs."""
    needed = [re.split(r"[^\w-]", line)[0] for line in requires("spinkernel") or [] if "extra ==" not in line]
    return {"Python": platform.python_version()} | {name: version(name) for name in ["spinkernel", *needed]}


def without_machine_paths(value: Any) -> Any:
    """A path outside the study keeps only its last part, however deep in the value it stands."""
    if isinstance(value, dict):
        return {key: without_machine_paths(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_machine_paths(item) for item in value]
    if isinstance(value, str) and value.startswith(("/", "~", "../")):
        return f"…/{PurePath(value).name}"
    return value
