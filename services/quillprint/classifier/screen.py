"""Verifying a whole class's submissions, with the class as its own reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise

import numpy as np

from quillprint.answers import Consistency, Screened, Screening, ScreenSummary, Verification
from quillprint.attribution.author_match import Matches
from quillprint.attribution.classmates import FEWEST_CLASSMATES, SEQUENCE_WEIGHT, among_classmates
from quillprint.attribution.reference import MOST_PEERS
from quillprint.attribution.verification import checks
from quillprint.calls import current_call
from quillprint.classifier.claimed_author import claimed_author
from quillprint.classifier.class_texts import ClassTexts
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.side_by_side.of_claims import Claims
from quillprint.classifier.verify import Claim, ClassCheck, claim_of, verify
from quillprint.errors import QuillprintError
from quillprint.model.extraction import TokenisedFile
from quillprint.names import name_key
from quillprint.reasons import ReasonCode
from quillprint.results import Failure, Filter
from quillprint.store.snapshot import Snapshot
from quillprint.text.chunking import even_bounds

_GROUP = 100
"""A larger class is screened in groups of about this many, so that the work grows only in proportion."""
_MOST_ABSENT = 10_000


@dataclass(frozen=True)
class Submission:
    position: int
    author: str
    file: TokenisedFile
    flag_rate: float
    detailed: bool


def screen(scorer: LearnedScorer, submissions: Sequence[Submission], refused: Sequence[Screened] = ()) -> Screening:
    """Those most in need of review come first. The order of the submissions changes no answer."""
    snapshot = scorer.view.snapshot
    ordered = [replace(submission, author=_spelled(snapshot, submission.author)) for submission in submissions]
    ordered.sort(key=lambda submission: (name_key(submission.author), len(submission.file.tokens)))
    texts = ClassTexts(scorer.view, {one.position: (one.author, one.file.tokens) for one in ordered})
    groups = (ordered[start:end] for start, end in pairwise(even_bounds(len(ordered), _GROUP).tolist()))
    results = [replace(result, author=_spelled(snapshot, result.author)) for result in refused]
    screening = for_review([*results, *(result for group in groups for result in _screened(scorer, group, texts))])
    present = {result.author for result in screening.results}
    absent = sorted(set(snapshot.authors.values()) - present, key=name_key) if len(present) > 1 else []
    summary = replace(screening.summary, absent=len(absent), absent_authors=tuple(absent[:_MOST_ABSENT]))
    return replace(screening, summary=summary)


def _spelled(snapshot: Snapshot, name: str) -> str:
    """The name as the corpus spells it or, if the corpus lacks it, as it was given."""
    try:
        return claimed_author(snapshot, name)
    except QuillprintError:
        return name


def for_review(results: list[Screened]) -> Screening:
    results.sort(key=lambda result: (_urgency(result.verification) if result.verification else (4, 0), result.position))
    return Screening(tuple(results), _summary([result.verification for result in results if result.verification]))


def _screened(scorer: LearnedScorer, group: Sequence[Submission], texts: ClassTexts) -> Iterator[Screened]:
    claims: list[tuple[Submission, Claim]] = []
    for submission in group:
        current_call().check_wanted()
        try:
            among = texts.around(submission.position)
            claims.append((submission, claim_of(scorer, submission.file, submission.author, among)))
        except QuillprintError as error:
            if error.reason.status not in ("INVALID_ARGUMENT", "NOT_FOUND"):
                raise
            yield Screened(submission.position, failure=Failure.of(error), author=submission.author)
    in_class = _class_checks(scorer, [(submission, claim, claim.match) for submission, claim in claims if claim.match])
    together = Claims(scorer.view, [claim for _, claim in claims])
    for submission, claim in claims:
        current_call().check_wanted()
        rate, found = submission.flag_rate, in_class.get(submission.position)
        answer = verify(scorer, claim, flag_rate=rate, detailed=submission.detailed, in_class=found)
        answer = together.explained(claim, answer, found) if submission.detailed else answer
        yield Screened(submission.position, answer, matches=claim.matching.matches(), author=claim.author)


def _class_checks(scorer: LearnedScorer, placed: Sequence[tuple[Submission, Claim, Matches]]) -> dict[int, ClassCheck]:
    """By position, for the submissions that have enough classmates of their kind."""
    references = {claim.author: scorer.view.reference(claim.author) for _, claim, _ in placed}
    if len(references) <= FEWEST_CLASSMATES:
        return {}
    for name in [name for reference in references.values() for name in reference.names]:
        if len(references) < MOST_PEERS and name not in references:  # a small class is made up from the corpus
            references[name] = scorer.view.reference(name)
    authors, (submissions, claims, alone) = list(references), zip(*placed, strict=True)
    places = np.array([-1 if reference.place is None else reference.place for reference in references.values()])
    peers = np.array([np.isin(places, reference.around.peers) for reference in references.values()])
    rows = (
        scorer.both_views(one.own.ranking.question, Filter(authors=tuple(authors)), SEQUENCE_WEIGHT) for one in claims
    )
    scores = np.array([[row[name] for name in authors] for row in rows])
    claimed = np.array([authors.index(claim.author) for claim in claims])
    matches = among_classmates(Matches.joined(alone), scores, claimed, peers)
    found = checks(scorer.calibration, matches, [submission.flag_rate for submission in submissions], claimed)
    classmates = peers[claimed] & np.isin(np.arange(len(authors)), claimed)
    return {
        submissions[row].position: ClassCheck(found[row], tuple(compress(authors, classmates[row])))
        for row in np.flatnonzero(matches.classmates).tolist()
    }


def _urgency(verification: Verification) -> tuple[int, float]:
    """Sorts flags first, then matches, then texts of mostly shared passages, then the rest from least to most alike."""
    evidence, flagged = verification.evidence, verification.verdict is Consistency.INCONSISTENT
    rank = 0 if flagged else 1 if evidence.matched_share else 2 if evidence.largely_borrowed else 3
    return rank, verification.log10_likelihood_ratio


def _summary(verifications: Sequence[Verification]) -> ScreenSummary:
    rates = [answer.error_rates for answer in verifications if answer.error_rates]
    return ScreenSummary(
        submissions=len(verifications),
        weighed=len(rates),
        against_class=sum(answer.reasons[-1].code is ReasonCode.CLASS_REFERENCE for answer in verifications),
        flagged=sum(answer.verdict is Consistency.INCONSISTENT for answer in verifications),
        matched=sum(answer.evidence.matched_share > 0 for answer in verifications),
        flag_rate=max((flagging.flag_rate for flagging in rates), default=0),
        expected_false_flags=sum(flagging.flag_rate for flagging in rates),
        miss_rate=1 - sum(1 - flagging.miss_rate for flagging in rates) / max(len(verifications), 1),
    )
