"""What to do next. The services say what would help, and only the pages know their own buttons."""

from quillprint.errors import QuillprintError, Remedy

_REMEDIES = {
    Remedy.INGEST: "Add texts on the corpus's page.",
    Remedy.REFIT: "Choose “Learn again” on the corpus's page.",
    Remedy.LIST_CORPORA: "The page “Corpora” lists them.",
    Remedy.LIST_DOCUMENTS: "The corpus's page lists its authors and documents.",
    Remedy.VERIFY: "Use “Check one author”.",
    Remedy.CALIBRATED_PROFILE: "That is done on the command line. Any corpus that is made on this page will do too.",
    Remedy.LIST_ASSIGNMENTS: "The corpus's page lists its assignments.",
    Remedy.CONFIRM_ACCEPTANCE: "That is done on the case's page.",
    Remedy.CORRECT_NAME: "Correct the name on the assignment's page, or accept it there as a new student's.",
}


def with_advice(error: QuillprintError) -> str:
    return f"{error} {_REMEDIES[error.remedy]}" if error.remedy in _REMEDIES else str(error)
