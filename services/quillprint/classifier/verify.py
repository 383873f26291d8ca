"""Is this text by the author that it claims?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from quillprint.answers import OUTSIDER_RATE, Consistency, Verdict, Verification
from quillprint.arrays import Ints
from quillprint.attribution.verification import FEWEST_AUTHORS, FEWEST_DOCUMENTS, FEWEST_KNOWN_WORDS, Check, can_verify
from quillprint.classifier.claimed_author import claimed_author, known_words
from quillprint.classifier.learned_scorer import LearnedScorer, Placing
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
    placing: Placing | None
    """None if there are obstacles."""
    obstacles: tuple[VerdictReason, ...]


@dataclass(frozen=True)
class ClassCheck:
    check: Check
    classmates: tuple[str, ...]
    """The authors whose submissions were the reference."""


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
    if obstacles := [own.objection] if own.objection else _too_little(scorer, author, own.ranking.question.words):
        return claim(None, tuple(obstacles))
    placing = scorer.placing(own.ranking, author)
    few = scorer.few_peers(placing)
    return claim(None if few else placing, (few,) if few else ())


def verify(
    scorer: LearnedScorer, claim: Claim, *, flag_rate: float, detailed: bool, in_class: ClassCheck | None = None
) -> Verification:
    """The answer names another author only where its verdict does, and quotes none."""
    answer = _by_style(scorer, claim, flag_rate, detailed, in_class)
    return without_classmates(claim.matching.applied_to(answer, claim.author))


def _by_style(
    scorer: LearnedScorer, claim: Claim, flag_rate: float, detailed: bool, in_class: ClassCheck | None
) -> Verification:
    author, ranking, placing = claim.author, claim.own.ranking, claim.placing
    population = _population(scorer, placing, in_class)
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

    if placing is None:
        return unweighed(*claim.obstacles)
    decision = scorer.name_author(ranking, OUTSIDER_RATE)[0]
    other = None if decision.author == author else decision.author
    if not (in_class or decision.author) and (strange := scorer.other_kind(ranking.question, placing.reference)):
        return unweighed(strange)
    found = in_class.check if in_class else scorer.check_alone(placing, flag_rate)
    if decision.author == author and found.log10_ratio < 0:
        found = replace(found, log10_ratio=0, flagged=False)
    elif other or (decision.verdict is Verdict.UNKNOWN_AUTHOR and not in_class):
        found = found.no_more_than_even()
    reasons = [found.reason(author, population)]
    if decision.author == author and found.log10_ratio > 0 and not found.confirmed:
        found, reasons = replace(found, confirmed=True), list(decision.reasons)
    if other and not found.flagged:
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


def _population(scorer: LearnedScorer, placing: Placing | None, in_class: ClassCheck | None) -> str:
    snapshot = scorer.view.snapshot
    if in_class:
        return f"{len(in_class.classmates):,} classmates who write the same kind of text"
    if placing is None:
        return f"the other {len(snapshot.authors) - 1:,} authors of corpus {snapshot.name}"
    return f"{counted(len(placing.reference.names), 'other author')} of the same kind of text in corpus {snapshot.name}"


def _too_little(scorer: LearnedScorer, author: str, words: int) -> list[VerdictReason]:
    if (known := known_words(scorer.view, author)) < FEWEST_KNOWN_WORDS:
        return [because(ReasonCode.FEW_KNOWN_WORDS, author=author, words=known, needed=FEWEST_KNOWN_WORDS)]
    if obstacles := scorer.author_obstacles(author):
        return obstacles
    if scorer.calibration.authors < FEWEST_AUTHORS:
        return [because(ReasonCode.FEW_AUTHORS, authors=scorer.calibration.authors, needed=FEWEST_AUTHORS)]
    return [] if can_verify(scorer.calibration, words) else [because(ReasonCode.FEW_DOCUMENTS, needed=FEWEST_DOCUMENTS)]
