"""Is this text by the author that it claims? And the same for a whole class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from quillprint.answers import OUTSIDER_RATE, Consistency, ScreenSummary, Verdict, Verification
from quillprint.arrays import Ints
from quillprint.attribution.open_set import judge
from quillprint.attribution.ranking import ranked
from quillprint.attribution.verification import FEWEST_AUTHORS, FEWEST_DOCUMENTS, can_verify, check
from quillprint.names import name_key
from quillprint.pipeline.attributing import calibrated_verdict, unpublished_objection, weigh_candidates
from quillprint.pipeline.borrowing import own_words
from quillprint.pipeline.describing import version_of
from quillprint.pipeline.explaining import explain
from quillprint.pipeline.questions import Question
from quillprint.text.anchors import Anchors, anchors_of, shared_hashes
from quillprint.text.tokens import Tokens

FEWEST_KNOWN_WORDS = 500
_CONSISTENT = 0.5  # log10: about three to one


def verify(
    whole: Question, claimed: str, *, flag_rate: float, detailed: bool, also_shared: Ints | None = None
) -> Verification:
    snapshot, calibration = whole.snapshot, whole.calibration
    author = snapshot.authors[snapshot.author_id(claimed)]
    own = own_words(whole, suspects=[author], also_shared=also_shared)
    question = own.question
    answer = Verification(
        verdict=Consistency.INCONCLUSIVE,
        author=author,
        reason=own.objection or _too_little(question, author),
        population=f"the other {len(snapshot.authors) - 1:,} authors of corpus {snapshot.name}",
        evidence=own.evidence,
        words=whole.tokens.runs,
        version=version_of(snapshot),
    )
    if answer.reason:
        return answer
    standing = question.standing(author)
    found = check(calibration, words=question.words, score=standing.score, strength=standing.strength, rate=flag_rate)
    others = [name for name in question.scores if name != author]
    evidence = explain(own, [author, *others[:4]], detailed=detailed)
    answer = replace(answer, log10_likelihood_ratio=found.log10_ratio, error_rates=found.rates, evidence=evidence)
    if judge(calibration, standing, OUTSIDER_RATE).foreign and not found.flagged:
        reason = f"The text is of another kind than the known texts of {author}. Add some that are more like it."
        return replace(answer, log10_likelihood_ratio=min(found.log10_ratio, 0), reason=reason)
    if found.flagged:
        reason = (
            f"Texts by {author} should be this unlike their known ones in at most {found.rates.flag_rate:.1%} of "
            "cases. That is a reason to look, not proof: another genre, subject or editor can have the same effect."
        )
        other = _attributed(question)
        return replace(
            answer, verdict=Consistency.INCONSISTENT, reason=reason, other_author=None if other == author else other
        )
    if standing.rival_score > standing.score and (other := _attributed(question)) not in (None, author):
        reason = f"The text is not unlike the known texts of {author}, but it is clearly more like another author's."
        return replace(answer, log10_likelihood_ratio=min(found.log10_ratio, 0), reason=reason, other_author=other)
    if found.log10_ratio >= _CONSISTENT:
        odds = f"{10**found.log10_ratio:,.0f}"
        reason = f"A text like this is about {odds} times likelier from {author} than from {answer.population}."
        return replace(answer, verdict=Consistency.CONSISTENT, reason=reason)
    return replace(answer, reason=f"The style neither confirms nor rules out {author}. More of their texts may help.")


def _too_little(question: Question, author: str) -> str:
    snapshot = question.snapshot
    if snapshot.author_id(author) in snapshot.unpublished_authors:
        return unpublished_objection(len(snapshot.unpublished_authors))
    if outdated := question.outdated(author):
        return outdated
    if (words := sum(one.words for one in snapshot.documents_by(author))) < FEWEST_KNOWN_WORDS:
        return (
            f"Only {words:,} words by {author} are known. Add texts of theirs to reach at least {FEWEST_KNOWN_WORDS}."
        )
    if question.calibration.authors < FEWEST_AUTHORS:
        return f"One other author is too few to compare with. Add others, to reach at least {FEWEST_AUTHORS} authors."
    if not can_verify(question.calibration, question.words):
        return (
            f"The corpus cannot show how much an author's own texts vary. That takes {FEWEST_DOCUMENTS} documents by "
            "authors who have at least two each. Add a second text for more authors."
        )
    return ""


def _attributed(question: Question) -> str | None:
    """Whom an open-set attribution names."""
    best = ranked(*weigh_candidates(question)[:2])[0]
    verdict, _ = calibrated_verdict(best, judge(question.calibration, question.standing(best.author), OUTSIDER_RATE))
    settled = not question.snapshot.unpublished_authors and not question.outdated(best.author)
    return best.author if verdict is Verdict.ATTRIBUTED and settled else None


def shared_by_submissions(submissions: Sequence[tuple[str, Tokens]]) -> Ints:
    """From each claimed author and text: the anchors of passages that several authors handed in."""
    by_author: defaultdict[str, list[Anchors]] = defaultdict(list)
    for author, tokens in submissions:
        by_author[name_key(author)].append(anchors_of(tokens))
    return shared_hashes(list(by_author.values()))


def urgency(verification: Verification) -> tuple[int, float]:
    """Sorts flags first, then texts that are largely not their own words, then the rest from least to most alike."""
    borrowed = verification.evidence.largely_borrowed
    rank = 0 if verification.verdict is Consistency.INCONSISTENT else 1 if borrowed else 2
    return rank, verification.log10_likelihood_ratio


def summarise(verifications: Sequence[Verification]) -> ScreenSummary:
    rates = [one.error_rates for one in verifications if one.error_rates]
    return ScreenSummary(
        submissions=len(verifications),
        weighed=len(rates),
        flagged=sum(one.verdict is Consistency.INCONSISTENT for one in verifications),
        flag_rate=max((one.flag_rate for one in rates), default=0),
        expected_false_flags=sum(one.flag_rate for one in rates),
        miss_rate=1 - sum(1 - one.miss_rate for one in rates) / max(len(verifications), 1),
    )
