"""The order in which lists of names are shown to a person."""

import re

from quillprint.names.rules import name_key


def reading_order(name: object) -> str:
    """A key for sorting that ignores case and takes numbers by size, so that “row 2” comes before “Row 10”."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name_key(str(name)))
