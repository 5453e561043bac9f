"""What is known of files, remembered between runs so that an idle run reads none of them."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from spinkernel.files.storage import checksum

# A file can change again within one tick of a coarse file system's clock.
_SETTLED_NS = 2 * 10**9


class FileFacts:
    def __init__(self, store: Path) -> None:
        self._store = store
        self._changed = False
        try:
            self._known = json.loads(store.read_bytes())
        except (OSError, ValueError):
            self._known = {}

    def digest(self, path: Path) -> str:
        return self.recall(path, checksum)

    def recall(self, path: Path, find_out: Callable[[Path], Any]) -> Any:
        """`find_out(path)`, in JSON types. A copy can keep a file's size and time, but not its ctime."""
        status = path.stat()
        state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        key = f"{find_out.__name__} {path}"
        if key in self._known and self._known[key][0] == state:
            return self._known[key][1]
        settled = time.time_ns() - status.st_ctime_ns > _SETTLED_NS
        fact = find_out(path)
        if settled:
            self._known[key], self._changed = [state, fact], True
        return fact

    def save(self) -> None:
        if self._changed and self._store.parent.is_dir():
            self._store.write_text(json.dumps(self._known))
