"""Who in a class was not checked, and why: a file that was refused, a photo, or nothing handed in."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from quillprint.answers.values import Screening
from quillprint.corpus.roster import Roster
from quillprint.corpus.values import Author
from quillprint.corpus_files.export_names import submission_of
from quillprint.corpus_files.files import is_picture, no_text
from quillprint.report.ordering import reading_order

NOTHING_HANDED_IN = "Nothing was handed in under this name."


class Unchecked(NamedTuple):
    author: str
    """Empty where nothing says whose file it is."""
    file: str
    """Empty where there is none."""
    cause: str


def unchecked_of(
    screening: Screening, names: Sequence[str], refused: Iterable[Unchecked], passed_over: Iterable[Path]
) -> list[Unchecked]:
    """Each file that got no answer, and then each author of the corpus who has no file.

    `names` are those of the files that were sent, and `refused` the files that could not be. A file that was passed
    over as no text is listed only if it is all that its student handed in.
    """
    sent, absent = {result.author for result in screening.results}, screening.summary.absent_authors
    roll = _Roll([*sent, *absent])
    found = [one._replace(author=roll.spelled(one.author) or roll.owner(Path(one.file))) for one in refused]
    found += [
        Unchecked(result.author, names[result.position], result.failure.message)
        for result in screening.results
        if result.failure
    ]
    accounted = {"", *sent, *(one.author for one in found), *(roll.owner(Path(name)) for name in names)}
    for path in sorted(passed_over, key=lambda path: not is_picture(path)):
        if (author := roll.owner(path)) not in accounted:
            accounted.add(author)
            found.append(Unchecked(author, str(path), str(no_text(path))))
    found.sort(key=lambda one: (reading_order(one.author), reading_order(one.file)))
    return found + [Unchecked(author, "", NOTHING_HANDED_IN) for author in absent if author not in accounted]


class _Roll:
    """The corpus's authors and those who handed in. An export may write a name without its spaces and marks."""

    def __init__(self, authors: Collection[str]) -> None:
        self._roster = Roster(Author(name=author) for author in set(authors))

    def spelled(self, name: str) -> str:
        return self._find(name) or name

    def owner(self, path: Path) -> str:
        """By an export's name, the nearest folder that is named for an author, or the start of the file's name."""
        if (submission := submission_of(path)) and not submission.blind:
            return self.spelled(submission.name)
        return next(filter(None, map(self._find, [*reversed(path.parent.parts), path.stem.partition("_")[0]])), "")

    def _find(self, name: str) -> str:
        found = self._roster.fitting(name)
        return found[0] if len(found) == 1 else ""
