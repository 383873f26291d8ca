"""A remark on a file's properties, as a plain value. It mirrors provenance.proto."""

from dataclasses import dataclass
from enum import StrEnum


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
