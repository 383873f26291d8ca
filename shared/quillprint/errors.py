"""Every way a call can fail. A message says what was seen, the limit, and what to change."""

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
