"""Real texts for tests: State of the Union addresses."""

from functools import cache

from quillprint.client import DocumentHeader
from quillprint.corpus_files.state_of_the_union import addresses_by_president

PRESIDENTS = {
    "Jefferson": "Thomas Jefferson",
    "Jackson": "Andrew Jackson",
    "Grant": "Ulysses S. Grant",
    "Wilson": "Woodrow Wilson",
    "Coolidge": "Calvin Coolidge",
    "Truman": "Harry S. Truman",
    "Reagan": "Ronald Reagan",
    "Obama": "Barack Obama",
}
KNOWN = ("Jefferson", "Jackson", "Grant", "Coolidge", "Truman", "Reagan")
HELD_BACK = 2


@cache
def addresses(name):
    return [one.path.read_text(encoding="utf-8") for one in addresses_by_president()[PRESIDENTS.get(name, name)]]


def held_back(name):
    return addresses(name)[HELD_BACK]


def known(*names, count=5):
    """The first addresses of each, but for the one held back."""
    return [
        (DocumentHeader(author=name, title=f"address {number}"), text)
        for name in names
        for number, text in enumerate(addresses(name)[: count + 1])
        if number != HELD_BACK
    ]


def passage(text, words, start=100):
    return " ".join(text.split()[start : start + words])


def write_folder(folder, documents):
    for header, text in documents:
        (folder / header.author).mkdir(parents=True, exist_ok=True)
        (folder / header.author / f"{header.title}.txt").write_text(text, encoding="utf-8")
    return folder
