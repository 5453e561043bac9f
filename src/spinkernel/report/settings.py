"""Settings by the dotted keys that readers are shown."""

from collections.abc import Mapping
from functools import reduce
from operator import getitem
from typing import Any


def setting_at(config: Mapping[str, Any], key: str) -> Any:
    return reduce(getitem, key.split("."), config)
