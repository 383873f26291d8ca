"""Which of the names in a class's files are worth pointing out. No remark enters a verdict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache

from quillprint.provenance.name_forms import Fit, Students, fit_of, is_default, spelling_key
from quillprint.text.facts import FileFacts

_MANY_STUDENTS = 10
"""A name in the earlier files of this many is a template's, however large the school."""


class RemarkCode(StrEnum):
    SHARED_NAME = "shared_name"
    """The files of `count` other students give the name too, in this class or earlier."""
    NEW_NAME = "new_name"
    """`count` of the student's earlier files give names, and none gives this one."""
    OTHER_STUDENTS_NAME = "other_students_name"
    """The name fits another student, and is withheld. `count` is as for a shared name, leaving out that student."""


@dataclass(frozen=True)
class Remark:
    code: RemarkCode
    name: str
    """The author or last editor, as this file spells it. Empty where it may be another student's."""
    count: int


def remarks_on(
    submissions: Sequence[tuple[str, FileFacts]], earlier: Mapping[str, Sequence[FileFacts]]
) -> list[tuple[Remark, ...]]:
    """The remarks on each submission of a class, in order. The time is linear in the number of files.

    A submission is its claimed student and its facts, also where it has none. `earlier` has the facts of each student's
    known files, less any that is one of these submissions. It must have a key for every student of the corpus, so that
    their names are withheld. Both spell a student's name in the same way.
    """
    in_class = {student for student, _ in submissions}
    students, fit, key_of, default = (
        Students([*in_class, *earlier]),
        cache(fit_of),
        cache(spelling_key),
        cache(is_default),
    )

    def others_names(student: str, facts: FileFacts) -> dict[str, str]:
        """By their keys, the file's names that are neither a default nor the student's own."""
        names = (name for name in (facts.author, facts.last_editor) if name and not default(name))
        return {key_of(name): name for name in names if fit(name, student) < max(students.closest(name)[0], Fit.PART)}

    def holders(files: Iterable[tuple[str, FileFacts]]) -> defaultdict[str, set[str]]:
        found: defaultdict[str, set[str]] = defaultdict(set)
        for student, facts in files:
            for key in others_names(student, facts):
                found[key].add(student)
        return found

    now, before = holders(submissions), holders((one, facts) for one, files in earlier.items() for facts in files)
    named_files = {
        one: sum(bool(facts.author or facts.last_editor) for facts in files) for one, files in earlier.items()
    }
    with_earlier = sum(map(any, earlier.values()))
    sharers = {
        key: len(now[key] | before[key]) - 1
        for key in now
        if not _is_much(len(now[key]), len(in_class))
        and not _is_much(len(before[key]), with_earlier)
        and len(before[key]) < _MANY_STUDENTS
    }

    def remarks(student: str, facts: FileFacts) -> Iterator[Remark]:
        for key, name in others_names(student, facts).items():
            if key not in sharers:
                continue
            differing = 0 if student in before[key] else named_files.get(student, 0)
            counts = {RemarkCode.SHARED_NAME: sharers[key], RemarkCode.NEW_NAME: differing}
            if not (closest := students.closest(name)[0]):
                yield from (Remark(code, name, count) for code, count in counts.items() if count)
            elif closest > Fit.PART or any(counts.values()):  # a first name alone may as well be a parent's
                yield Remark(RemarkCode.OTHER_STUDENTS_NAME, "", sharers[key])

    return [tuple(dict.fromkeys(remarks(student, facts))) for student, facts in submissions]


def _is_much(holders: int, students: int) -> bool:
    """Whether so many have a name that it is a template's: most of a small group, or a third of a larger one."""
    return (holders >= 3 and 2 * holders > students) or (holders >= 8 and 3 * holders >= students)


def without_names(facts: FileFacts, students: Students, *, but: str = "") -> FileFacts:
    """The facts with an author or last editor blanked who may be one of these students.

    `but` is the student whose file it is. Their own name stays, unless another student's stands beside it.
    """

    def shown(name: str) -> str:
        fit, fitting = students.closest(name)
        own = fit_of(name, but)
        beside_another = fit is Fit.WHOLE and fitting != {but}
        return name if not fit or own > fit or (own == fit and not beside_another) else ""

    return replace(facts, author=shown(facts.author), last_editor=shown(facts.last_editor))


def remark_sentence(remark: Remark) -> str:
    """It says what the files give, and draws no conclusion."""
    others = "1 other student" if remark.count == 1 else f"{remark.count:,} other students"
    if remark.code is RemarkCode.OTHER_STUDENTS_NAME:
        also = f" It is also in the files of {others}." if remark.count else ""
        return f"The file's properties give a name that may be another student's, so it is not shown.{also}"
    start = f"The file's properties give the name “{remark.name}”"
    if remark.code is RemarkCode.SHARED_NAME:
        return f"{start}, which is also in the files of {others}."
    files = "earlier file that gives" if remark.count == 1 else f"{remark.count:,} earlier files that give"
    return f"{start}, which is not in this student's {files} a name."
