"""Reading a busy shard's files into the system's cache.

Edge starts with none of its files there, and then fetches them a page at a time, holding the GIL while the disk seeks.
"""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from quillprint.store.room import space_taken

_WORTH_IT = 1 / 40
"""Once this share of a shard has been read by the page, reading the rest in order takes about as long again."""
_LARGEST = 2 * 2**30
_STEP = 2**17  # Linux ignores what is asked beyond its own window


class ReadAhead:
    def __init__(self, shard: Path) -> None:
        files = [*shard.glob("segments/*/payload_storage/page_*"), *shard.glob("segments/*/vector_storage*/*/chunk_*")]
        self._sizes = {file: space_taken(file.stat()) for file in files}
        size = sum(self._sizes.values())
        self._left = _WORTH_IT * size if size <= _LARGEST else 0

    def count(self, size: int) -> None:
        """Notes that `size` more bytes have been read, and starts reading ahead once enough have."""
        before, self._left = self._left, self._left - size
        if before > 0 >= self._left:
            threading.Thread(target=self._read, name="read-ahead", daemon=True).start()

    def _read(self) -> None:
        if sys.platform != "linux":
            return
        for path, size in self._sizes.items():
            with suppress(OSError), path.open("rb") as file:  # the shard may have been dropped
                for start in range(0, size, _STEP):
                    os.posix_fadvise(file.fileno(), start, _STEP, os.POSIX_FADV_WILLNEED)
