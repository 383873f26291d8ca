"""Whose the texts of a comparison are, by their folders."""

import pytest

from quillprint.client.sides import by_writer, read_side
from quillprint.corpus_files.files import Problems
from quillprint.corpus_files.finding import find_files
from quillprint.errors import Reason

WRITERS = [f"writer {number}" for number in range(12)]


@pytest.fixture
def side(tmp_path):
    def side(kind, names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(name)
        return read_side(find_files([tmp_path], Problems()), Problems(), kind)

    return side


@pytest.mark.parametrize("around", ["", "texts/", "download/texts/"])
@pytest.mark.parametrize("strays", [[], ["README.txt"]])
def test_folders_around_the_writers_folders_make_no_difference(side, around, strays):
    names = [f"{around}{writer}/{title}.txt" for writer in WRITERS for title in ("a", "old/b")]
    writers = by_writer(side("reference", names + strays))
    assert {name: len(texts) for name, texts in writers.items() if name} == dict.fromkeys(WRITERS, 2)


def test_one_writer_s_folders_stay_one_writer_s_among_loose_texts(side):
    names = ["Ann/letters/a.txt", "Ann/essays/b.txt", *(f"{writer}.txt" for writer in WRITERS)]
    assert {name: len(texts) for name, texts in by_writer(side("reference", names)).items()} == {"Ann": 2, "": 12}


def test_a_reference_in_one_inner_folder_is_not_guessed_at(side, fails):
    with fails(Reason.INVALID_REQUEST, "folder 'texts'.* give that folder itself"):
        side("reference", [f"texts/{writer}.txt" for writer in WRITERS])


def test_a_folder_around_two_people_does_not_make_them_one(side, fails):
    with fails(Reason.INVALID_REQUEST, "'Ann' and 'Bo'"):
        side("known", ["texts/Ann/a.txt", "texts/Bo/b.txt"])
