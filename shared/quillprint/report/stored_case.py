"""Stored cases as a page, from nothing but what was stored with them."""

from collections.abc import Iterable, Mapping, Sequence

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


def subject_of(case: Case) -> tuple[str, str, str]:
    """Equal for the cases that ask the same question."""
    return case.assignment, case.author, case.text_sha256 or case.id


def outcomes_in_words(cases: Iterable[Case]) -> dict[str, str]:
    """By id, for cases in the order of their asking. Screening a class again must not hide what was decided before."""
    found, earlier = {}, dict[tuple[str, str, str], str]()
    for case in cases:
        if case.outcome:
            found[case.id], earlier[subject_of(case)] = f"Outcome: {case.outcome}.", case.outcome
        elif outcome := earlier.get(subject_of(case)):
            found[case.id] = f"Outcome of an earlier case about this text: {outcome}."
    return found


def stored_cases_page(
    cases: Sequence[OpenedCase], *, embedded: bool = False, links: Mapping[str, str] | None = None
) -> str:
    """None may be a kept page, whose HTML is stored as it is. `links` has the addresses of other cases, by id."""
    frame = Frame("Cases" if cases[1:] else cases[0].case.author, embedded=embedded)
    return render(
        "stored_cases.html", frame, cases=cases, links=links or {}, moment=moment, case_in_brief=case_in_brief
    )
