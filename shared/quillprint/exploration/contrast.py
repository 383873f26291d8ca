"""The words that each of two sides prefers, with examples of their use."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from quillprint.answers.display import Displayed
from quillprint.arrays import Floats, Ints, distinct
from quillprint.corpus_files.files import File
from quillprint.errors import require
from quillprint.exploration.method import FEWEST_WORDS
from quillprint.exploration.reading import Reader
from quillprint.exploration.zeta import chance_level, presence, shares
from quillprint.languages import BY_CHARACTER, joined, spaced_out
from quillprint.store.parts import pack_text, unpack_text
from quillprint.system.paths import real_path
from quillprint.text.tokens import Tokens

SHOWN = 20
"""How many words of each side get examples."""
_LONGEST_SEGMENT, _WANTED_SEGMENTS, _FEWEST_SEGMENTS = 2000, 20, 2
_LEAST_SCORE = 0.1
_EXAMPLES, _CONTEXT = 2, 7


@dataclass(frozen=True)
class Example:
    file: Path
    before: str
    word: str
    """This is the word as it is written, with any marks that touch it."""
    after: str


@dataclass(frozen=True, kw_only=True)
class Marker:
    word: str
    score: float
    """From 1, in every segment of the first side and none of the second, to -1."""
    first_share: float
    second_share: float
    first_texts: int
    """How many of that side's texts have it."""
    second_texts: int
    examples: tuple[Example, ...]
    """The examples come from the side that prefers this marker."""


@dataclass(frozen=True)
class Side:
    path: Path
    texts: int
    words: int
    segments: int


@dataclass(frozen=True, kw_only=True)
class Contrast(Displayed, rows="markers"):
    first: Side
    second: Side
    language: str
    segment_words: int
    chance: float
    """Scores of up to this size also come of dealing the segments at random."""
    markers: tuple[Marker, ...] = field(repr=False)
    """Every word that scores 0.1 or more either way, the highest score first."""
    failed: tuple[Path, ...]


@dataclass(frozen=True)
class _Text:
    tokens: Tokens
    language: str
    packed: bytes


def _kept(text: str, language: str, tokens: Tokens) -> _Text:
    return _Text(tokens, language, pack_text(text))


def contrast_sides(
    given: Sequence[tuple[Path, Sequence[File]]], reader: Reader, segment_words: int | None = None
) -> Contrast:
    """Each of the two sides is a path with its files. Its texts are joined, and cut into segments of one length."""
    paths, files = zip(*given, strict=True)
    both = {real_path(file.path) for file in files[0]} & {real_path(file.path) for file in files[1]}
    require(not both, f"{min(both, default='')} is on both sides. Give sides that have no file in common.")
    require(segment_words is None or segment_words >= FEWEST_WORDS, f"A segment has at least {FEWEST_WORDS} words.")
    read, language = reader.read([*files[0], *files[1]], _kept)
    sides = [{file.path: read[file] for file in side if file in read} for side in files]
    lengths = [sum(len(text.tokens.word_indices()) for text in side.values()) for side in sides]
    size = segment_words or min(max(min(lengths) // _WANTED_SEGMENTS // 100 * 100, FEWEST_WORDS), _LONGEST_SEGMENT)
    for path, length in zip(paths, lengths, strict=True):
        needed = _FEWEST_SEGMENTS * size
        require(length >= needed, f"{path} has {length:,} usable words, and two segments need {needed:,}.")
    keys = distinct(np.concatenate([text.tokens.keys for text in read.values()]))
    terms = [{path: _word_terms(text.tokens, keys) for path, text in side.items()} for side in sides]
    present = [presence(np.concatenate(list(side.values())), size, len(keys)) for side in terms]
    spread = [np.bincount(np.concatenate(list(map(distinct, side.values()))), minlength=len(keys)) for side in terms]
    first, second = map(shares, present)
    scores, words = np.round(first - second, 9), _spellings(list(read.values()), keys)
    ranked = _preferred(scores, spread[0], words), _preferred(-scores, spread[1], words)
    examples = _examples(ranked[0][:SHOWN], sides[0], terms[0]) | _examples(ranked[1][:SHOWN], sides[1], terms[1])
    markers = (
        Marker(
            word=words[term],
            score=float(scores[term]),
            first_share=float(first[term]),
            second_share=float(second[term]),
            first_texts=int(spread[0][term]),
            second_texts=int(spread[1][term]),
            examples=tuple(examples.get(term, ())),
        )
        for term in [*ranked[0], *reversed(ranked[1])]
    )
    return Contrast(
        first=Side(paths[0], len(sides[0]), lengths[0], lengths[0] // size),
        second=Side(paths[1], len(sides[1]), lengths[1], lengths[1] // size),
        language=language,
        segment_words=size,
        chance=chance_level(*present),
        markers=tuple(markers),
        failed=tuple(reader.problems.paths),
    )


def _preferred(scores: Floats, texts: Ints, words: Sequence[str]) -> list[int]:
    """The best first. Among equal scores, the word that more texts use says more about a side."""
    terms = np.flatnonzero(scores >= _LEAST_SCORE).tolist()
    return sorted(terms, key=lambda term: (-scores[term], -texts[term], words[term]))


def _word_terms(tokens: Tokens, keys: Ints) -> Ints:
    """Each word's index into `keys`."""
    return np.searchsorted(keys, tokens.keys).astype(np.int32).take(tokens.forms.take(tokens.word_indices()))


def _spellings(texts: Sequence[_Text], keys: Ints) -> list[str]:
    words = np.empty(len(keys), object)
    for text in texts:
        words[np.searchsorted(keys, text.tokens.keys)] = text.tokens.terms()
    return list(words)


def _examples(
    wanted: Sequence[int], texts: Mapping[Path, _Text], terms: Mapping[Path, Ints]
) -> dict[int, list[Example]]:
    """For each term, its middle use in each of the texts that use it most."""
    uses = np.array([np.bincount(own, minlength=max(wanted, default=0) + 1)[list(wanted)] for own in terms.values()])
    chosen = (np.argsort(np.argsort(-uses, axis=0, kind="stable"), axis=0) < _EXAMPLES) & (uses > 0)
    examples = defaultdict(list)
    for (path, text), columns in zip(texts.items(), chosen, strict=True):
        if not columns.any():
            continue
        runs = spaced_out(unpack_text(text.packed), text.language).split()
        places = text.tokens.places()[text.tokens.word_indices()]
        width = _CONTEXT * (2 if text.language in BY_CHARACTER else 1)
        for term in np.array(wanted)[columns].tolist():
            found = places[terms[path] == term]
            at = int(found[len(found) // 2])
            parts = runs[max(at - width, 0) : at], runs[at : at + 1], runs[at + 1 : at + 1 + width]
            examples[term].append(Example(path, *(joined(part, text.language) for part in parts)))
    return examples
