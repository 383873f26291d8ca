"""What a caller may do, corpus by corpus."""

import fnmatch
import glob
from collections.abc import Mapping
from enum import IntEnum

from quillprint.names.rules import storage_key


class Right(IntEnum):
    """Each includes those before it. All but the first have a twin in `common.proto`."""

    NONE = 0
    ASK = 1
    READ = 2
    WRITE = 3


class Rights:
    """Rights by the names of corpora, in which `*` stands for any characters.

    Under `{"history-*": WRITE, "history-archive": READ}` the archive may only be read: of the names that fit a corpus,
    the one that spells out most of it decides, and of two such the weaker. Case and spaces do not count, as they do
    not tell two corpora apart.
    """

    def __init__(self, by_name: Mapping[str, Right]) -> None:
        split = [([storage_key(part) for part in name.split("*")], right) for name, right in by_name.items()]
        split.sort(key=lambda entry: (len(entry[0]) > 1, -sum(map(len, entry[0])), entry[1]))
        self._patterns = [("*".join(map(glob.escape, parts)), right) for parts, right in split]
        self.strongest = max(by_name.values(), default=Right.NONE)

    def on(self, corpus: str) -> Right:
        key = storage_key(corpus)
        return next((right for pattern, right in self._patterns if fnmatch.fnmatchcase(key, pattern)), Right.NONE)


ALL_RIGHTS = Rights({"*": Right.WRITE})
