"""What a caller who may only ask is shown of an answer: no stored text, and nobody's name but that of the claimed
author and those of the verdict or its candidates.

Numbers and codes can neither quote nor name, so they pass. A field of text is emptied unless it is listed here.
"""

from collections.abc import Callable, Collection
from typing import Any

from google.protobuf.message import Message

from quillprint.answers.reasons import VerdictReason, in_words
from quillprint.corpus.values import Failure
from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.rpc.wire import from_wire, to_wire
from quillprint.v1 import classifier_pb2, common_pb2, evidence_pb2


def _fields(**by_message: str) -> frozenset[str]:
    return frozenset(f"quillprint.v1.{name}.{field}" for name, own in by_message.items() for field in own.split())


SHOWN = _fields(
    AttributeResponse="author reason release",
    Candidate="author",
    CompareResponse="reason population features release",
    Corpus="name language",
    Document="author",
    Evidence="first second timeline_authors",
    Example="before found after",
    Failure="message",
    FileFacts="author last_editor created modified program",
    GetPreconditionResponse="precondition",
    Habit="feature favours",
    ListCorporaResponse="next_page_token",
    Measure="mark",
    Part="text",
    Profile="name features",
    ReferenceText="name digest",
    Remark="name",
    Screened="author submission_id file_sha256",
    Segment="author first_words source_author source_title",
    SegmentResponse="reason release",
    Usage="form",
    VerdictReason="numbers names",
    VerifyResponse="author reason population other_author release case",
)
"""The fields of text that stay, as far as `_trim` leaves them."""
WITHHELD = _fields(
    Corpus="notes",
    Document="id title metadata text_sha256",
    Evidence="passages",
    Segment="reason",
    ScreenSummary="absent absent_authors",
    Screened="document name matches",
)
"""The fields that are emptied whatever they hold. A test wants each field of text in one of the two lists."""
_NO_TITLE, _NO_NAME = "(withheld)", "another author"
_PLAIN_NAMES = {"others", "population", "profile", "side"}
"""The keys of a reason's names that hold nobody's name but a candidate's."""
_PLAIN_FAILURES = {
    Reason.INVALID_REQUEST,
    Reason.UNREADABLE_FILE,
    Reason.TEXT_TOO_SHORT,
    Reason.FILE_TOO_LARGE,
    Reason.CORPUS_NOT_FOUND,
    Reason.SETTINGS_CONFLICT,
    Reason.TOO_FEW_AUTHORS,
    Reason.NOT_PUBLISHED,
    Reason.NEWER_FORMAT,
    Reason.VERSION_RETIRED,
    Reason.STORE_UNAVAILABLE,
    Reason.SERVICE_UNAVAILABLE,
    Reason.DEADLINE_EXCEEDED,
    Reason.WRONG_LANGUAGE,
    Reason.MISSING_EXTRA,
    Reason.READ_ONLY,
    Reason.ASK_ONLY,
    Reason.OVERLOADED,
    Reason.CHANGED_SINCE,
    Reason.ASSIGNMENT_NOT_FOUND,
    Reason.CASE_NOT_FOUND,
}
"""The failures whose messages speak of no stored author or text."""


def withhold(message: Message) -> None:
    """Takes out of any message, in place, what a caller who may only ask must not see."""
    if (name := message.DESCRIPTOR.name) in _NAMED_BY:
        _trim(message, _NAMED_BY[name](message))
    elif isinstance(message, common_pb2.Failure):
        error = error_for_asker(from_wire(message, Failure).as_error())
        message.CopyFrom(to_wire(Failure.of(error), common_pb2.Failure))
    for field, value in message.ListFields():
        if field.full_name in WITHHELD or (holds_text(field) and field.full_name not in SHOWN):
            message.ClearField(field.name)
        elif field.message_type and not holds_text(field):
            for part in value if field.is_repeated else [value]:
                withhold(part)


def holds_text(field: Any) -> bool:
    """A map counts, for its keys."""
    is_map = field.message_type and field.message_type.GetOptions().map_entry
    return bool(is_map) or field.type in (field.TYPE_STRING, field.TYPE_BYTES)


def error_for_asker(error: QuillprintError) -> QuillprintError:
    if error.reason in _PLAIN_FAILURES or error.remedy is Remedy.CORRECT_NAME:
        return error
    if error.reason is Reason.AUTHOR_NOT_FOUND:
        message = "The corpus has no author of this name, or several whom it fits. Give the name as it is stored."
    else:
        message = f"The call failed with {error.reason.name}. Only a caller who may read the corpus is told more."
    return QuillprintError(error.reason, message)


_NAMED_BY: dict[str, Callable[[Any], set[str]]] = {
    "AttributeResponse": lambda answer: {answer.author, *(candidate.author for candidate in answer.candidates)},
    "VerifyResponse": lambda answer: {answer.author, answer.other_author},
    "SegmentResponse": lambda answer: {segment.author for segment in answer.segments},
    "CompareResponse": lambda answer: {"the known writer"},
}
"""Whom each kind of answer may name."""


def _trim(answer: Any, named: Collection[str]) -> None:
    """Takes out the parts of an answer that speak of anybody else, or that have words of a stored text."""
    _trim_reasons(answer, named)
    _trim_evidence(answer.evidence, named)
    if isinstance(answer, classifier_pb2.AttributeResponse):
        for candidates in (answer.pknn_candidates, *(fragment.candidates for fragment in answer.fragments)):
            _keep(candidates, lambda candidate: candidate.author in named)
    if isinstance(answer, classifier_pb2.SegmentResponse):
        for copy in (segment for segment in answer.segments if segment.source_author):
            copy.source_author = copy.source_author if copy.source_author in named else _NO_NAME
            copy.source_title = _NO_TITLE
    if isinstance(answer, classifier_pb2.CompareResponse):  # its known texts are the caller's own
        return
    for habit in answer.evidence.habits:
        habit.ClearField("known_example")
        habit.ClearField("second_example")
    if answer.evidence.HasField("side_by_side"):
        beside = answer.evidence.side_by_side
        _keep(beside.phrases, lambda phrase: phrase.questioned)
        for row in (
            *beside.measures,
            *beside.phrases,
            *(one for choice in beside.spellings for one in choice.variants),
        ):
            row.ClearField("known_example")


def _trim_reasons(answer: Any, named: Collection[str]) -> None:
    for reason in answer.reasons:
        for key, name in list(reason.names.items()):
            if key not in _PLAIN_NAMES and not (key == "author" and name in named):
                reason.names[key] = _NO_NAME if key == "author" else _NO_TITLE
    answer.reason = in_words([from_wire(reason, VerdictReason) for reason in answer.reasons])


def _trim_evidence(evidence: evidence_pb2.Evidence, named: Collection[str]) -> None:
    for repeat in evidence.repeats:
        if repeat.document.author not in named:
            repeat.ClearField("document")
    _keep(evidence.reference.texts, lambda text: text.HasField("position"))  # the caller's own files
    shown = {evidence.first, evidence.second} <= {*named, ""}
    if not shown:
        evidence.first = evidence.second = ""
    for habit in evidence.habits if evidence.HasField("split") else ():
        if not (shown and habit.in_text):  # the parts must still sum to the score
            evidence.split.rest += habit.contribution
            evidence.split.other_habits += 1
    _keep(evidence.habits, lambda habit: shown and habit.in_text)  # so each is a word of the caller's own text
    columns = [column for column, author in enumerate(evidence.timeline_authors) if author in named]
    evidence.timeline_authors[:] = [evidence.timeline_authors[column] for column in columns]
    if not columns:
        del evidence.timeline[:]
    for point in evidence.timeline:
        point.scores[:] = [point.scores[column] for column in columns]


def _keep(items: Any, wanted: Callable[[Any], object]) -> None:
    for index in reversed(range(len(items))):
        if not wanted(items[index]):
            del items[index]
