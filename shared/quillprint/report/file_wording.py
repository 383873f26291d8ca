"""What a file says about itself, in words."""

from quillprint.answers.values import Verification
from quillprint.provenance.remarks import remark_sentence
from quillprint.report.numbers import counted

CAVEAT = "Anybody can change these, and they played no part in the verdict."


def facts_in_words(answer: Verification) -> str:
    """Empty if the file says nothing."""
    if not (facts := answer.file_facts):
        return ""
    told = {
        "author": facts.author and f"“{facts.author}”",
        "last edited by": facts.last_editor and f"“{facts.last_editor}”",
        "created": facts.created[:16].replace("T", " "),
        "last saved": facts.modified[:16].replace("T", " "),
        "editing time": facts.editing_minutes and counted(facts.editing_minutes, "minute"),
        "made with": facts.program,
    }
    return f"The file's own properties: {'; '.join(f'{what} {said}' for what, said in told.items() if said)}. {CAVEAT}"


def remarks_in_words(answer: Verification) -> list[str]:
    return [remark_sentence(remark) for remark in answer.file_remarks]
