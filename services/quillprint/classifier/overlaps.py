"""Finding which texts of a set have passages in common, and telling those from a prompt that many of them repeat."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from quillprint.arrays import Bools, Ints, distinct
from quillprint.corpus.settings import FEWEST_WORDS
from quillprint.text.shingles import Shingles, covered_words

MOST_SOURCES = 12
"""How many other texts are examined for one text. It keeps the work linear when thousands are identical."""
NO_HASHES: Ints = np.empty(0, np.int64)


class ShingleIndex:
    """Finds the texts that are worth comparing with another. Each text is given as its distinct short hashes."""

    def __init__(self, texts: Sequence[Ints]) -> None:
        hashes = np.concatenate([np.empty(0, np.int32), *texts])
        order = np.argsort(hashes, kind="stable")
        self._hashes, self._texts = hashes[order], np.repeat(np.arange(len(texts)), list(map(len, texts)))[order]

    def holders(self, hashes: Ints) -> list[int]:
        """The texts that have at least two of these hashes, starting with the one that has most."""
        starts, ends = np.searchsorted(self._hashes, hashes), np.searchsorted(self._hashes, hashes, side="right")
        rows = starts[ends > starts, None] + np.arange(MOST_SOURCES)
        texts, counts = np.unique(self._texts[rows[rows < ends[ends > starts, None]]], return_counts=True)
        order = np.argsort(-counts, kind="stable")[:MOST_SOURCES]
        return list(texts[order[counts[order] > 1]].tolist())


class Overlaps:
    """The passages that the texts of a class, a portfolio or a comparison have in common.

    A passage is a *prompt* if over a third of the authors have it (at least four, or all of three; ten always suffice),
    or if its hashes are among `known_prompts`. Prompts match nothing, except between texts that hold next to nothing
    else: a whole class may hand in one essay.
    """

    def __init__(
        self,
        texts: Sequence[Shingles],
        words: Sequence[int],
        authors: Sequence[Hashable],
        known_prompts: Ints = NO_HASHES,
    ) -> None:
        by_author: defaultdict[Hashable, list[Shingles]] = defaultdict(list)
        for author, text in zip(authors, texts, strict=True):
            by_author[author].append(text)
        many = min(max(len(by_author) // 3 + 1, 4), 10, max(len(by_author), 3))
        self.prompt_hashes = _held_by(many, [[text.hashes for text in own] for own in by_author.values()])
        edited = _held_by(many, [[text.short for text in own] for own in by_author.values()])
        self._texts, self._words, self._prompts = texts, words, []
        for text, size in zip(texts, words, strict=True):
            prompt = text.among(known_prompts) | text.among(self.prompt_hashes) | text.echoing(edited)
            self._prompts.append(prompt & ((~covered_words(text, prompt, size)).sum() >= FEWEST_WORDS))
        self._own = [distinct(text.short[~prompt]) for text, prompt in zip(texts, self._prompts, strict=True)]
        self._index = ShingleIndex(self._own)

    def prompt(self, text: int) -> Bools:
        """For each word of the text, whether it belongs to a prompt."""
        return covered_words(self._texts[text], self._prompts[text], self._words[text])

    def of(self, text: int) -> Iterator[tuple[int, Bools]]:
        """Each other text that has passages of this one, even lightly edited, and the words of this one that it has."""
        shingles, prompt = self._texts[text], self.prompt(text)
        for other in self._index.holders(self._own[text]):
            if other != text and (hits := shingles.echoing(self._own[other], ~self._prompts[text])).any():
                yield other, covered_words(shingles, hits, self._words[text]) & ~prompt


def _held_by(least: int, authors: Sequence[Sequence[Ints]]) -> Ints:
    """The hashes that at least so many of the authors have, ascending. Each author is given as their texts' hashes."""
    pooled = np.sort(np.concatenate([distinct(np.concatenate(own)) for own in authors] or [NO_HASHES]))
    later = pooled[least - 1 :]
    return distinct(later[later == pooled[: len(later)]])
