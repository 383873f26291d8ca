"""Small corpora of real prose."""

from quillprint.evaluation.texts import Text
from tests.texts import addresses, passage

AUTHORS = ("Jefferson", "Grant", "Coolidge", "Reagan")


def text(content, author, title):
    return Text.of(content, author=author, title=title, words=len(content.split()))


def essays(authors=AUTHORS, count=4, words=700):
    return [
        text(passage(address, words, 300), author, f"essay {number}")
        for author in authors
        for number, address in enumerate(addresses(author)[:count])
    ]


def edited(content, every=8):
    """So heavily that ingest takes it for a new document."""
    return " ".join("indeed" if index % every == 0 else word for index, word in enumerate(content.split()))
