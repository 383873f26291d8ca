"""Noticing a party to a comparison among the writers of its reference, where they would count as somebody else."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from quillprint.corpus.settings import FEWEST_WORDS
from quillprint.model.extraction import StorableText
from quillprint.store.parts import unpack_text
from quillprint.store.records import Document
from quillprint.text.ledger import word_count
from quillprint.text.normalising import content_digest
from quillprint.text.sketches import SketchIndex

Writer = TypeVar("Writer")
_COPY = 0.6
_OWN_WORDS = 50
_STOCK_WORDS = 6
"""Anybody may write the same message of up to this many."""


class Party:
    """The known texts, or the questioned ones. Short texts are matched by paragraph, so filing does not matter."""

    def __init__(self, texts: Sequence[StorableText]) -> None:
        self._sketches = SketchIndex([(text, text.sketch) for text in texts if text.words >= FEWEST_WORDS])
        self._pieces = _pieces(texts)

    def wrote(self, documents: Sequence[Document]) -> bool:
        """Whether a stored author with these documents has texts of the party's."""
        words = sum(self._pieces.get(document.digest, 0) for document in documents)
        return words >= _OWN_WORDS or any(self._is_copy(document.sketch) for document in documents)

    def among(self, writers: Mapping[Writer, Sequence[StorableText]]) -> set[Writer]:
        """A paragraph that several of them have, such as a prompt, points to none."""
        held = {writer: _pieces(texts).keys() & self._pieces.keys() for writer, texts in writers.items()}
        holders = Counter(piece for own in held.values() for piece in own)
        return {
            writer
            for writer, texts in writers.items()
            if sum(self._pieces[piece] for piece in held[writer] if holders[piece] == 1) >= _OWN_WORDS
            or any(self._is_copy(text.sketch) for text in texts)
        }

    def _is_copy(self, sketch: str) -> bool:
        return bool(sketch) and any(share >= _COPY for _, share in self._sketches.overlaps(sketch))


def _pieces(texts: Sequence[StorableText]) -> dict[str, int]:
    """The words of each whole text and each paragraph, by its digest."""
    paragraphs = (paragraph for text in texts for paragraph in unpack_text(text.packed).split("\n\n"))
    pieces = {content_digest(paragraph): word_count(paragraph) for paragraph in paragraphs}
    pieces |= {text.digest: text.words for text in texts}
    return {digest: words for digest, words in pieces.items() if words > _STOCK_WORDS}
