"""Every way a call can fail. A message says what was seen, the limit, and what to change."""

from collections.abc import Sequence
from enum import Enum, auto


class Reason(Enum):
    """Each has a twin in `common.proto`, and holds a label and the name of its gRPC status code."""

    INVALID_REQUEST = "request", "INVALID_ARGUMENT"
    UNREADABLE_FILE = "unreadable", "INVALID_ARGUMENT"
    TEXT_TOO_SHORT = "short", "INVALID_ARGUMENT"
    FILE_TOO_LARGE = "large", "INVALID_ARGUMENT"
    CORPUS_NOT_FOUND = "corpus", "NOT_FOUND"
    AUTHOR_NOT_FOUND = "author", "NOT_FOUND"
    DOCUMENT_NOT_FOUND = "document", "NOT_FOUND"
    JOB_NOT_FOUND = "job", "NOT_FOUND"
    DUPLICATE_TEXT = "text", "ALREADY_EXISTS"
    AUTHOR_EXISTS = "author", "ALREADY_EXISTS"
    AMBIGUOUS_TITLE = "title", "FAILED_PRECONDITION"
    SETTINGS_CONFLICT = "settings", "FAILED_PRECONDITION"
    TOO_FEW_AUTHORS = "authors", "FAILED_PRECONDITION"
    NOT_PUBLISHED = "generation", "FAILED_PRECONDITION"
    NEWER_FORMAT = "format", "FAILED_PRECONDITION"
    VERSION_RETIRED = "version", "ABORTED"
    STORE_UNAVAILABLE = "store", "UNAVAILABLE"
    SERVICE_UNAVAILABLE = "service", "UNAVAILABLE"
    DEADLINE_EXCEEDED = "deadline", "DEADLINE_EXCEEDED"
    INTERNAL = "fault", "INTERNAL"
    WRONG_LANGUAGE = "language", "INVALID_ARGUMENT"
    MISSING_EXTRA = "extra", "FAILED_PRECONDITION"
    BAD_TOKEN = "token", "UNAUTHENTICATED"
    ASK_ONLY = "right", "PERMISSION_DENIED"
    READ_ONLY = "token", "PERMISSION_DENIED"
    OVERLOADED = "queue", "RESOURCE_EXHAUSTED"
    CHANGED_SINCE = "precondition", "FAILED_PRECONDITION"
    ASSIGNMENT_NOT_FOUND = "assignment", "NOT_FOUND"
    CASE_NOT_FOUND = "case", "NOT_FOUND"
    NEEDS_CONFIRMATION = "confirmation", "FAILED_PRECONDITION"

    @property
    def status(self) -> str:
        return self.value[1]


OF_ONE_FILE = (
    Reason.UNREADABLE_FILE,
    Reason.TEXT_TOO_SHORT,
    Reason.FILE_TOO_LARGE,
    Reason.WRONG_LANGUAGE,
    Reason.INTERNAL,
)
"""Why a question about one file may fail while those about the others go on."""


class Remedy(Enum):
    """What would mend a failure. A front end says how that is done there. Each has a twin in `common.proto`."""

    INGEST = auto()
    REFIT = auto()
    CALIBRATED_PROFILE = auto()
    LIST_CORPORA = auto()
    LIST_DOCUMENTS = auto()
    REMOVE_BY_ID = auto()
    MERGE = auto()
    OTHER_CORPUS = auto()
    OTHER_SETTINGS = auto()
    OTHER_LANGUAGE = auto()
    SHORTER_CHUNKS = auto()
    VERIFY = auto()
    GIVE_AUTHORS = auto()
    USE_SERVER = auto()
    CHECK_SERVER = auto()
    INGEST_ADDRESS = auto()
    GIVE_TOKEN = auto()
    TLS_FILES = auto()
    QDRANT_KEY = auto()
    QDRANT_TIMEOUT = auto()
    LIST_ASSIGNMENTS = auto()
    CONFIRM_ACCEPTANCE = auto()
    CORRECT_NAME = auto()


class QuillprintError(Exception):
    """A failure that the caller can act on. `reason` is stable; the wording is not."""

    def __init__(self, reason: Reason, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(reason, message, remedy)
        self.reason = reason
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return self.message


def require(condition: object, message: str, remedy: Remedy | None = None) -> None:
    """Refuse a request that breaks a rule."""
    if not condition:
        raise QuillprintError(Reason.INVALID_REQUEST, message, remedy)


def unreadable(message: str) -> QuillprintError:
    return QuillprintError(Reason.UNREADABLE_FILE, message)


def too_large(message: str) -> QuillprintError:
    return QuillprintError(Reason.FILE_TOO_LARGE, message)


def too_short(words: int, needed: int) -> QuillprintError:
    return QuillprintError(
        Reason.TEXT_TOO_SHORT,
        f"The text has {words:,} word{'' if words == 1 else 's'} and needs at least {needed:,}. "
        "Use a longer text, or join several by one author into one file.",
    )


def too_few_authors(corpus: str, authors: int) -> QuillprintError:
    return QuillprintError(
        Reason.TOO_FEW_AUTHORS,
        f"Corpus {corpus!r} has {authors} author{'' if authors == 1 else 's'}, and a question needs at least 2 to "
        "compare. Add texts by another author.",
        Remedy.INGEST,
    )


def version_retired(corpus: str) -> QuillprintError:
    return QuillprintError(
        Reason.VERSION_RETIRED, f"Corpus {corpus!r} does not have that generation and revision. Ask again."
    )


def about_file(error: QuillprintError, file_name: str, number: int) -> QuillprintError:
    """Starts the message with the name of the file that it is about or, if that has no name, with its number."""
    return QuillprintError(error.reason, f"{file_name or f'Text {number}'}: {error}", error.remedy)


def about_side(error: QuillprintError, file_name: str, side: str) -> QuillprintError:
    """Starts the message with the name of a comparison's file or, if that has no name, with its side."""
    return QuillprintError(error.reason, f"{file_name or f'The {side} text'}: {error}", error.remedy)


def too_many_files(most: int) -> QuillprintError:
    return QuillprintError(Reason.INVALID_REQUEST, f"One call takes at most {most:,} files.")


def too_many_words(most: int) -> QuillprintError:
    return too_large(f"One call takes at most {most:,} words.")


def too_long_together(words: int, most: int) -> QuillprintError:
    return too_large(f"The questioned texts have {words:,} words, and the limit is {most:,}.")


def side_not_given() -> QuillprintError:
    return QuillprintError(Reason.INVALID_REQUEST, "Each file needs a side.")


def side_without_text(side: str) -> QuillprintError:
    return QuillprintError(Reason.INVALID_REQUEST, f"A comparison needs at least one {side} text.")


def unknown_features(name: str, known: Sequence[str]) -> QuillprintError:
    return QuillprintError(Reason.INVALID_REQUEST, f"A comparison's features are {' or '.join(known)}, not {name!r}.")


def needs_corpus(profile: str) -> QuillprintError:
    message = f"The {profile} learns its features from a corpus. Name a corpus instead."
    return QuillprintError(Reason.INVALID_REQUEST, message)


def fitted_texts_removed(corpus: str) -> QuillprintError:
    message = f"The fitted texts of corpus {corpus!r} have been removed. Add texts, and refit it."
    return QuillprintError(Reason.NOT_PUBLISHED, message, Remedy.REFIT)


def one_candidate() -> QuillprintError:
    message = "Name at least two candidates. To test one author, verify the text."
    return QuillprintError(Reason.INVALID_REQUEST, message, Remedy.VERIFY)


def candidate_without_texts(author: str) -> QuillprintError:
    message = f"Too few words by {author!r} are known for a candidate. Add texts of theirs."
    return QuillprintError(Reason.TEXT_TOO_SHORT, message)


def too_many_stored_texts(most: int, most_in_a_group: int, group: int) -> QuillprintError:
    return too_large(
        f"One call checks at most {most:,} texts, and {most_in_a_group:,} by any {group} authors. "
        "Name fewer authors, or put the texts in a corpus of their own."
    )


def handed_in_twice(*, same_id: bool) -> QuillprintError:
    if same_id:
        return QuillprintError(Reason.INVALID_REQUEST, "Another file of this call has the same id.")
    return QuillprintError(Reason.INVALID_REQUEST, "This student has handed in the same text in another file.")


def needs_calibration(profile: str) -> QuillprintError:
    return QuillprintError(
        Reason.SETTINGS_CONFLICT,
        f"This question needs calibrated scores, which the {profile} does not have. "
        "Refit the corpus with learned features.",
        Remedy.CALIBRATED_PROFILE,
    )


def ingest_not_given() -> QuillprintError:
    message = "This classifier has not been given ingest's address, so it cannot store submissions or cases."
    return QuillprintError(Reason.SETTINGS_CONFLICT, message)


def ingest_refuses_classifier(address: str) -> QuillprintError:
    return QuillprintError(
        Reason.SERVICE_UNAVAILABLE,
        f"The ingest service at {address} does not let the classifier write. "
        "Give both services the same read-write token.",
    )


def search_refuses_classifier(address: str) -> QuillprintError:
    message = f"The search service at {address} refuses the classifier's token. Give both services the same tokens."
    return QuillprintError(Reason.SERVICE_UNAVAILABLE, message)


def no_answer_to_classifier(service: str, address: str) -> QuillprintError:
    return QuillprintError(
        Reason.SERVICE_UNAVAILABLE,
        f"The {service} service at {address} does not answer the classifier. "
        "Check that it runs there, and the TLS settings of both.",
    )


def submission_gone() -> QuillprintError:
    return QuillprintError(
        Reason.CHANGED_SINCE, "The submission was replaced or removed while it was being judged, so it has no answer."
    )


def kept_changing(corpus: str) -> QuillprintError:
    return QuillprintError(
        Reason.CHANGED_SINCE,
        f"The files were handed in, but corpus {corpus!r} kept changing while they were judged. "
        "Screen the assignment again.",
    )


def accepted_without_case() -> QuillprintError:
    return QuillprintError(Reason.CASE_NOT_FOUND, "It has been accepted as known work, and has no case.")


def no_case_yet() -> QuillprintError:
    return QuillprintError(Reason.CASE_NOT_FOUND, "It has no case yet. Screen the assignment again.")


def stored_but_not_judged(corpus: str, author: str) -> QuillprintError:
    return QuillprintError(
        Reason.AUTHOR_NOT_FOUND,
        f"Corpus {corpus!r} has no single author {author!r}, so the submission is stored but not judged. Correct the "
        "name or, for a new student, accept it as their first known text.",
        Remedy.CORRECT_NAME,
    )
