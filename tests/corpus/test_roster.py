"""Which names are one person's, and which only fit."""

import sys

import pytest
import regex

from quillprint.corpus.roster import Claimant, Origin, Roster, fits
from quillprint.corpus.values import Author
from quillprint.errors import Reason
from quillprint.names.rules import checked_name, name_key, same_name


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ann Lee", " ANN\xa0 lee"),
        ("Zoë", "Zoe\u0308"),
        ("Zoë", "Zoe\u200d\u0308"),
        *(("O'Brien", f"O{mark}Brien") for mark in "\u2019\u2018\u02bc\xb4`\uff07"),
        *(("Lee-Ray", f"Lee{mark}Ray") for mark in "\u2010\u2011\u2013\u2212"),
        ("Ann Lee", "\ufeffA\u200cnn \u200eLe\xade"),
        ("McKay", "Mckay"),
        ("Sara", "S\u0430r\u0430"),
        ("Ann Lee", "\u0410nn L\u0435e"),
        ("Иван Петров", "Ив\x61н Петр\x6fв"),
    ],
)
def test_what_nobody_can_see_makes_no_other_name(first, second):
    assert same_name(first, second)


def test_every_default_ignorable_character_is_folded(fails):
    for sign in regex.findall(r"\p{Default_Ignorable_Code_Point}", "".join(map(chr, range(sys.maxunicode + 1)))):
        assert name_key(f"An{sign}n") == "ann"
    with fails(Reason.INVALID_REQUEST, "empty"):
        checked_name("\u200b\u3164", "name")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ann Ali", "Anna Li"),
        ("AnnAli", "Anna Li"),
        ("AnnAli", "AnnaLi"),
        ("Ann_Ali", "Anna Li"),
        ("Annali", "Anna Li"),
        ("Li Wei", "Wei Li"),
        ("Zoë Ek", "Zoe Ek"),
        ("bob", "bob_"),
        ("bob_1", "bob1"),
        ("bob1", "bob.1"),
        ("1 23", "12 3"),
        ("สมชายใจดี", "สมชาย ใจดู"),
    ],
)
def test_two_people_do_not_even_fit(first, second):
    assert not fits(first, second)
    assert not fits(second, first)
    assert not Roster([Author(name=first)]).fitting(second)


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("leeann", "Ann Lee"),
        ("leeann", "Lee, Ann"),
        ("leeann", "AnnLee"),
        ("oneilrayzoe", "Zoë O\u2019Neil-Ray"),
        ("o'neil-rayzoë", "Zoë O'Neil-Ray"),
        ("vanderbergannmarie", "Ann Marie van der Berg"),
        ("bjornsoren", "Søren Bjørn"),
        ("JaneAusten", "Jane Austen"),
        ("Jane_Austen", "Jane Austen"),
        ("CormacMcCarthy", "Cormac McCarthy"),
        ("JKRowling", "J K Rowling"),
        ("J.K. Rowling", "J. K. Rowling"),
        ("Student1", "Student 1"),
        ("山田太郎", "山田 太郎"),
        ("ใจดีสมชาย", "สมชาย ใจดี"),
    ],
)
def test_a_name_as_files_have_it_fits_in_either_direction(given, stored):
    assert not same_name(given, stored)
    assert Roster([Author(name=stored)]).fitting(given) == [stored]
    assert Roster([Author(name=given)]).fitting(stored) == [given]


def matched(stored, *claimants):
    matches = Roster(stored).match(claimants)
    return [matches[claimant].author for claimant in claimants]


def canvas(name, number):
    return Claimant(name, (f"canvas:{number}",), Origin.PLATFORM)


def test_two_who_fit_one_author_are_asked_about():
    assert matched([Author(name="annali")], Claimant("Ann Ali"), Claimant("Anna Li")) == ["", ""]
    assert matched([Author(name="Ann Lee")], canvas("leeann", 101), canvas("leeann", 202)) == ["", ""]
    assert matched([], Claimant("annali"), Claimant("Ann Ali"), Claimant("Anna Li")) == ["", "Ann Ali", "Anna Li"]


def test_an_id_settles_it_and_never_joins_two_names_unasked():
    stored = [Author(name="Ann Lee", ids=("canvas:101",)), Author(name="Lee Ann")]
    assert matched(stored, canvas("leeann", 101), canvas("leeann", 202)) == ["Ann Lee", "Lee Ann"]
    assert matched(stored, canvas("ekbo", 101)) == [""]
