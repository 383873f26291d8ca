"""Names in files are pointed out where they link students, and never show one student to another."""

import pytest

from quillprint.provenance.name_forms import Students
from quillprint.provenance.remarks import EarlierFiles, Remark, RemarkCode, remark_sentence, without_names
from quillprint.text.facts import FileFacts

CLASS = [
    f"{first} {last}"
    for first in ("Ann", "Bob", "Cy", "Di", "Ed", "Flo")
    for last in ("Lee", "Ray", "Fox", "Orr", "Day")
]
SHARED, NEW, STUDENTS = RemarkCode


def remarks_on(submissions, earlier):
    return EarlierFiles({student: () for student, _ in submissions} | earlier).remarks_on(submissions)


def by(name):
    return FileFacts(name, name)


@pytest.mark.parametrize("template", ["", "Hill School"])
@pytest.mark.parametrize("bought_before", [False, True])
def test_one_name_links_six_bought_essays(template, bought_before):
    editors = ["Kim Roe"] * 5 + ["ROE, Kim", *CLASS[6:]]
    files = [(one, FileFacts(template or editor, editor)) for one, editor in zip(CLASS, editors, strict=True)]
    earlier = {one: [by(one), facts if bought_before else by("User"), FileFacts()] for one, facts in files}
    expected = [(Remark(SHARED, name, 5), *[Remark(NEW, name, 2)] * (not bought_before)) for name in editors[:6]]
    assert remarks_on(files, earlier) == expected + [()] * 24


def test_files_without_facts_count_as_part_of_the_class():
    files = [(one, by("Kim Roe" if at < 6 else "")) for at, one in enumerate(CLASS)]
    assert remarks_on(files, {}) == [(Remark(SHARED, "Kim Roe", 5),)] * 6 + [()] * 24


@pytest.mark.parametrize(("size", "now", "before"), [(30, 10, 0), (5, 3, 0), (30, 2, 10), (5, 1, 3)])
def test_a_template_is_not_pointed_out(size, now, before):
    files = [(one, by("Ms Hill" if at < now else one)) for at, one in enumerate(CLASS[:size])]
    earlier = {one: [by("Ms Hill" if at < before else one)] for at, one in enumerate(CLASS[:size][::-1])}
    assert not any(remarks_on(files, earlier))


@pytest.mark.parametrize(
    "name",
    [
        *("User", "ADMIN", "user1", "Microsoft Office User", "python-docx", "Windows-Benutzer", "Hewlett-Packard"),
        *("Utilisateur de Microsoft Office", "Usuário do Windows", "Пользователь Windows", "Windows 用户", "LENOVO"),
        *("Microsoft Office ユーザー", "Windows 사용자", "ผู้ใช้ Windows", "(anonymous)", "WindowsUser", "123", "x"),
    ],
)
def test_a_default_is_not_pointed_out(name):
    assert remarks_on([(one, by(name)) for one in CLASS[:2]], {CLASS[0]: [by(CLASS[0])]}) == [(), ()]


FORMS = [
    *(("Ann Lee", name) for name in ("ann lee", "Lee, Ann", "leeann", "AnnLee", "Ann M. Lee", "LEE Ann (Year 12)")),
    *(
        ("Ann Lee", name)
        for name in ("ann.lee@school.example", "alee23", "A. Lee", "Ann", "Ann's MacBook", "HILL\\alee")
    ),
    *(
        ("leeann", "Ann Lee"),
        ("Ed Lau", "laued"),
        ("Al Evans", "aevans"),
        ("alee", "Ann Lee"),
        ("Ann Lee (202)", "Ann Lee"),
        ("Ann Mary Lee", "Ann Lee"),
    ),
    *(("Zoë Müller", "Zoe Mueller"), ("王小明", "小明 王"), ("Sean O'Brien", "sean.obrien"), ("s1234", "S1234")),
]


@pytest.mark.parametrize(("student", "name"), FORMS)
def test_a_students_name_is_shown_to_them_alone(student, name):
    earlier = {student: [by("User")], "Bob Ray": [by("Bob Ray")]}
    assert remarks_on([(student, by(name))], earlier) == [()]
    assert remarks_on([("Bob Ray", by(name))], earlier) == [(Remark(STUDENTS, "", 0),)]
    facts = FileFacts(name, "Bob Ray", program="Word")
    assert without_names(facts, Students(earlier), but=student) == FileFacts(name, program="Word")
    assert without_names(facts, Students([student])) == FileFacts("", "Bob Ray", program="Word")


def test_similar_names_are_told_apart():
    earlier = {"Ann Ali": [by("Ann Ali")], "Anna Li": [], "Ann Fox": []}
    found = [remarks_on([("Ann Ali", by(name))], earlier)[0] for name in ("Anna Li", "Ann", "AA", "Mary Ali")]
    assert found == [(Remark(STUDENTS, "", 0),), (), (), (Remark(NEW, "Mary Ali", 1),)]
    facts = FileFacts("Ann", "Ann Ali; Ann Fox")
    assert without_names(facts, Students(["Ann Fox"]), but="Ann Ali") == FileFacts("Ann")


def test_a_parents_name_is_not_pointed_out_unless_it_is_new():
    for earlier in [], [FileFacts(program="Word")], [by("Mary Lee")]:
        assert remarks_on([("Ann Lee", by("Mary Lee"))], {"Ann Lee": earlier}) == [()]


def test_sentences():
    assert [
        remark_sentence(one) for one in (Remark(SHARED, "Kim", 1), Remark(NEW, "Kim", 2), Remark(STUDENTS, "", 5))
    ] == [
        "The file's properties give the name “Kim”, which is also in the files of 1 other student.",
        "The file's properties give the name “Kim”, which is not in this student's 2 earlier files that give a name.",
        "The file's properties give a name that may be another student's, so it is not shown. It is also in the files "
        "of 5 other students.",
    ]
