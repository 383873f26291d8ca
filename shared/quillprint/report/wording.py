"""Answers in plain words, for the terminal and the report alike."""

from quillprint.answers.reasons import ReasonCode
from quillprint.answers.values import (
    Attribution,
    Comparison,
    ErrorRates,
    FlagRates,
    Rate,
    ScreenSummary,
    Segment,
    Segmentation,
    Verification,
)
from quillprint.report.numbers import counted, expected

Judged = Verification | Comparison
"""An answer to whether one writer wrote a text."""
Answer = Attribution | Segmentation | Judged
_MATCHES = {
    ReasonCode.REPEATS_STORED_TEXT: "repeats a stored text",
    ReasonCode.REPEATS_KNOWN_TEXT: "repeats the known texts",
    ReasonCode.MATCHES_ANOTHER_AUTHOR: "matches somebody else's text",
    ReasonCode.MATCHES_OWN_TEXT: "matches their own other work",
    ReasonCode.MOSTLY_REUSED: "matches their own other work",
}


def writer_of(answer: Judged) -> str:
    return answer.author if isinstance(answer, Verification) else "the known writer"


def part_in_words(part: Segment) -> str:
    if part.source_author:
        return f"(copied from {part.source_author}, {part.source_title!r})"
    return part.author or ("(mixed)" if part.mixed else "(in several authors' texts)" if part.shared else "(unnamed)")


def verdict_in_words(answer: Answer) -> str:
    if isinstance(answer, Segmentation):
        authors = dict.fromkeys(part.author for part in answer.segments if part.author)
        nobody = any(not (part.author or part.mixed or part.source_author) for part in answer.segments)
        unnamed = " and parts by nobody who can be named" if nobody else ""
        mixed = "; mixed authorship" if any(part.mixed for part in answer.segments) else ""
        copied = "; copied text" if any(part.source_author for part in answer.segments) else ""
        return (f"{', '.join(authors)}{unnamed}" if authors else "nobody can be named") + mixed + copied
    if borrowed := _borrowed(answer):
        return borrowed
    if isinstance(answer, Attribution):
        return f"attributed to {answer.author}" if answer.author else answer.verdict.replace("_", " ")
    if in_one_part(answer):
        return f"inconclusive: like {writer_of(answer)} in one part only"
    return (
        f"{answer.verdict} {'for' if answer.verdict == 'inconclusive' else 'with'} {writer_of(answer)}{_rival(answer)}"
    )


def brief_verdict(answer: Verification) -> str:
    """For a table that has the author in another column."""
    partly = ": alike in one part only" * in_one_part(answer)
    return _borrowed(answer) or f"{answer.verdict}{partly}{_rival(answer)}"


def in_one_part(answer: Judged) -> bool:
    return answer.reasons[0].code is ReasonCode.LIKE_IN_ONE_PART


def _borrowed(answer: Attribution | Judged) -> str:
    evidence, match = answer.evidence, _MATCHES.get(answer.reasons[0].code)
    if answer.verdict != "inconclusive" or not (match or evidence.largely_borrowed):
        return ""
    rival = "" if isinstance(answer, Attribution) else _rival(answer)
    return f"inconclusive: {match or 'mostly shared passages'}{rival}"


def match_in_words(answer: Judged) -> str:
    """How much of the text matches other texts. Empty if no large part does."""
    return " ".join(reason.sentence for reason in answer.reasons if reason.code in _MATCHES)


def _rival(answer: Judged) -> str:
    return f"; attributed to {answer.other_author}" if isinstance(answer, Verification) and answer.other_author else ""


def odds(answer: Judged) -> str:
    """Empty where nothing was weighed."""
    return ratio_as_odds(answer.log10_likelihood_ratio or 0) if answer.error_rates else ""


def interval_in_words(answer: Judged) -> str:
    """Empty where there is none."""
    if not (span := answer.log10_interval):
        return ""
    return (
        "With other known texts and other writers to compare with, it could have come out anywhere between "
        f"“{ratio_as_odds(span.low)}” and “{ratio_as_odds(span.high)}” (a 95% interval)."
    )


def ratio_as_odds(log10_ratio: float) -> str:
    return f"{10 ** abs(log10_ratio):,.1f} to 1 {'for' if log10_ratio >= 0 else 'against'}"


def confirmations_in_words(rates: FlagRates) -> str:
    """How often somebody else's text is called consistent. It follows a sentence on such texts."""
    often = (
        "fewer than 1 in 1,000" if rates.confirmation_rate < 0.001 else f"about 1 in {1 / rates.confirmation_rate:,.0f}"
    )
    return f"It would call {often} such texts consistent."


def ratio_in_words(answer: Judged) -> str:
    if answer.error_rates is None:
        return ""
    return (
        f"Likelihood ratio: {odds(answer)} {writer_of(answer)} (log10 {answer.log10_likelihood_ratio:+.2f}), compared "
        f"with {answer.population}. The {'corpus' if isinstance(answer, Verification) else 'reference'} can support "
        f"at most {10**answer.error_rates.largest_ratio:,.0f} to 1. {interval_in_words(answer)}"
    ).rstrip()


def borrowing_in_words(answer: Answer) -> list[str]:
    """The parts of the text that were not weighed, unless the reason has said so."""
    evidence, first = answer.evidence, answer.reasons[0]
    shares = []
    for repeat in evidence.repeats:
        if len(evidence.repeats) > 1 or first.code is not ReasonCode.REPEATS_STORED_TEXT:
            source = repeat.document
            title = repr(source.title) if source and source.title else "a stored text"
            what = f"{title} by {source.author if source else 'another author'}"
            shares.append((repeat.share, f"repeats {what}"))
    if isinstance(answer, Verification) and not evidence.repeats:
        shares.append((evidence.repeated_share, f"repeats other texts by {answer.author}"))
    if isinstance(answer, Comparison) and first.code is not ReasonCode.REPEATS_KNOWN_TEXT:
        shares.append((evidence.repeated_share, "repeats the known texts"))
    if ReasonCode.MOSTLY_SHARED not in {reason.code for reason in answer.reasons}:
        said = max(evidence.matched_share - evidence.repeated_share, 0)  # as a match with a classmate
        shares.append((evidence.shared_share - said, "stands in several authors' texts, counting any prompt"))
    return [f"{share:.0%} of the text {what}, and was not weighed." for share, what in shares if share >= 0.005]


def rate_rows(rates: ErrorRates | FlagRates, *, closed_set: bool = False) -> list[list[str]]:
    """What was measured, its rate, its interval and the trials.

    Each author has the same say in a rate, however many of their passages were tried. So the number of passages that
    were counted would give another share, and is not shown.
    """
    measured: dict[str, Rate | None]
    if isinstance(rates, FlagRates):
        measured = {
            "Genuine texts flagged": rates.false_flags,
            "Other people's texts called consistent": rates.false_confirmations,
        }
    elif closed_set:
        measured = {"True author first": rates.closed_set_right}
    else:
        measured = {
            "Strangers' texts given a name": rates.outsiders_named,
            "Known authors' texts rightly named": rates.insiders_named,
            "Known authors' texts wrongly named": rates.insiders_misnamed,
        }
    return [
        [what, f"{rate.rate:.1%}", f"{rate.low:.1%} to {rate.high:.1%}", trials_in_words(rate)]
        for what, rate in measured.items()
        if rate
    ]


def trials_in_words(rate: Rate) -> str:
    return f"{counted(rate.trials, 'passage')} by {counted(rate.authors, 'author')}"


RATE_HEADINGS = ["", ">Rate", "95% interval", "Tried on"]


def rates_in_words(rates: ErrorRates | FlagRates, *, closed_set: bool = False) -> str:
    if not rate_rows(rates, closed_set=closed_set):
        return "This corpus is too small to measure how often such an answer is wrong. General settings were used."
    tried = (
        f"Measured on passages of about {rates.words:,} words from this corpus, each left out of the fit. Every author "
        "has the same say in a rate."
    )
    if isinstance(rates, FlagRates):
        return (
            f"{tried} The test is set to flag {rates.flag_rate:.1%} of genuine texts, and would miss about "
            f"{rates.miss_rate:.0%} of texts by somebody else. {confirmations_in_words(rates)}"
        )
    if closed_set:
        return tried
    aim = f"The aim is to name at most {rates.outsider_rate * 100:.2g}% of strangers"
    return f"{tried} {aim}." if rates.assured else f"{tried} {aim}, but this corpus's trials are too few to show that."


def summary_in_words(summary: ScreenSummary, flag_rate: float, *, stored: bool = False) -> list[str]:
    """`stored` is for the texts of a corpus, each checked against its author's others."""
    text = "stored text" if stored else "submission"
    headline = f"{summary.flagged:,} of {counted(summary.submissions, text)} flagged"
    if summary.matched:
        other = "another one" if stored else "another submission or a stored text"
        headline += f", and {summary.matched:,} {'matches' if summary.matched == 1 else 'match'} {other}"
    lines = [f"{headline}."]
    if summary.weighed < summary.submissions:
        lines.append(f"No likelihood ratio could be given for {counted(summary.submissions - summary.weighed, text)}.")
    if summary.weighed:
        lowest = ", the lowest that this corpus can support" if summary.flag_rate > flag_rate else ""
        if stored:
            lines.append("Each was left out in turn, and checked against its author's others.")
        elif summary.against_class:
            lines.append(
                f"{summary.against_class:,} were measured against the other submissions, which share their task."
            )
        else:
            lines.append("Too few classmates handed in to serve as a reference, so the corpus's known texts did.")
        lines += [
            f"The rate of false flags is {summary.flag_rate:.1%}{lowest}: if the {summary.weighed:,} that could be "
            f"weighed were all genuine, expect {expected(summary.expected_false_flags)}.",
            f"About {summary.miss_rate:.0%} of ghost-written {text}s would be missed.",
        ]
    return [*lines, f"A flag{' or a match' * bool(summary.matched)} is a reason to look, not proof."]
