"""What to type next. The services say what would help, and only the command line knows its own flags."""

from collections.abc import Sequence

from quillprint.answers.reasons import ReasonCode, VerdictReason
from quillprint.errors import QuillprintError, Remedy

_REMEDIES = {
    Remedy.INGEST: "`quillprint ingest` stores a folder of known texts.",
    Remedy.REFIT: "Run `quillprint refit`.",
    Remedy.CALIBRATED_PROFILE: "Run `quillprint refit --profile adaptive`.",
    Remedy.LIST_CORPORA: "`quillprint corpus list` shows the corpora, and `quillprint ingest` makes one.",
    Remedy.LIST_DOCUMENTS: "`quillprint list` shows the authors, titles and ids.",
    Remedy.REMOVE_BY_ID: "Use `quillprint remove --id`.",
    Remedy.MERGE: "Add --merge.",
    Remedy.OTHER_CORPUS: "Use --corpus.",
    Remedy.OTHER_SETTINGS: "Use `quillprint refit`, or --corpus.",
    Remedy.OTHER_LANGUAGE: "If it was misjudged, `--language mis` turns the check off. A corpus needs it when made.",
    Remedy.SHORTER_CHUNKS: "Lower --chunk-words or, in an evaluation, --words.",
    Remedy.VERIFY: "Use `quillprint verify`.",
    Remedy.GIVE_AUTHORS: "Use --labels TABLE for a table, or --author NAME for one author.",
    Remedy.USE_SERVER: "If it is `quillprint serve`, pass its address with --server.",
    Remedy.CHECK_SERVER: "Or leave out --server (and QUILLPRINT_SERVER) to work on the local data folder.",
    Remedy.INGEST_ADDRESS: "Use --server and --ingest-server.",
    Remedy.GIVE_TOKEN: "Set QUILLPRINT_TOKEN; for client certificates, a server takes --tls-client-ca.",
    Remedy.TLS_FILES: "Use --tls-cert and --tls-key.",
    Remedy.QDRANT_KEY: "Check QUILLPRINT_QDRANT_API_KEY.",
    Remedy.QDRANT_TIMEOUT: "Raise QUILLPRINT_QDRANT_TIMEOUT.",
    Remedy.LIST_ASSIGNMENTS: "`quillprint assignment list` shows the assignments.",
    Remedy.CONFIRM_ACCEPTANCE: "Use `quillprint accept --assignment NAME --author NAME --yes`.",
    Remedy.CORRECT_NAME: "Use `quillprint assignment correct`, or `quillprint accept --author` for a new student.",
}
_COMPARE = (
    "To check one writer without a corpus, use `quillprint compare KNOWN QUESTIONED --reference FOLDER`, with such "
    "texts in the folder."
)
_REASONS = {
    **dict.fromkeys([ReasonCode.FEW_AUTHORS, ReasonCode.FEW_DOCUMENTS, ReasonCode.FEW_PEERS], _COMPARE),
    **dict.fromkeys([ReasonCode.FEW_REFERENCE_AUTHORS, ReasonCode.WRONG_REFERENCE], "Give them with --reference PATH."),
    ReasonCode.FITTED_ON_REMOVED_TEXT: _REMEDIES[Remedy.REFIT],
    ReasonCode.NOT_CALIBRATED: "Use --closed-set, the paper's --min-probability 0.8, or `quillprint refit --profile "
    "adaptive`.",
}


def with_advice(error: QuillprintError) -> str:
    return f"{error} {_REMEDIES[error.remedy]}" if error.remedy else str(error)


def reason_with_advice(sentence: str, reasons: Sequence[VerdictReason]) -> str:
    return " ".join([sentence, *dict.fromkeys(_REASONS[reason.code] for reason in reasons if reason.code in _REASONS)])
