"""A class of students, with passages of presidents' addresses as their essays."""

import csv

from quillprint.client import DocumentHeader
from quillprint.corpus_files.state_of_the_union import addresses_by_president
from tests.texts import addresses, passage

CLASS = [name for name, given in addresses_by_president().items() if len(given) >= 4 and name != "Thomas Jefferson"]
WRITER = "Calvin Coolidge"


def essay(name, number):
    return passage(addresses(name)[number], 1200, start=20)


BOUGHT = essay("Thomas Jefferson", 5)


def essays(names, *numbers):
    return [
        (DocumentHeader(author=name, title=f"essay {number}"), essay(name, number))
        for name in names
        for number in numbers
    ]


def write_table(path, rows):
    """Of messages, each with its author."""
    with path.open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("author", "text"), *rows])
    return path
