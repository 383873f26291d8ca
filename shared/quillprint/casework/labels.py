"""The limits on what a caller says about a submission."""

from dataclasses import replace

from quillprint.casework.register import ASSIGNMENT
from quillprint.casework.values import Submission
from quillprint.corpus.values import DocumentHeader
from quillprint.names.rules import checked_name, printable


def checked_assignment(name: str) -> str:
    return checked_name(name, "assignment's name", longest=100)


def checked_labels(submission: Submission) -> Submission:
    """Returns the submission with its names tidied. The labels must be such that a known text could have them once it
    is accepted."""
    assignment, file_name = checked_assignment(submission.assignment), printable(submission.file_name)[-300:].strip()
    metadata = {**submission.metadata, ASSIGNMENT: assignment}
    header = DocumentHeader(author=submission.author, title=file_name or "Text", id=submission.id, metadata=metadata)
    header = header.checked()
    return replace(submission, assignment=assignment, author=header.author, file_name=header.title)
