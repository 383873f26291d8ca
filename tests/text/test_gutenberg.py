import os
import re
from pathlib import Path

import pytest

from quillprint.client import Outcome
from quillprint.text.reading import read_text

BOOK = '"Produced by whom?" she asked.\n\n' + "It was a long story, and nobody knew how it would end.\n\n" * 30
LICENCE = "You may copy it under the terms of the licence.\n\n"
SMALL_PRINT = f"***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\n{LICENCE}*END*THE SMALL PRINT!*END*\n\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (LICENCE + SMALL_PRINT, "End of The Project Gutenberg Etext of A Story"),
        (f"{SMALL_PRINT}Scanned by A. Reader with\nsome software\n\n", "End Project Gutenberg's A Story"),
        (
            f"{LICENCE}*** START OF THE PROJECT GUTENBERG EBOOK, A STORY ***\n\nEdited by A (a@example.org)\n\n",
            f"*** END OF THE PROJECT GUTENBERG EBOOK, A STORY ***\n{LICENCE}{SMALL_PRINT}",
        ),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK A TITLE OF\nTWO LINES***\n\nTranscriber's Note:\n\nTyped.\n\n",
            "[Illustration: a [small]\nlogo]\n\nTranscriber's Notes:\n\nPage 2: fixed.\n\nEnd of Project Gutenberg's",
        ),
        ("\n\nProduced by David Widger\n\n", ""),
    ],
)
def test_only_the_book_is_kept(before, after):
    assert read_text((before + BOOK + after).encode()).split() == BOOK.split()


def test_an_essay_about_the_project_stays_whole():
    essay = f"Produced by volunteers, Project Gutenberg is old. At the\nend of the Project Gutenberg era...\n\n{BOOK}"
    assert len(read_text(essay.encode()).split()) == len(essay.split())


@pytest.fixture
def downloads():
    if not os.environ.get("GUTENBERG_DOWNLOADS"):
        pytest.skip("needs raw Project Gutenberg downloads: make test GUTENBERG=folder")
    return sorted(Path(os.environ["GUTENBERG_DOWNLOADS"]).glob("*pg[0-9]*"))


def test_no_licence_survives_in_real_downloads(downloads):
    assert downloads
    for file in downloads:
        text = read_text(file.read_bytes(), file.name)
        assert not re.findall(r"(?i)gutenberg|\be-?(?:text|book)|small print!|transcriber|proofread|http", text), file
        assert len(text) > 0.8 * (file.stat().st_size - 25_000), file


def test_two_downloads_of_one_book_are_one_work(downloads, client):
    client.create_corpus()
    numbers = [re.search(r"pg(\d+)", file.name)[1] for file in downloads]
    outcomes = [client.add(file.read_bytes(), author="A", title=file.name).outcome for file in downloads]
    assert outcomes.count(Outcome.ADDED) == len(set(numbers))
