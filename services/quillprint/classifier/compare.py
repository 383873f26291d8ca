"""Are these two sets of texts by one writer?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from quillprint.answers.reasons import ReasonCode, VerdictReason, because, in_words
from quillprint.answers.values import Comparison, Consistency, Evidence, Exclusion, ReferenceList, ReferenceText
from quillprint.arrays import Ints
from quillprint.attribution.classmates import SEQUENCE_WEIGHT
from quillprint.attribution.obstacles import few_known_words
from quillprint.attribution.verification import checks
from quillprint.classifier.case_texts import words_set_aside
from quillprint.classifier.matches import Matching, Source
from quillprint.classifier.overlaps import Overlaps
from quillprint.classifier.reference_lists import reference_list
from quillprint.classifier.side_by_side.samples import Sample
from quillprint.classifier.weighing import Weighing, described
from quillprint.corpus.settings import DEFAULT_PROFILE, FEWEST_WORDS, Features
from quillprint.errors import too_short
from quillprint.fitting.fold_writers import FoldWriters
from quillprint.fitting.known_texts import own_text
from quillprint.fitting.learned_fit import LearnedFit, fit_learned
from quillprint.fitting.two_sets import match_sets
from quillprint.text.chunking import even_chunks
from quillprint.text.shingles import Shingles, covered_words, shared_hashes, shingles_of, without_words
from quillprint.text.tokens import Tokens

FEWEST_REFERENCE_AUTHORS = 10
_WRITER = "the known writer"


@dataclass(frozen=True)
class Material:
    """The texts that a comparison is made on."""

    known: Sequence[Tokens]
    known_words: int
    """The known texts had this many words before any was cut."""
    questioned: Tokens
    reference: Sequence[Sequence[Tokens]]
    """The reference's texts are grouped by writer."""
    source: str
    """Where the reference is from, in words that can follow "writers"."""
    left_out: tuple[VerdictReason, ...]
    """Who was taken out of the reference."""
    language: str
    features: Features
    opening: str
    """The start of the questioned text."""
    known_samples: Sequence[Sample]
    """What may be quoted of the known texts."""
    listed: Sequence[Sequence[ReferenceText]]
    """The files or stored texts of each writer of `reference`."""
    excluded: Sequence[ReferenceText]
    """These texts were offered as a reference, but are not in `reference`."""


def compare(material: Material, flag_rate: float) -> Comparison:
    if (words := len(material.questioned.word_indices())) < FEWEST_WORDS:
        raise too_short(words, FEWEST_WORDS)
    shingles = [list(map(shingles_of, texts)) for texts in (material.known, *material.reference)]
    (own, evidence), shared = _own_words(material, shingles), shared_hashes([texts for texts in shingles if texts])
    answer, weighing, reference = _by_style(material, shingles, shared, own, evidence, flag_rate)
    answer = _matching(material, shingles).applied_to(answer, _WRITER)
    questioned, repeated = (
        Sample.of_opening(material.opening, own, material.language),
        shingles_of(material.questioned).hashes,
    )
    known = [sample.without(np.union1d(shared, repeated)) for sample in material.known_samples]
    if weighing and answer.error_rates:
        return weighing.explained(weighing.applied_to(answer), questioned, answer.words, known, reference)
    answer = replace(answer, evidence=replace(answer.evidence, reference=reference if reference.tallies else None))
    if (shown := described(answer, questioned, known)).evidence.side_by_side:
        return shown
    # Nothing is left of one side beside the passages that it shares, so both are described whole.
    return described(
        answer, Sample.of_opening(material.opening, material.questioned, material.language), material.known_samples
    )


def _by_style(
    material: Material,
    shingles: Sequence[Sequence[Shingles]],
    shared: Ints,
    questioned: Tokens,
    evidence: Evidence,
    flag_rate: float,
) -> tuple[Comparison, Weighing | None, ReferenceList]:
    """`questioned` and `evidence` are as `_own_words` gives them."""
    known = material.known_words - sum(
        words_set_aside(*text, shared) for text in zip(material.known, shingles[0], strict=True)
    )
    answer = partial(
        Comparison,
        words=material.questioned.runs,
        known_words=material.known_words,
        features=material.features,
        evidence=evidence,
    )

    def unweighed(reason: VerdictReason) -> tuple[Comparison, None, ReferenceList]:
        reasons, everybody = (reason, *material.left_out), np.arange(len(material.reference))
        found = answer(verdict=Consistency.INCONCLUSIVE, reason=in_words(reasons), reasons=reasons)
        return found, None, _reference_list(material, everybody, everybody)

    if obstacle := _obstacle(material, questioned, known, evidence):
        return unweighed(obstacle)
    fit = _fitted(material, shingles, shared)
    pool, general, sample = fit.calibration.pool, fit.calibration.general, fit.question(questioned)
    around, limit = pool.neighbourhoods[0], general.most_isolation(fit.calibration.authors)
    peers, kind = around.sample(0), fit.kind_of([sample])
    # Only if both sides are remote can that pass for likeness.
    remoteness = min(float(kinds.remoteness()[0]) for kinds in (pool.kinds, pool.kinds.with_first(kind)))
    if remoteness > general.remoteness or around.isolation > limit:
        numbers = {"isolation": around.isolation, "remoteness": remoteness, "needed": FEWEST_REFERENCE_AUTHORS}
        return unweighed(because(ReasonCode.WRONG_REFERENCE, **numbers))
    fit = fit.calibrated(none := np.zeros(len(fit.validation.samples), np.bool_))
    writers, chunks = FoldWriters.without(fit, none), even_chunks(questioned, fit.calibration.chunk_words)
    (checked,) = checks(fit.calibration, match_sets(fit, [(0, sample)], writers.fold), [flag_rate])
    population = f"{len(peers):,} other writers {material.source}"
    reasons = checked.reason(_WRITER, population), *material.left_out
    found = answer(
        verdict=checked.verdict,
        reason=in_words(reasons),
        reasons=reasons,
        log10_likelihood_ratio=checked.log10_ratio,
        population=population,
        error_rates=checked.rates,
    )
    contributions = writers.contributions(questioned, chunks, sample, [0, *peers.tolist()], SEQUENCE_WEIGHT)
    weighing = Weighing(_WRITER, fit.calibration, checked, contributions)
    return found, weighing, _reference_list(material, peers - 1, around.peers - 1)


def _reference_list(material: Material, used: Ints, of_its_kind: Ints) -> ReferenceList:
    """Lists the reference's texts, and why any was not used. `used` and `of_its_kind` are places in
    `material.reference`."""
    texts = list(material.excluded)
    for writer, own in enumerate(material.listed):
        cause = None if writer in used else Exclusion.SPARE if writer in of_its_kind else Exclusion.OTHER_KIND
        texts += (replace(text, exclusion=cause) for text in own)
    return reference_list(texts)


def _matching(material: Material, by_writer: Sequence[Sequence[Shingles]]) -> Matching:
    texts = [material.questioned, *material.known, *(text for own in material.reference for text in own)]
    writers = [0, *(writer for writer, own in enumerate(by_writer) for _ in own)]
    shingles = [shingles_of(material.questioned), *(text for own in by_writer for text in own)]
    overlaps = Overlaps(shingles, [len(text.word_indices()) for text in texts], writers)
    sources = [
        Source(words, "") if writers[text] else Source(words, _WRITER, title="a known text")
        for text, words in overlaps.of(0)
    ]
    return Matching.of(sources, overlaps.prompt(0))


def _own_words(material: Material, by_writer: Sequence[Sequence[Shingles]]) -> tuple[Tokens, Evidence]:
    """The questioned text less what it has in common with the reference, such as a prompt, or with the known texts."""
    shingles, words = shingles_of(material.questioned), len(material.questioned.word_indices())
    theirs = [text for texts in by_writer[1:] for text in texts]
    shared = covered_words(shingles, shingles.among(shared_hashes([[shingles], theirs] if theirs else [])), words)
    known = np.unique(np.concatenate([np.empty(0, np.int32), *(text.short for text in by_writer[0])]))
    repeated = covered_words(shingles, shingles.echoing(known, ~shared[shingles.starts]), words) & ~shared
    evidence = Evidence(shared_share=float(shared.mean()), repeated_share=float(repeated.mean()))
    return without_words(material.questioned, shared | repeated), evidence


def _obstacle(material: Material, questioned: Tokens, known: int, evidence: Evidence) -> VerdictReason | None:
    """`known` counts the known words less those that the reference has too."""
    too_little = len(questioned.word_indices()) < FEWEST_WORDS
    if evidence.repeated_share >= 0.5 or (too_little and evidence.repeated_share > evidence.shared_share):
        return because(ReasonCode.REPEATS_KNOWN_TEXT, share=evidence.repeated_share)
    if too_little:
        return because(ReasonCode.MOSTLY_SHARED, share=evidence.shared_share)
    if few := few_known_words(_WRITER, known):
        return few[0]
    if len(material.reference) < FEWEST_REFERENCE_AUTHORS:
        return because(
            ReasonCode.FEW_REFERENCE_AUTHORS, authors=len(material.reference), needed=FEWEST_REFERENCE_AUTHORS
        )
    return None


def _fitted(material: Material, shingles: Sequence[Sequence[Shingles]], shared: Ints) -> LearnedFit:
    writers, profile = [material.known, *material.reference], replace(DEFAULT_PROFILE, features=material.features)
    texts = [
        own_text(*pair, shared, profile)
        for own in zip(writers, shingles, strict=True)
        for pair in zip(*own, strict=True)
    ]
    authors = np.repeat(np.arange(len(writers)), list(map(len, writers)))
    return fit_learned([(text.tokens, text.chunks) for text in texts], authors, profile, material.language)
