"""Stored cases as a page, from nothing but what was stored with them."""

from collections.abc import Sequence

from quillprint.casework.values import Case, OpenedCase
from quillprint.report.pages import Frame, render
from quillprint.report.wording import ratio_as_odds


def moment(at: str) -> str:
    """A stored time, to the minute."""
    return f"{at[:16].replace('T', ' ')} UTC"


def case_in_brief(case: Case) -> str:
    """Its verdict and its ratio, as in "inconsistent, 20 to 1 against"."""
    if case.verdict is None:
        return "a kept page"
    parts = [str(case.verdict), "matches another text" * case.matches_text]
    ratio = case.log10_likelihood_ratio
    return ", ".join(filter(None, [*parts, "" if ratio is None else ratio_as_odds(ratio)]))


def stored_cases_page(cases: Sequence[OpenedCase], *, embedded: bool = False) -> str:
    """None may be a kept page, whose HTML is stored as it is."""
    frame = Frame("Cases" if cases[1:] else f"Case {cases[0].case.id}", embedded=embedded)
    return render("stored_cases.html", frame, cases=cases, moment=moment, case_in_brief=case_in_brief)
