"""What it means for an answer that its text matches other texts, and what the answer may tell of their authors.

A class's overview says whose text matches. The answer for one text may be handed to its writer, so it says only that
a text does.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from quillprint.answers.reasons import ReasonCode, VerdictReason, because, in_words
from quillprint.answers.values import Comparison, Consistency, Match, Repeat, Verification
from quillprint.arrays import Bools, Ints
from quillprint.store.records import Document
from quillprint.text.shingles import SPAN, Shingles

Judged = TypeVar("Judged", Verification, Comparison)
_LARGE_SHARE, _FEWEST_WORDS = 0.25, 60
"""A text matches others if they have this share of its words outside any prompt, and at least so many."""
_WORTH_NAMING = 0.2
"""A source is named if it has at least this share of what the largest source has."""
_OF_A_RATIO = (ReasonCode.LIKE_CLAIMED_AUTHOR, ReasonCode.CLASS_REFERENCE)
_ALREADY_SAID = (ReasonCode.REPEATS_STORED_TEXT, ReasonCode.REPEATS_KNOWN_TEXT)


@dataclass(frozen=True)
class Source:
    """Another text that has passages of the one in question."""

    words: Bools
    """For each word of the text in question, whether the source has it."""
    author: str
    title: str | None = None
    """Set for a stored text."""
    position: int | None = None
    """Set for a submission."""


@dataclass(frozen=True)
class Matching:
    """The sources that together have a large part of a text. With none, the text matches nothing."""

    sources: tuple[Source, ...] = ()

    @classmethod
    def of(cls, sources: Sequence[Source], prompt: Bools) -> "Matching":
        """`prompt` marks the words of the text that many authors have."""
        large = sources and covered(sources).sum() >= max(_LARGE_SHARE * (~prompt).sum(), _FEWEST_WORDS)
        return cls(tuple(sorted(sources, key=lambda source: -source.words.sum())) if large else ())

    @property
    def _named(self) -> list[Source]:
        return [one for one in self.sources if one.words.sum() >= _WORTH_NAMING * self.sources[0].words.sum()]

    def matches(self) -> tuple[Match, ...]:
        return tuple(Match(one.author, float(one.words.mean()), one.title, one.position) for one in self._named)

    def applied_to(self, answer: Judged, author: str) -> Judged:
        """The answer with the match among its reasons. A flag stands, but the rest of a text cannot confirm it all."""
        if not self.sources:
            return answer
        first = answer.reasons[0]
        reasons: list[VerdictReason] = []
        unsaid = [one for one in self._named if first.code not in _ALREADY_SAID or one.title is None]
        if others := [one for one in unsaid if one.author != author]:
            reasons.append(because(ReasonCode.MATCHES_ANOTHER_AUTHOR, share=float(covered(others).mean())))
        if own := [one for one in unsaid if one.author == author]:
            reasons.append(because(ReasonCode.MATCHES_OWN_TEXT, share=float(covered(own).mean()), author=author))
        flagged = answer.verdict is Consistency.INCONSISTENT
        place: int = int(flagged or first.code in _ALREADY_SAID)
        reasons = [*answer.reasons[:place], *reasons, *answer.reasons[place:]]
        if answer.verdict is Consistency.CONSISTENT:
            answer = withheld(answer)
            reasons = [reason for reason in reasons if reason.code not in _OF_A_RATIO]
        return replace(
            answer,
            reason=in_words(reasons),
            reasons=tuple(reasons),
            evidence=replace(answer.evidence, matched_share=float(covered(self.sources).mean())),
        )


def withheld(answer: Judged) -> Judged:
    """The answer as one that was not weighed. A ratio that would confirm the author is not shown beside no verdict."""
    ratio: Any = None if isinstance(answer, Comparison) else 0
    return replace(answer, verdict=Consistency.INCONCLUSIVE, log10_likelihood_ratio=ratio, error_rates=None)


def covered(sources: Sequence[Source]) -> Bools:
    """The words that any of the sources has. There must be at least one source."""
    return np.asarray(np.logical_or.reduce([source.words for source in sources]))


def hashes_within(shingles: Shingles, sources: Sequence[Source]) -> Ints:
    """The hashes of a text's shingles that lie within the words that the sources have."""
    words = covered(sources)
    return shingles.hashes[words[shingles.starts] & words[shingles.starts + SPAN - 1]]


def without_classmates(answer: Verification) -> Verification:
    """Another author's repeated text keeps its author and title only if the verdict names them, and nothing else."""
    named = {answer.other_author, *(reason.names.get("author") for reason in answer.reasons)}

    def shown(repeat: Repeat) -> Repeat:
        if not (source := repeat.document) or source.author == answer.author:
            return repeat
        return replace(repeat, document=replace(source, id="", metadata={}) if source.author in named else None)

    return replace(answer, evidence=replace(answer.evidence, repeats=tuple(map(shown, answer.evidence.repeats))))


def distinct_titles(documents: Sequence[Document]) -> dict[str, str]:
    """The titles of one author's documents, by id. Those of one title are numbered as stored: "Essay (2 of 5)"."""
    by_title: defaultdict[str, list[str]] = defaultdict(list)
    for document in sorted(documents, key=lambda document: document.number):
        by_title[document.title].append(document.id)
    return {
        document_id: f"{title} ({place} of {len(ids)})" if ids[1:] else title
        for title, ids in by_title.items()
        for place, document_id in enumerate(ids, 1)
    }
