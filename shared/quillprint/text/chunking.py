"""Cutting a text into chunks, and a run of chunks into fragments."""

from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Ints
from quillprint.text.tokens import Tokens


@dataclass(frozen=True)
class Chunks:
    """Chunk i holds the tokens from `starts[i]` up to, but without, `ends[i]`. Chunks may overlap."""

    starts: Ints
    ends: Ints

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def sizes(self) -> Ints:
        return self.ends - self.starts

    def gathered(self, values: Ints) -> Ints:
        """From a value for each token, those of one chunk after another."""
        breaks = np.flatnonzero(self.starts[1:] != self.ends[:-1])
        runs = zip(
            np.append(self.starts[:1], self.starts[breaks + 1]),
            np.append(self.ends[breaks], self.ends[-1:]),
            strict=True,
        )
        return np.concatenate([values[:0], *(values[start:end] for start, end in runs)])

    def places(self, tokens: Tokens) -> Ints:
        """(chunks, 2): the place of each chunk's first token, and the place after its last."""
        places = tokens.places()
        return np.stack([places[self.starts], places[self.ends - 1] + 1], axis=1)


def chunk_blocks(chunks: int) -> list[slice]:
    """As many chunks as are best worked on in one step."""
    return [slice(start, start + 128) for start in range(0, chunks, 128)]


def even_bounds(count: int, size: int) -> Ints:
    """The bounds of near-equal runs, of about `size` and at most a quarter more, that cover all `count` items."""
    runs = max(1, int(count / size + 0.75))
    return np.arange(runs + 1) * count // runs


def even_chunks(tokens: Tokens, words: int) -> Chunks:
    """Chunks of about `words` words that drop no text. Spacing around marks does not move their bounds."""
    indices = tokens.word_indices()
    inner = indices[even_bounds(len(indices), words)[1:-1]]
    return Chunks(np.append(0, inner), np.append(inner, len(tokens)))


def fixed_chunks(tokens: Tokens, words: int) -> Chunks:
    """The papers' chunks: exactly `words` runs between white space each. A last partial chunk is dropped."""
    bounds = np.unique(np.searchsorted(tokens.places(), np.arange(tokens.runs // words + 1) * words))
    return Chunks(bounds[:-1], bounds[1:])


def fragment_bounds(chunks: int, size: int, *, even: bool) -> Ints:
    """The bounds of fragments of `size` chunks, or of one fragment where `size` is 0. A last short one is kept."""
    if size == 0 or chunks == 0:
        return np.unique([0, chunks])
    return even_bounds(chunks, size) if even else np.append(np.arange(0, chunks, size), chunks)
