"""Which of the names in a class's files are worth pointing out. No remark enters a verdict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from quillprint.provenance.name_forms import Fit, Students, fit_of, is_default, spelling_key
from quillprint.provenance.values import Remark, RemarkCode
from quillprint.text.facts import FileFacts

_MANY_STUDENTS = 10
"""A name in the earlier files of this many is a template's, however large the school."""
_fit, _key, _is_default = lru_cache(8192)(fit_of), lru_cache(8192)(spelling_key), lru_cache(8192)(is_default)


class EarlierFiles:
    """The names in a corpus's known files, worked out once for any number of classes."""

    def __init__(self, files: Mapping[str, Sequence[FileFacts]]) -> None:
        """Takes the facts of each student's known files. Only the names of those who are keys are withheld."""
        self.students = Students(files)
        self._holders = self._holders_among((one, facts) for one, own in files.items() for facts in own)
        self._named = {one: sum(bool(facts.author or facts.last_editor) for facts in own) for one, own in files.items()}
        self._with_files = sum(map(any, files.values()))

    def remarks_on(self, submissions: Sequence[tuple[str, FileFacts]]) -> list[tuple[Remark, ...]]:
        """The remarks on each submission of a class, in order. Each is its claimed student and its facts, also where
        it has none."""
        in_class, sharers = len({student for student, _ in submissions}), {}
        for key, now in self._holders_among(submissions).items():
            before = self._holders.get(key, set())
            of_template = _is_much(len(now), in_class) or _is_much(len(before), self._with_files)
            if not of_template and len(before) < _MANY_STUDENTS:
                sharers[key] = len(now | before) - 1
        return [tuple(dict.fromkeys(self._remarks(student, facts, sharers))) for student, facts in submissions]

    def _remarks(self, student: str, facts: FileFacts, sharers: Mapping[str, int]) -> Iterator[Remark]:
        for key, name in self._others_names(student, facts).items():
            if key not in sharers:
                continue
            differing = 0 if student in self._holders.get(key, ()) else self._named.get(student, 0)
            counts = {RemarkCode.SHARED_NAME: sharers[key], RemarkCode.NEW_NAME: differing}
            if not (closest := self.students.closest(name)[0]):
                yield from (Remark(code, name, count) for code, count in counts.items() if count)
            elif closest > Fit.PART or any(counts.values()):  # a first name alone may as well be a parent's
                yield Remark(RemarkCode.OTHER_STUDENTS_NAME, "", sharers[key])

    def _others_names(self, student: str, facts: FileFacts) -> dict[str, str]:
        """By their keys, the file's names that are neither a default nor the student's own."""
        names = (name for name in (facts.author, facts.last_editor) if name and not _is_default(name))
        others = (name for name in names if _fit(name, student) < max(self.students.closest(name)[0], Fit.PART))
        return {_key(name): name for name in others}

    def _holders_among(self, files: Iterable[tuple[str, FileFacts]]) -> dict[str, set[str]]:
        found: defaultdict[str, set[str]] = defaultdict(set)
        for student, facts in files:
            for key in self._others_names(student, facts):
                found[key].add(student)
        return dict(found)


def _is_much(holders: int, students: int) -> bool:
    """Whether so many have a name that it is a template's: most of a small group, or a third of a larger one."""
    return (holders >= 3 and 2 * holders > students) or (holders >= 8 and 3 * holders >= students)


def without_names(facts: FileFacts, students: Students, *, but: str = "") -> FileFacts:
    """The facts with an author or last editor blanked who may be one of these students.

    `but` is the student whose file it is. Their own name stays, unless another student's stands beside it.
    """

    def shown(name: str) -> str:
        fit, fitting = students.closest(name)
        own = _fit(name, but)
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
