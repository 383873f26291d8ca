"""Finding passages that texts have in common, and taking them out.

Every run of `SPAN` words has a hash, and one in eight is kept as a *shingle*. The choice depends only
on the words, so a passage has the same shingles wherever it stands.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.arrays import Bools, Ints, distinct, found_in
from quillprint.text.tokens import Tokens

SPAN = 12
SHORT_SPAN = 6
_EVERY = 8
_BRIDGE = 48  # words between two shared shingles that are taken to be shared too
_BEYOND_CHANCE = 16  # the least agreement of a copy; stock phrases bring unrelated novels up to about 14
# Stored hashes depend on these odd numbers, one for each word of a run.
_FACTORS = (
    *(0x5187F5E7ECE1412F, 0x22885EFC416CEB91, 0x053E9ED4A766F45D, 0x021D93DB09A1780F),
    *(0x68193D3C166F289D, 0x74D52CBCD3200E27, 0x4DA63DB8C076D93F, 0x5D6024AFFC414D23),
    *(0x459580F3D0EE3FDF, 0x77B07403C7AB5FF7, 0x686DE3A6A3801BA7, 0x0059BC3455DF4859),
)


@dataclass(frozen=True)
class Shingles:
    hashes: Ints
    short: Ints
    """32-bit hashes of their first few words, which outlast light editing but also match by chance."""
    starts: Ints
    """This is where each shingle starts, counted in words."""

    def among(self, known: Ints) -> Bools:
        """Which of them are in `known`, which is ascending."""
        found = np.zeros(len(self.hashes), np.bool_)
        found[found_in(known, self.hashes)[0]] = True
        return found

    def echoing(self, known_short: Ints, eligible: Bools | None = None) -> Bools:
        """Marks the eligible shingles whose short hash is in `known_short`, and that lie near another such shingle.

        None is marked unless the texts agree in some stretch by more than stock phrases explain. Once that shows a
        copy, its more heavily edited parts count too.
        """
        hits = found_in(known_short, self.short)[0]
        if eligible is not None:
            hits = hits[eligible[hits]]
        if len(hits) < 2 or self._best_agreement(hits) < _BEYOND_CHANCE:
            return np.zeros(len(self.starts), np.bool_)
        starts = self.starts[hits]
        before, after = (
            np.searchsorted(starts, starts + high, side="right") > np.searchsorted(starts, starts + low)
            for low, high in ((-_BRIDGE, -SHORT_SPAN), (SHORT_SPAN, _BRIDGE))
        )
        echoing = np.zeros(len(self.starts), np.bool_)
        echoing[hits[before | after]] = True
        return echoing

    def _best_agreement(self, hits: Ints) -> int:
        """The score of the best stretch, as in a local alignment: the words that its hits match, less one for each
        shingle between them that is no hit. A phrase that recurs is a hit only once."""
        hits = hits[np.sort(np.unique(self.short[hits], return_index=True)[1])]
        gains = np.minimum(np.diff(self.starts[hits]), SHORT_SPAN) - (np.diff(hits) - 1)
        totals = np.append(0, gains.cumsum())
        return SHORT_SPAN + int((totals - np.minimum.accumulate(totals)).max())


def shingles_of(tokens: Tokens) -> Shingles:
    keys = tokens.phrase_keys()
    count = max(len(keys) - SPAN + 1, 0)
    # Three words decide whether a run is a shingle, so only shingles need hashing in full.
    starts = np.flatnonzero(
        (keys[:count] + (keys[1 : count + 1] >> 8) + (keys[2 : count + 2] >> 16)) & (_EVERY - 1) == 0
    )
    hashes = np.zeros(len(starts), np.int64)
    for offset, factor in enumerate(_FACTORS):
        if offset == SHORT_SPAN:
            short = (hashes >> 32).astype(np.int32)
        hashes += keys.take(starts + offset) * factor
    return Shingles(hashes, short, starts.astype(np.int32))


def shared_hashes(groups: Sequence[Sequence[Shingles]]) -> Ints:
    """Returns the hashes that occur in more than one group of texts, in ascending order."""
    pooled = np.concatenate(
        [np.empty(0, np.int64), *(distinct(np.concatenate([text.hashes for text in group])) for group in groups)]
    )
    pooled.sort()
    return distinct(pooled[1:][pooled[1:] == pooled[:-1]])


def covered_words(shingles: Shingles, chosen: Bools, words: int) -> Bools:
    """The words of the chosen shingles, of short gaps between them, and of the usual gap before and after."""
    starts = shingles.starts[chosen].astype(np.int64)
    ends = starts + SPAN + _EVERY
    ends[:-1] = np.where(np.diff(starts) <= _BRIDGE + SPAN, ends[1:], ends[:-1])
    changes = np.bincount(np.maximum(starts - _EVERY, 0), minlength=words + 1)
    return np.cumsum(changes - np.bincount(np.minimum(ends, words), minlength=words + 1))[:-1] > 0


def without_words(tokens: Tokens, dropped: Bools) -> Tokens:
    """The text less these words and the marks that follow each. The rest keep their places."""
    if not dropped.any():
        return tokens
    word_of_token = np.maximum(np.cumsum(tokens.word_forms().take(tokens.forms)) - 1, 0)
    kept = ~dropped[word_of_token]
    steps = np.diff(tokens.places()[kept], prepend=0)
    return replace(
        tokens,
        forms=tokens.forms[kept],
        tags=tokens.tags[kept],
        steps=steps.astype(np.min_scalar_type(steps.max(initial=0))),
        sentence_ends=(np.cumsum(kept, dtype=np.int32) - 1)[tokens.sentence_ends[kept[tokens.sentence_ends]]],
    )


def without_shared(tokens: Tokens, shingles: Shingles, shared: Ints) -> Tokens:
    chosen = shingles.among(shared)
    return (
        without_words(tokens, covered_words(shingles, chosen, len(tokens.word_indices()))) if chosen.any() else tokens
    )
