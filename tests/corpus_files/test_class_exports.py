from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quillprint.corpus_files.files import File, Problems
from quillprint.corpus_files.finding import find_files
from quillprint.corpus_files.labels import label
from quillprint.errors import Reason

LAYOUTS = {
    "Moodle": "{name}_{number}_assignsubmission_file_/{title}.txt",
    "flat Moodle": "{name}_{number}_assignsubmission_file_{title}.txt",
    "Canvas": "{user}_LATE_{number}_2084902{number}_{title}.txt",
    "Blackboard": "{assignment}_{user}_attempt_2026-03-01-10-15-00_{title}.txt",
    "Brightspace": "{number}-202 - {name} - Mar 1, 2026 1015 AM/{title}.txt",
    "flat Brightspace": "{number}-202 - {name} - 1 March 2026 915 PM - {title}.txt",
}
NAMES = ["Ann Lee", "Zoë O'Neil-Ray", "Bo Ek Jr.", "สมชาย ใจดี", "Anona Teamer", "May March"]


def authors(*paths, table=None):
    """The author of each file, and None for one that is refused."""
    files = [File(Path("/export", path), Path(path).parts[:-1]) for path in paths]
    found = {known.file: known.author for known in label(files, None, Problems(), table=table)[0]}
    return [found.get(file) for file in files]


@given(
    st.sampled_from(list(LAYOUTS.values())),
    st.lists(st.sampled_from(NAMES), min_size=2, unique=True),
    st.sampled_from(["Essay 1", "Unit_2_essay", "2026 - Final"]),
    st.lists(st.sampled_from(["essay", "My_final_v2", "Lee - Essay 1", "1_234567_x", "attempt"]), min_size=6),
)
def test_each_student_gets_their_own_files(layout, names, assignment, titles):
    users = ["".join(filter(str.isalpha, name.lower())) for name in names]
    paths = [
        layout.format(name=name, user=user, number=100 + at, assignment=assignment, title=titles[at])
        for at, (name, user) in enumerate(zip(names, users, strict=True))
    ]
    assert authors(*paths) == (users if "{user}" in layout else names)


def blackboard(*heads):
    return [f"{head}_attempt_2026-03-01-10-15-00_essay.txt" for head in heads]


def test_blackboards_user_names_may_hold_underscores(tmp_path, fails):
    assert authors(*blackboard("Essay 1_a_lee", "Essay 1_b_lee", "Essay 1_cy")) == ["a_lee", "b_lee", "cy"]
    unclear = blackboard("Essay 1_a_lee", "Essay 1_b_lee")
    with fails(Reason.INVALID_REQUEST, "label table"):
        authors(*unclear)
    (tmp_path / "l.csv").write_text("file,author\na_lee,Ann\nb_lee,Bob\n")
    assert authors(*unclear, table=tmp_path / "l.csv") == ["Ann", "Bob"]


def test_a_platforms_own_files_are_passed_over(tmp_path):
    essays = [*blackboard("Essay 1_alee"), "b/101-202 - Ann Lee - Mar 1, 2026 1015 AM/index.html"]
    for name in [*essays, "Essay 1_alee_attempt_2026-03-01-10-15-00.txt", "b/index.html", "leeann_41_link.html"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x")
    assert [file.path for file in find_files([tmp_path], Problems())] == [tmp_path / name for name in essays]


@pytest.mark.parametrize(
    "layout",
    [
        "LATE_anon_{}_9001_essay.txt",
        "anon_xY{}z_text.html",
        "Þátttakandi_{}_assignsubmission_file_/essay.txt",
        "Participante anónimo_{}_assignsubmission_file_/essay.txt",
        "{0}-202 - Anonymous User {0} - Mar 1, 2026 1015 AM/essay.txt",
    ],
)
def test_a_blind_export_asks_for_a_table(layout, fails):
    with fails(Reason.INVALID_REQUEST, "blind export"):
        authors(layout.format(41), layout.format(42))


def test_an_anonymous_canvas_export_is_labelled_by_its_ids(tmp_path):
    (tmp_path / "l.csv").write_text("file,author\nxY7Qz,Ann\n")
    assert authors("LATE_anon_xY7Qz_9001_essay.txt", table=tmp_path / "l.csv") == ["Ann"]


@pytest.mark.parametrize(
    ("layout", "group"),
    [
        ("{}_assignsubmission_file/essay.txt", "Group B_7"),
        ("{}_assignsubmission_file/essay.txt", "Gruppe 2-Bo Ek_7"),
        ("{}_assignsubmission_file/essay.txt", "Standardgrupp"),
        ("{}_208490284_essay.txt", "projectgroup3_777"),
    ],
)
def test_a_group_is_not_one_writer(layout, group):
    assert authors(layout.format("lee_123"), layout.format(group)) == ["lee", None]


@pytest.mark.parametrize(
    "paths",
    [
        ["Ferries 1_alee.txt", "Ferries 1_bek.txt"],
        [f"Ferries_{user}.txt" for user in "abcde"],
        ["Essay 1/mine.txt", "Essay 1/ferry.txt", "Essay 2/boat.txt"],
        ["Ann Lee - Ferries_v1.docx", "Bo Ek - Ferries_v1.docx"],
        ["Ferries/Ann Lee - Ferries.docx", "Ferries/Bo Ek - Ferries.docx"],
        [f"{topic}/{name} - {topic}.docx" for topic in ("Ferries", "Bridges") for name in NAMES],
        ["Ferries/1234567890 - Ann Lee - mine.docx", "Ferries/1234567891 - Bo Ek - boat.docx"],
        ["1234567890_mine.docx", "1234567891_boat.docx"],
    ],
)
def test_a_class_in_an_unknown_layout_is_asked_about(paths, fails):
    with fails(Reason.INVALID_REQUEST, "class"):
        authors(*paths)


def test_an_authors_own_books_are_no_class():
    assert authors("Austen_Emma.txt", "Austen_Persuasion.txt") == ["Austen"] * 2
    assert authors(*(f"Austen/{number}.txt" for number in range(9))) == ["Austen"] * 9
    books = ["Austen/Emma - Austen.txt", "Austen/Sanditon - Austen.txt", "Eliot/Romola - Eliot.txt"]
    assert authors(*books) == ["Austen", "Austen", "Eliot"]
