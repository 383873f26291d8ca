"""Is this text by the author that it claims?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from quillprint.answers.reasons import ReasonCode, VerdictReason, because, in_words
from quillprint.answers.values import OUTSIDER_RATE, Consistency, ReferenceList, Verification
from quillprint.arrays import Ints, spread
from quillprint.attribution.author_match import Matches
from quillprint.attribution.classmates import SEQUENCE_WEIGHT
from quillprint.attribution.obstacles import reference_obstacles
from quillprint.attribution.reference import MOST_PEERS
from quillprint.attribution.verification import Check, checks
from quillprint.classifier.claimed_author import claimed_author
from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.matches import Matching, Source, without_classmates
from quillprint.classifier.overlaps import NO_HASHES
from quillprint.classifier.reference_lists import of_corpus
from quillprint.classifier.side_by_side.samples import Sample
from quillprint.classifier.stored_writers import against_reference, known_samples
from quillprint.classifier.text_reuse import OwnWords, own_words
from quillprint.classifier.weighing import Weighing, described
from quillprint.model.extraction import TokenisedFile
from quillprint.report.numbers import counted
from quillprint.store.describing import version_of
from quillprint.text.left_out import saying_what_was_left_out


@dataclass(frozen=True)
class Claim:
    """A text and its claimed author, ready to be judged."""

    author: str
    file: TokenisedFile
    own: OwnWords
    matching: Matching
    match: Matches | None
    """None if there are obstacles."""
    obstacles: tuple[VerdictReason, ...]


@dataclass(frozen=True)
class ClassCheck:
    check: Check
    classmates: tuple[str, ...]
    """The authors whose submissions were the reference."""
    digests: tuple[str, ...]
    """Of those submissions' texts."""


@dataclass(frozen=True)
class ClassText:
    """What the rest of a class shows about one submission's words."""

    shared: Ints
    """The hashes of passages that other authors handed in too."""
    prompt: Ints
    """Those among them that many authors handed in."""
    sources: Sequence[Source] = ()
    """The other authors' submissions that have passages of it."""
    suspects: Sequence[str] = ()
    """The authors whose stored texts may have passages of it."""


_ALONE = ClassText(NO_HASHES, NO_HASHES)


def claim_of(scorer: LearnedScorer, file: TokenisedFile, claimed: str, among: ClassText = _ALONE) -> Claim:
    author = claimed_author(scorer.view.snapshot, claimed)
    with saying_what_was_left_out(file.left_out):
        own = own_words(
            scorer, file.tokens, suspects=[author, *among.suspects], also_shared=among.shared, class_prompt=among.prompt
        )
    claim = partial(Claim, author, file, own, Matching.of([*own.sources, *among.sources], own.prompt))
    calibration = scorer.calibration
    obstacles = [own.objection] if own.objection else scorer.obstacles(author)
    obstacles = obstacles or reference_obstacles(calibration.authors, calibration.sample_size)
    return claim(None if obstacles else scorer.match(own.ranking, author), tuple(obstacles))


def verify(
    scorer: LearnedScorer, claim: Claim, *, flag_rate: float, detailed: bool, in_class: ClassCheck | None = None
) -> Verification:
    """The answer names another author only where its verdict does, and quotes none."""
    view, author, question = scorer.view, claim.author, claim.own.ranking.question
    found = in_class.check if in_class else None
    if claim.match and not found:
        (found,) = checks(scorer.calibration, claim.match, [flag_rate])
    answer = without_classmates(claim.matching.applied_to(_by_style(scorer, claim, found, in_class), author))
    weighing = _weighing(scorer, claim, found, in_class) if found and answer.error_rates else None
    answer = weighing.applied_to(answer) if weighing else answer
    if not detailed or claim.own.objection:  # with an objection, the words are somebody else's
        return answer
    questioned = Sample.of_opening(claim.file.opening, question.tokens, view.snapshot.manifest.language)
    if not weighing:
        return described(answer, questioned, known_samples(view, author))
    reference = _reference_list(view, author, in_class)
    return weighing.explained(answer, questioned, answer.words, known_samples(view, author), reference)


def _others(view: CorpusView, author: str, in_class: ClassCheck | None) -> Sequence[str]:
    """Returns the authors whose known texts the score is set against. A small class is made up from the corpus."""
    return in_class.classmates if in_class and len(in_class.classmates) >= MOST_PEERS else view.reference(author).names


def _weighing(scorer: LearnedScorer, claim: Claim, check: Check, in_class: ClassCheck | None) -> Weighing:
    """Of a large class, an even sample stands for all. What that changes goes into the split's adjustment."""
    authors = [claim.author, *spread(_others(scorer.view, claim.author, in_class), MOST_PEERS)]
    weight = SEQUENCE_WEIGHT if in_class else scorer.calibration.sequence_weight
    found = against_reference(scorer.view, claim.own.ranking.question, authors, weight)
    return Weighing(claim.author, scorer.calibration, check, found, len(in_class.classmates) if in_class else 0)


def _reference_list(view: CorpusView, author: str, in_class: ClassCheck | None) -> ReferenceList:
    unlike = np.delete(view.model.author_ids, view.reference(author).around.peers).tolist()
    used, submissions = _others(view, author, in_class), in_class.digests if in_class else ()
    return of_corpus(view.snapshot, author, used, unlike, submissions)


def _by_style(scorer: LearnedScorer, claim: Claim, found: Check | None, in_class: ClassCheck | None) -> Verification:
    author, population = claim.author, _population(scorer, claim, in_class)
    version = version_of(scorer.view.snapshot)
    answer = partial(
        Verification,
        author=author,
        population=population,
        words=claim.file.tokens.runs,
        version=version,
        left_out=claim.file.left_out,
    )

    def unweighed(*reasons: VerdictReason) -> Verification:
        verdict = Consistency.INCONCLUSIVE
        return answer(verdict=verdict, reason=in_words(reasons), reasons=reasons, evidence=claim.own.evidence)

    if found is None:
        return unweighed(*claim.obstacles)
    named = scorer.name_author(claim.own.ranking, OUTSIDER_RATE)[0].author
    other = None if named == author else named
    if other and found.verdict is Consistency.CONSISTENT:  # the ratio is against people at large, and not against them
        return replace(unweighed(because(ReasonCode.MORE_LIKE_ANOTHER, author=author)), other_author=other)
    reasons = [found.reason(author, population)]
    if other and found.verdict is Consistency.INCONCLUSIVE:
        reasons = [replace(reasons[0], code=ReasonCode.MORE_LIKE_ANOTHER)]
    reasons += [because(ReasonCode.CLASS_REFERENCE, classmates=len(in_class.classmates))] if in_class else []
    return answer(
        verdict=found.verdict,
        reason=in_words(reasons),
        reasons=tuple(reasons),
        log10_likelihood_ratio=found.log10_ratio,
        other_author=other,
        error_rates=found.rates,
        evidence=claim.own.evidence,
    )


def _population(scorer: LearnedScorer, claim: Claim, in_class: ClassCheck | None) -> str:
    snapshot = scorer.view.snapshot
    if in_class:
        return f"{len(in_class.classmates):,} classmates who write the same kind of text"
    if claim.match is None:
        return f"the other {len(snapshot.authors) - 1:,} authors of corpus {snapshot.name}"
    peers = counted(len(scorer.view.reference(claim.author).names), "other author")
    return f"{peers} of the same kind of text in corpus {snapshot.name}"
