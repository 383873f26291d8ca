"""The right person gets each text, over several runs, and no error tells of anybody else."""

from itertools import count

import pytest

from quillprint.client import Outcome, Reason
from tests.mails import MINE, THEIRS, mail
from tests.texts import addresses, held_back, passage

LAYOUTS = {
    "Canvas": ("leeann", "leeann_{0}_2084902{0}_Essay.txt"),
    "Brightspace": ("Ann Lee", "{0}-77 - Ann Lee - Mar 1, 2026 1015 AM/Essay.txt"),
}


@pytest.fixture
def download(tmp_path):
    """Makes a new folder that holds a new text under each of these names."""
    folders, texts = count(), count()

    def download(*names, table=""):
        folder = tmp_path / f"run{next(folders)}"
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(passage(addresses("Jackson")[0], 200, 250 * next(texts)), encoding="utf-8")
        if table:
            folder.with_suffix(".csv").write_text(table, encoding="utf-8")
        return folder

    return download


def sizes(client):
    return {author.name: author.documents for author in client.authors()}


def test_word_boundaries_count_and_the_invisible_does_not(client, download):
    client.ingest(download("Ann Ali/a.txt", "Anna Li/a.txt", "O'Brien/a.txt", "O\u2019Brien/b.txt"))
    client.ingest(download("Anna L\u200ci/b.txt", "An Nali/a.txt"))
    assert client.remove(author="ann  ali") == 1
    assert sizes(client) == {"An Nali": 1, "Anna Li": 2, "O'Brien": 2}


def test_stylos_capitals_show_the_words(client, download):
    client.ingest(download("AnnAli_One.txt", "AnnaLi_One.txt"))
    client.ingest(download("Anna Li/Two.txt"))
    assert sizes(client) == {"AnnAli": 1, "AnnaLi": 2}


def test_a_name_without_words_is_no_bridge_between_two_people(client, download):
    for name in ("annali", "Ann Ali", "Anna Li", "Ann Ali"):
        client.ingest(download(f"{name}/a.txt"))
    assert sizes(client) == {"Anna Li": 1, "annali": 3}


def test_two_accounts_are_not_joined_by_a_platforms_rule(client, download, tmp_path):
    client.ingest(download("Bo Ek/a.txt", "Cy Ng/a.txt"))
    (tmp_path / "chat.csv").write_text("author,text\nleeann,hello there\nAnn Lee,hi\nAnnLee,bye\n", encoding="utf-8")
    client.ingest(tmp_path / "chat.csv")
    assert sizes(client) == {"Ann Lee": 2, "leeann": 1, "Bo Ek": 1, "Cy Ng": 1}


def test_a_row_names_its_own_folder_only(client, download):
    folder = download("Ann Ali/a.txt", "Anna Li/a.txt", table="folder,author\nAnn Ali,A\nAnna Li,B\n")
    client.ingest(folder, labels=folder.with_suffix(".csv"))
    assert sizes(client) == {"A": 1, "B": 1}


def test_the_command_says_what_it_matched_and_asks_where_two_fit(cli, download):
    cli("ingest", download("Ann Lee/a.txt", "Lee Ann/a.txt", "Jane Austen/a.txt"))
    stylo, canvas = download("JaneAusten_Emma.txt"), download("leeann_101_208490284_Essay.txt")
    assert cli("ingest", stylo, "--dry-run", "--json").lines[0]["author"] == "Jane Austen"
    assert "'JaneAusten' is taken for 'Jane Austen'" in cli("ingest", stylo).err
    asked = cli("ingest", canvas, status=1).err
    assert "could be 'Ann Lee' or 'Lee Ann'" in asked
    assert "--labels" in asked
    answer = download("x.txt", table="file,author\n101,Lee Ann\n").with_suffix(".csv")
    cli("ingest", canvas, "--labels", answer)
    assert cli("ingest", download("leeann_101_208490999_Next.txt"), "--json").lines[0]["author"] == "Lee Ann"


@pytest.mark.parametrize(("name", "layout"), LAYOUTS.values(), ids=LAYOUTS)
def test_namesakes_of_separate_downloads_stay_apart(name, layout, client, download, cli, address, tmp_path):
    client.ingest(download(layout.format(101)))
    assert "kept apart" in client.ingest(download(layout.format(202))).files[0].note
    client.ingest(download(layout.format(202)))
    assert sizes(client) == {name: 1, f"{name} (202)": 2}
    client.rename(f"{name} (202)", "Student B")
    cli("export", tmp_path / "out", "--server", address, "--corpus", client.corpus)
    client.delete_corpus()
    client.ingest(tmp_path / "out")
    client.ingest(download(layout.format(202)), download(layout.format(101)))
    assert sizes(client) == {name: 2, "Student B": 3}


def test_a_download_without_ids_asks_about_namesakes(client, download, fails):
    moodle = "Ann Lee_{}_assignsubmission_file_/Essay.txt"
    for number, student in (11, "s1"), (12, "s2"), (13, "s1"):
        folder = download(moodle.format(number), table=f"Identifier,Full name,ID number\n{number},Ann Lee,{student}\n")
        client.ingest(folder, labels=folder.with_suffix(".csv"))
    assert sizes(client) == {"Ann Lee": 2, "Ann Lee (s2)": 1}
    with fails(Reason.INVALID_REQUEST, r"'Ann Lee' or 'Ann Lee \(s2\)'"):
        client.ingest(download(moodle.format(14)))


def test_blackboards_user_names_keep_a_tables_namesakes_apart(client, download):
    for user in ("alee", "alee2", "alee"):
        folder = download(f"Essay_{user}_attempt_2026-03-01-10-15-00_a.txt", table=f"file,author\n{user},Ann Lee\n")
        client.ingest(folder, labels=folder.with_suffix(".csv"))
    client.ingest(download("Essay_alee2_attempt_2026-03-08-10-15-00_a.txt"))
    assert sizes(client) == {"Ann Lee": 2, "Ann Lee (alee2)": 2}


def test_a_document_that_is_sent_again_learns_its_students_id(client, download):
    folder = download("leeann_101_208490284_Essay.txt")
    client.ingest(folder, author="leeann")
    assert client.ingest(folder).files[0].outcome is Outcome.UNCHANGED
    assert next(client.authors()).ids == ("canvas:101",)


def test_a_question_goes_by_a_fitting_name_and_a_removal_never(small, fails):
    small.rename("Reagan", "Ronald Reagan")
    assert small.verify(held_back("Reagan"), author="reaganronald").author == "Ronald Reagan"
    for name in ("reaganronald", "RonaldReagan"):
        with fails(Reason.AUTHOR_NOT_FOUND):
            small.remove(author=name)
        with fails(Reason.AUTHOR_NOT_FOUND):
            small.rename(name, "Jefferson", merge=True)
    small.rename("Coolidge", "Reagan Ronald")
    with fails(Reason.AUTHOR_NOT_FOUND, "'Reagan Ronald' or 'Ronald Reagan'"):
        small.verify(held_back("Reagan"), author="reaganronald")


def test_no_error_names_anybody_else(cli, download):
    folder = download("Ann Lee/Essay.txt", "Anna Leen/Essay.txt", "Anna Leen/Anna Leen.txt", "Bo Ek/Essay.txt")
    cli("ingest", folder)
    cli("ingest", folder / "Bo Ek", "--author", "x", "--corpus", "Anna Leen")
    cli("remove", "--author", "Ann Lee")
    for arguments in [
        ("remove", "--author", "Ann Lee"),
        ("remove", "--title", "Ann Lee"),
        ("remove", "--title", "Essay"),
        ("list", "--author", "Ann Lee"),
        ("rename", "Ann Lee", "X"),
        ("verify", folder / "Ann Lee", "--author", "Ann Lee"),
        ("corpus", "delete", "Ann Lee", "--yes"),
    ]:
        run = cli(*arguments, status=1)
        assert "Leen" not in run.out + run.err


@pytest.mark.parametrize(("later", "authors"), [("Ann", 1), ("Lee, Ann", 1), ("", 1), ("Bob via List", 2)])
def test_a_sender_is_known_again_by_address(client, tmp_path, later, authors):
    for number, (name, text) in enumerate([("Ann Lee", MINE), (later, THEIRS)]):
        (tmp_path / f"{number}.eml").write_bytes(mail(f"{text} " * 15, f'"{name}" <ann@example.org>'))
        corpus = client.ingest(tmp_path / f"{number}.eml").corpus
    assert corpus.authors == authors


def test_a_row_of_invisible_characters_is_passed_over(client, tmp_path):
    (table := tmp_path / "chat.csv").write_text("author,text\nAnn,see you there\nAnn,\u200b\n", encoding="utf-8")
    assert [file.error for file in client.ingest(table).files] == [None]
