"""A cache of values computed from files, kept between runs so that an idle run reads none of the files."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from spinkernel.files.storage import atomic_write, checksum

# A file can change again within one tick of a coarse file system's clock, so newer ones are not cached.
_LEAST_AGE_NS = 2 * 10**9


class FileFacts:
    """Values computed from files, such as checksums, which are stored in the JSON file `store`."""

    def __init__(self, store: Path) -> None:
        self._store = store
        self._changed = False
        try:
            self._known = json.loads(store.read_bytes())
        except (OSError, ValueError):
            self._known = {}

    def digest(self, path: Path) -> str:
        """Return the file's checksum."""
        return self.recall(path, checksum)

    def recall(self, path: Path, function: Callable[[Path], Any]) -> Any:
        """Return `function(path)`, from the cache if the file is unchanged. It must consist of JSON's types.

        A copy can keep a file's size and modification time, so its inode and ctime are compared too.
        """
        status = path.stat()
        state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        key = f"{function.__name__} {path}"
        if key in self._known and self._known[key][0] == state:
            return self._known[key][1]
        is_old_enough = time.time_ns() - status.st_ctime_ns > _LEAST_AGE_NS
        value = function(path)
        if is_old_enough:
            self._known[key], self._changed = [state, value], True
        return value

    def save(self) -> None:
        """Write the cache if it has changed. Where that is not possible, the next run is only slower."""
        if self._changed:
            with suppress(OSError), atomic_write(self._store) as partial:
                partial.write_text(json.dumps(self._known))
