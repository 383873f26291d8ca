"""Counting and finding a writer's words and phrases, by their hashes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quillprint.answers.values import Example, Usage
from quillprint.arrays import Ints
from quillprint.classifier.side_by_side.samples import Sample
from quillprint.text.tokens import as_keys, term_key

LONGEST_PHRASE = 4
_MIXER = 0x5851F42D4C957F2D


def phrase_hashes(phrases: Sequence[str]) -> Ints:
    """Each has a space between its terms."""
    hashes = np.zeros(len(phrases), np.int64)
    for row, phrase in enumerate(phrases):
        for key in as_keys(b"".join(map(term_key, phrase.split(" ")))):
            hashes[row : row + 1] = hashes[row : row + 1] * _MIXER + key
    return hashes


def phrases_of(sample: Sample) -> Ints:
    """(3, phrases) the hash, first token and length of each run of words that no mark, initial or name interrupts."""
    tokens = sample.tokens
    capital = np.array([term == "I" for term in sample.terms], np.bool_)
    keys = np.where(capital, as_keys(term_key("I")), tokens.keys).take(tokens.forms)
    hashes, whole, found = keys, sample.is_spelled, []
    for length in range(1, LONGEST_PHRASE + 1):
        starts = np.flatnonzero(whole)
        found.append(np.stack([hashes[starts], starts, np.full(len(starts), length)]))
        hashes = hashes[:-1] * _MIXER + keys[length:]
        whole = whole[:-1] & sample.is_spelled[length:] & (sample.sentences[length:] == sample.sentences[:-length])
    return np.hstack(found)


class Concordance:
    """Every word and phrase of one side's samples, in order of hash."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self.samples = samples
        each = list(map(phrases_of, samples))
        found, owners = np.hstack(each), np.repeat(np.arange(len(each)), [rows.shape[1] for rows in each])
        order = np.argsort(found[0], kind="stable")
        self.hashes, self._starts, self.lengths = found[:, order]
        self._owners = owners[order]
        self.words = sum(sample.words for sample in samples)

    def counts(self, hashes: Ints) -> Ints:
        return np.searchsorted(self.hashes, hashes, side="right") - np.searchsorted(self.hashes, hashes)

    def texts_with(self, phrase: int) -> int:
        return len(set(self._owners[self._rows(phrase)].tolist()))

    def terms(self, phrase: int) -> list[str]:
        sample, start, end = self._place(phrase)
        return [sample.terms[form] for form in sample.tokens.forms[start:end].tolist()]

    def example(self, hashes: Ints) -> Example | None:
        """Returns an example of whichever of these hashes is commonest, or None if none occurs."""
        counts = self.counts(hashes)
        if not counts.any():
            return None
        sample, start, end = self._place(hashes[counts.argmax()])
        return sample.example(start, end - 1)

    def _rows(self, phrase: int) -> slice:
        return slice(np.searchsorted(self.hashes, phrase), np.searchsorted(self.hashes, phrase, side="right"))

    def _place(self, phrase: int) -> tuple[Sample, int, int]:
        """The middle use, which is seldom in a heading."""
        rows = self._rows(phrase)
        row = (rows.start + rows.stop) // 2
        return self.samples[self._owners[row]], int(self._starts[row]), int(self._starts[row] + self.lengths[row])


@dataclass(frozen=True)
class Sides:
    questioned: Concordance
    known: Concordance
    language: str

    def usage(self, form: str, hashes: Ints) -> Usage:
        """Of the words or phrases that count as this form."""
        return Usage(
            form=form,
            questioned=int(self.questioned.counts(hashes).sum()),
            known=int(self.known.counts(hashes).sum()),
            questioned_example=self.questioned.example(hashes),
            known_example=self.known.example(hashes),
        )
