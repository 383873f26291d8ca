"""What a verdict on one writer means, in words for somebody who must act on it and knows no statistics."""

from quillprint.answers.values import Comparison, Consistency, ScreenSummary, Verification
from quillprint.report.numbers import counted, expected
from quillprint.report.wording import (
    Judged,
    confirmations_in_words,
    in_one_part,
    interval_in_words,
    match_in_words,
    trials_in_words,
    writer_of,
)

_NOT_MEANT = {
    Consistency.INCONSISTENT: (
        "It does not prove that somebody else wrote the text. Another kind of task, a proofreader, "
        "a grammar checker, translation, haste or simply learning can all change a style. The ratio is not the "
        "probability that somebody else wrote it. No decision should rest on this page alone: look for other "
        "evidence, such as drafts and notes, and hear the writer if you can."
    ),
    Consistency.CONSISTENT: (
        "It does not prove who wrote the text, or that they had no help. A few people write alike, a style can be "
        "imitated, and a part by somebody else can go unnoticed. The ratio is not the probability of authorship."
    ),
    Consistency.INCONCLUSIVE: (
        "It does not count against the writer, and it does not clear them. Genuine texts and texts by somebody else "
        "both often get this verdict."
    ),
}
_NOT_MEANT_BY_ONE_PART = (
    "It does not prove that somebody else wrote a part: a few genuine texts in a hundred are as uneven. Nor does it "
    "clear the writer. Read the two parts, and ask how each was written."
)
_NOT_MEANT_BY_A_MATCH = "A match does not show who copied from whom, or that the copying was not allowed."
_DISGUISE = (
    "Whatever its style, the file holds other characters or words than a reader sees in it. That can defeat a search "
    "for copies, so it needs an explanation."
)
_NOT_MEANT_BY_A_DISGUISE = (
    "Disguised or hidden words do not show who put them there, or why: pasting, a template or a second keyboard can."
)
KEY = {
    "Consistent": "The text is like its author's other work. That does not rule out help.",
    "Inconsistent": "A flag: the text is unlike their other work. That is a reason to look, not proof.",
    "Inconclusive": "The style does not decide. That neither clears the author nor counts against them.",
    "Alike in one part only": "One part is like their other work, and another is not. The case shows which.",
    "Likelihood ratio": (
        "“20 to 1 for” means that such a text is 20 times likelier if they wrote it than if somebody else did, and "
        "“against” means the reverse. It is not the probability that they wrote it."
    ),
}
"""What the words in a table of several verdicts mean."""


def paragraphs(answer: Judged, among: ScreenSummary | None) -> dict[str, str]:
    """Returns the paragraphs that explain a verdict, by their headings. `among` sums up the texts that were screened
    with this one."""
    said = {"What this means": _meaning(answer), "What it does not mean": ""}
    if answer.error_rates:
        said |= {
            "What it was compared with": _reference(answer),
            "How often the test errs": errors_in_words(answer, among),
        }
    suspect = answer.verdict is Consistency.INCONSISTENT or (isinstance(answer, Verification) and answer.other_author)
    caveats = [_NOT_MEANT[Consistency.INCONSISTENT]] if suspect else []
    caveats += [_NOT_MEANT_BY_ONE_PART] * in_one_part(answer)
    if answer.evidence.matched_share or (answer.evidence.largely_borrowed and not answer.error_rates):
        caveats.append(_NOT_MEANT_BY_A_MATCH)
    if answer.left_out and answer.left_out.disguised:
        said["What this means"] += f" {_DISGUISE}"
        if answer.verdict is Consistency.CONSISTENT and not caveats:
            caveats.append(_NOT_MEANT[answer.verdict])
        caveats.append(_NOT_MEANT_BY_A_DISGUISE)
    said["What it does not mean"] = " ".join(caveats) or _NOT_MEANT[answer.verdict]
    return said


def finding(answer: Judged) -> str:
    """The verdict as a sentence."""
    if not answer.error_rates:
        return answer.reason
    if in_one_part(answer):
        return answer.reasons[0].sentence
    known = _known(answer)
    found = {
        Consistency.INCONSISTENT: f"The text is less like {known} than their writer's own work is expected to be. That "
        "is a reason to look, not proof.",
        Consistency.CONSISTENT: f"The text is more like {known} than other people's work is expected to be.",
        Consistency.INCONCLUSIVE: f"The style does not settle whether {writer_of(answer)} wrote the text.",
    }[answer.verdict]
    rival = None if isinstance(answer, Comparison) else answer.other_author
    found = f"{found} It is clearly more like the texts of {rival}." if rival else found
    return f"{match_in_words(answer)} {found}".lstrip()


def _known(answer: Judged) -> str:
    return "the known texts" if isinstance(answer, Comparison) else f"the other texts of {answer.author}"


def _meaning(answer: Judged) -> str:
    if not answer.error_rates:
        shown = " The measures below describe the texts, and cannot say who wrote them."
        return f"For that reason no likelihood ratio is given.{shown * bool(answer.evidence.side_by_side)}"
    ratio, cap = answer.log10_likelihood_ratio or 0, 10**answer.error_rates.largest_ratio
    first, second = (writer_of(answer), "somebody else")[:: 1 if ratio >= 0 else -1]
    odds = f"{10 ** abs(ratio):,.1f}"
    likelier, than = ("as likely", "as") if odds == "1.0" else (f"{odds} times likelier", "than")
    rest = "Only the words that match no other text were weighed. " * bool(answer.evidence.matched_share)
    whole = " It takes the text to have one writer throughout, so here it confirms nothing." * in_one_part(answer)
    return (
        f"{rest}A text this {'like' if ratio >= 0 else 'unlike'} the known ones is about {likelier} if {first} "
        f"wrote it {than} if {second} did. That is the likelihood ratio (log10\u00a0{ratio:+.2f}).{whole} "
        f"{interval_in_words(answer)} A reference of this size can support at most {cap:,.0f} to 1 either way."
    )


def _reference(answer: Judged) -> str:
    known = _known(answer)
    return (
        f"With {known}, whose authorship is taken on trust, and with {answer.population}. Their texts show how alike "
        "two different people's writing can be."
    )


def errors_in_words(answer: Judged, among: ScreenSummary | None) -> str:
    assert answer.error_rates
    rates, confirmed = answer.error_rates, answer.verdict is Consistency.CONSISTENT
    said = [
        f"The test is set to flag about 1 in {1 / rates.flag_rate:,.0f} genuine texts, and would miss about "
        f"{rates.miss_rate:.0%} of texts like this one by somebody else.",
        confirmations_in_words(rates),
    ]
    if tried := rates.false_confirmations if confirmed else rates.false_flags:
        did, texts = ("wrongly confirmed", "texts as another's") if confirmed else ("flagged", "genuine texts")
        said.append(
            f"In trials on {trials_in_words(tried)}, at about {rates.words:,} words, it {did} {tried.rate:.1%} of "
            f"the average author's {texts} (95% interval {tried.low:.1%} to {tried.high:.1%})."
        )
    else:
        said.append("Those rates come from general settings, and were not measured on these texts.")
    if among and among.weighed > 1:
        said.append(
            f"This is one of {counted(among.weighed, 'text')} tested together: if all were genuine, "
            f"{expected(among.expected_false_flags)} flags would still be expected."
        )
    return " ".join(said)
