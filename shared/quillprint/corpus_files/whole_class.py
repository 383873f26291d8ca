"""Noticing a class's download in a layout that is not known, which folders or names would give the wrong authors."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from quillprint.corpus_files.files import File
from quillprint.errors import Remedy, require
from quillprint.names.rules import name_key

_ASSIGNMENT = re.compile(
    r"(?:.*[\W_])?(?:essay|assignment|homework|coursework|submission|gradebook|classroom|turnitin|exam|midterm|hw)s?"
    r"(?:[\W_\d].*)?",
    re.I,
)
_PAPER_NUMBER = re.compile(r"\d{9,10}(?: - |[-_])\D")  # as Turnitin numbers papers
_A_CLASS = 5
_WAY_OUT = "so nothing was done. Give a label table or, if one person wrote them all, their name."


def check_name_rule(authors: Sequence[str]) -> None:
    """Takes the start of each file's name."""
    for author in authors:
        require(
            " - " not in author and not _PAPER_NUMBER.match(f"{author}_x"),
            f"{author!r} looks like part of a class's download, and not like an author, {_WAY_OUT}",
            Remedy.GIVE_AUTHORS,
        )
    counts = Counter(map(name_key, authors))
    for author in dict.fromkeys(authors):
        alone, count = len(counts) == 1, counts[name_key(author)]
        suspect = _ASSIGNMENT.fullmatch(author) or (alone and (count >= _A_CLASS or re.search(r"\d", author)))
        require(
            count < 2 or not suspect,
            f"{count:,} files would get the one author {author!r}, as a whole class's would, {_WAY_OUT}",
            Remedy.GIVE_AUTHORS,
        )


def check_folder_rule(files: Sequence[File]) -> None:
    names: defaultdict[str, list[str]] = defaultdict(list)
    for file in files:
        if file.below:
            names[file.below[0]].append(file.path.stem)
    people = {folder: _people(stems) for folder, stems in names.items()}
    folders_of = Counter(person for found in people.values() for person in found)
    for folder, stems in names.items():
        # Books are named "Title - Author" too, but no title is in several authors' folders.
        recur = 2 * sum(folders_of[person] > 1 for person in people[folder]) > len(people[folder])
        copies = len(people[folder]) > 1 and (len(names) == 1 or recur)
        numbered = 2 * sum(bool(_PAPER_NUMBER.match(stem)) and " - " in stem for stem in stems) > len(stems)
        require(
            len(stems) < 2 or not (copies or numbered or _ASSIGNMENT.fullmatch(folder)),
            f"The folder {folder!r} looks like a whole class's work, and not like one author's, {_WAY_OUT}",
            Remedy.GIVE_AUTHORS,
        )


def _people(stems: Sequence[str]) -> set[str]:
    """Google Classroom names each student's copy "Student - Assignment"."""
    halves = [stem.partition(" - ") for stem in stems]
    title, count = Counter(title for _, _, title in halves).most_common(1)[0]
    found = {person for person, _, other in halves if other == title and not re.search(r"\d", person)}
    return found if title and 2 * count >= len(stems) else set()
