"""What each text of a portfolio has in common with the others: with other authors', and with its own author's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quillprint.answers.values import Evidence
from quillprint.classifier.case_texts import words_set_aside
from quillprint.classifier.matches import Matching, Source, hashes_within
from quillprint.classifier.overlaps import Overlaps
from quillprint.corpus.settings import Profile
from quillprint.fitting.known_texts import KnownText, own_text
from quillprint.text.shingles import covered_words, shared_hashes, shingles_of
from quillprint.text.tokens import Tokens


@dataclass(frozen=True)
class Reuse:
    text: KnownText
    """Less the passages that any other text has: not even its author's other texts may vouch for it."""
    words_set_aside: int
    evidence: Evidence
    """Its shared share is of passages that other authors have, its repeated share of those only its own has."""
    matching: Matching


def reuse_among(
    tokens: Sequence[Tokens], authors: Sequence[str], titles: Sequence[str], profile: Profile
) -> list[Reuse]:
    shingles, words = list(map(shingles_of, tokens)), [len(text.word_indices()) for text in tokens]
    overlaps, shared = Overlaps(shingles, words, authors), shared_hashes([[text] for text in shingles])
    by_author = [[text for text, by in zip(shingles, authors, strict=True) if by == name] for name in set(authors)]
    across, found = shared_hashes(by_author), []
    for place, text in enumerate(shingles):
        sources = [Source(common, authors[other], titles[other]) for other, common in overlaps.of(place)]
        matching, aside, foreign = Matching.of(sources, overlaps.prompt(place)), shared, text.among(across)
        if matching.sources:  # an edited copy has few of its source's own hashes
            aside = np.union1d(shared, hashes_within(text, sources))
        if others := [source for source in matching.sources if source.author != authors[place]]:
            foreign |= np.isin(text.hashes, hashes_within(text, others))
        theirs, every = (covered_words(text, chosen, words[place]) for chosen in (foreign, text.among(aside)))
        evidence = Evidence(shared_share=float(theirs.mean()), repeated_share=float((every & ~theirs).mean()))
        rest = own_text(tokens[place], text, aside, profile)
        found.append(Reuse(rest, words_set_aside(tokens[place], text, aside), evidence, matching))
    return found
