"""Is this text by the author that it claims?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from quillprint.answers import OUTSIDER_RATE, Consistency, Verification
from quillprint.arrays import Ints
from quillprint.attribution.author_match import Matches
from quillprint.attribution.obstacles import reference_obstacles
from quillprint.attribution.verification import Check, checks
from quillprint.classifier.claimed_author import claimed_author
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.matches import Matching, Source, without_classmates
from quillprint.classifier.overlaps import NO_HASHES
from quillprint.classifier.text_reuse import OwnWords, own_words
from quillprint.left_out import saying_what_was_left_out
from quillprint.model.extraction import TokenisedFile
from quillprint.reasons import ReasonCode, VerdictReason, because, in_words
from quillprint.report.numbers import counted
from quillprint.store.describing import version_of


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
    answer = _by_style(scorer, claim, flag_rate, detailed, in_class)
    return without_classmates(claim.matching.applied_to(answer, claim.author))


def _by_style(
    scorer: LearnedScorer, claim: Claim, flag_rate: float, detailed: bool, in_class: ClassCheck | None
) -> Verification:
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

    if claim.match is None:
        return unweighed(*claim.obstacles)
    found = in_class.check if in_class else checks(scorer.calibration, claim.match, [flag_rate])[0]
    named = scorer.name_author(claim.own.ranking, OUTSIDER_RATE)[0].author
    other = None if named == author else named
    if other and found.verdict is Consistency.CONSISTENT:  # the ratio is against people at large, and not against them
        return replace(unweighed(because(ReasonCode.MORE_LIKE_ANOTHER, author=author)), other_author=other)
    reasons = [found.reason(author, population)]
    if other and found.verdict is Consistency.INCONCLUSIVE:
        reasons = [replace(reasons[0], code=ReasonCode.MORE_LIKE_ANOTHER)]
    reasons += [because(ReasonCode.CLASS_REFERENCE, classmates=len(in_class.classmates))] if in_class else []
    evidence = claim.own.evidence
    return answer(
        verdict=found.verdict,
        reason=in_words(reasons),
        reasons=tuple(reasons),
        log10_likelihood_ratio=found.log10_ratio,
        other_author=other,
        error_rates=found.rates,
        evidence=replace(evidence, standing=found.standing()) if detailed else evidence,
    )


def _population(scorer: LearnedScorer, claim: Claim, in_class: ClassCheck | None) -> str:
    snapshot = scorer.view.snapshot
    if in_class:
        return f"{len(in_class.classmates):,} classmates who write the same kind of text"
    if claim.match is None:
        return f"the other {len(snapshot.authors) - 1:,} authors of corpus {snapshot.name}"
    peers = counted(len(scorer.view.reference(claim.author).names), "other author")
    return f"{peers} of the same kind of text in corpus {snapshot.name}"
