"""Who handed in each file of a class export, as far as all of its names together show that."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median

from quillprint.corpus_files.export_names import Submission, submission_of
from quillprint.corpus_files.files import File
from quillprint.names.rules import name_key


def submissions_of(files: Sequence[File]) -> dict[File, Submission]:
    found = {file: submission for file in files if (submission := submission_of(file.path))}
    alike: defaultdict[tuple[str, ...], list[File]] = defaultdict(list)
    for file, submission in found.items():
        if "_" in submission.head:
            alike[*submission.export, submission.head.partition("_")[0]].append(file)
    for group in alike.values():
        users = _users({found[file].head for file in group})
        for file in group:
            found[file] = replace(found[file], name=users[found[file].head], number=users[found[file].head])
    return found


def handed_in_among(files: Sequence[File], others: Sequence[File]) -> dict[File, Submission]:
    """Those of the mails, chats or tables that are in a class's download. Whoever they name, a student handed them in.

    A mail such as `ann_001_20240131_reply.eml` is named like Canvas's, so there one of the `others` must be too.
    """
    named = submissions_of(files)
    in_class = named and any(submission.likely for submission in submissions_of(others).values())
    return {file: submission for file, submission in named.items() if submission.certain or in_class}


def _users(heads: set[str]) -> dict[str, str]:
    """The user in each of Blackboard's "assignment_user", or nothing where the two cannot be told apart.

    The assignment is what all the names start with. A lone name with several underscores could be split anywhere.
    """
    assignment = min((head.rpartition("_")[0] for head in heads), key=len) + "_"
    users = {head: head.removeprefix(assignment) for head in heads}
    shared = all(head.startswith(assignment) for head in heads) and (len(heads) > 1 or assignment.count("_") == 1)
    # "Essay_bob" beside "Essay_2_bob" is two assignments.
    distinct = not any(user.partition("_")[2] in users.values() for user in users.values())
    return users if shared and distinct else dict.fromkeys(heads, "")


def blind_files(submissions: Mapping[File, Submission]) -> set[File]:
    """Returns the files whose names hide the student. In any language, a blind export gives all of its students one
    name."""
    students: defaultdict[tuple[str, ...], set[tuple[str, str]]] = defaultdict(set)
    for submission in submissions.values():
        students[submission.export].add((name_key(submission.name), submission.number))
    alike = {export for export, known in students.items() if len(known) > 1 and len(dict(known)) == 1}
    return {file for file, submission in submissions.items() if submission.blind or submission.export in alike}


def with_namesakes(submissions: Mapping[File, Submission]) -> set[File]:
    """The files under a name that stands for more than one student, where no lasting id tells them apart."""
    passing = {file: submission for file, submission in submissions.items() if not submission.has_lasting_id}
    numbers: defaultdict[tuple[str, ...], defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for submission in passing.values():
        numbers[submission.export][name_key(submission.name)].add(submission.number)
    # Where several Moodle downloads share a folder, every student has several numbers.
    usual = {export: median(map(len, names.values())) for export, names in numbers.items()}
    return {
        file
        for file, submission in passing.items()
        if len(numbers[submission.export][name_key(submission.name)])
        > (usual[submission.export] if " " in submission.name else 1)
    }
