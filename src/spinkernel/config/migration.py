"""A study keeps a full copy of the config that it began with, so keys that have been retired still load."""

from collections.abc import Mapping
from typing import Any

# By section. The changelog says what took the place of each.
RETIRED_KEYS = {"ingest": {"top_weight_limit"}}


def migrated(typed: Mapping[str, Any]) -> dict[str, Any]:
    """The config without its retired keys."""
    config = dict(typed)
    for name, retired in RETIRED_KEYS.items():
        if isinstance(section := config.get(name), Mapping):
            config[name] = {key: value for key, value in section.items() if key not in retired}
    return config
