"""Results as their reports, in a notebook's cell or in files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from quillprint.answers.display import as_html
from quillprint.answers.reasons import ReasonCode
from quillprint.answers.values import Attribution, Comparison, Screening, Segmentation, Verification
from quillprint.client.folders import Location
from quillprint.errors import require
from quillprint.evaluation.evaluating import Evaluation
from quillprint.exploration.contrast import Contrast
from quillprint.exploration.explore import Exploration
from quillprint.report.exhibits import Exhibits, answer_exhibits, case_exhibits, write_file
from quillprint.report.overview import Overview
from quillprint.report.pages import Frame, answers_page, verdict_page
from quillprint.report.studies import Presentation, present_contrast, present_evaluation, present_exploration
from quillprint.report.wording import Answer, Judged

Result = Answer | Screening | Exploration | Contrast | Evaluation
_STUDIES: dict[type, Callable[[Any], Presentation]] = {
    Exploration: present_exploration,
    Contrast: present_contrast,
    Evaluation: present_evaluation,
}
_CLOSED_SET = {ReasonCode.CLOSED_SET_LIKELIEST, ReasonCode.CLOSED_SET_UNSURE}


def _page(result: Result, *, embedded: bool = True) -> str:
    if isinstance(result, Exploration | Contrast | Evaluation):
        return _STUDIES[type(result)](result).page(embedded=embedded)
    frame = Frame(type(result).__name__, embedded=embedded)
    if isinstance(result, Screening):
        return Overview.of(result).page(frame, links=() if embedded else None)
    if isinstance(result, Judged):
        return verdict_page(frame, ("", "", result))
    asked = {"closed set": True} if _CLOSED_SET & {reason.code for reason in result.reasons} else {}
    return answers_page(replace(frame, asked=asked), [("", "", result)])


def _exhibits(result: Result) -> Exhibits:
    if isinstance(result, Exploration | Contrast | Evaluation):
        return _STUDIES[type(result)](result).exhibits()
    if isinstance(result, Screening):
        return Overview.of(result).exhibits(Frame("Screening"))
    return case_exhibits(result) if isinstance(result, Judged) else answer_exhibits([("", result)])


_KINDS = (Attribution, Verification, Comparison, Screening, Segmentation, *_STUDIES)
for kind in _KINDS:
    as_html.register(kind, _page)


def save(result: Result, path: Location) -> None:
    """A path that ends in .html gets the report. Any other is a folder for the charts, tables and trees."""
    require(isinstance(result, _KINDS), f"A {type(result).__name__} has no report. Its rows() give a table.")
    path = Path(path)
    if path.suffix.lower() in (".html", ".htm"):
        write_file(path, _page(result, embedded=False))
        return
    for name, content in _exhibits(result):
        write_file(path / name, content)
