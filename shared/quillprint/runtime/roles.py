"""Which services a process runs."""

from enum import StrEnum


class Role(StrEnum):
    ALL = "all"
    INGEST = "ingest"
    SEARCH = "search"
    CLASSIFIER = "classifier"
