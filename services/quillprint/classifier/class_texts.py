"""The words that each submission has in common with the rest of its class, and with the stored texts."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.matches import Matching, Source, hashes_within
from quillprint.classifier.members import Member
from quillprint.classifier.overlaps import Overlaps, ShingleIndex
from quillprint.classifier.verify import ClassText
from quillprint.store.records import Document
from quillprint.text.shingles import Shingles, shared_hashes

_MOST_STORED_WORDS, _MOST_STORED_TEXTS = 2_000_000, 1000
"""How much of the corpus is searched for every submission's passages, starting with the class's own authors."""


class ClassTexts:
    def __init__(self, view: CorpusView, members: Sequence[Member]) -> None:
        self._positions = [member.position for member in members]
        self._places = {position: place for place, position in enumerate(self._positions)}
        self._authors = [member.author for member in members]
        self._shingles = [member.wording.shingles for member in members]
        by_author: defaultdict[str, list[Shingles]] = defaultdict(list)
        for author, text in zip(self._authors, self._shingles, strict=True):
            by_author[author].append(text)
        self._shared = shared_hashes(list(by_author.values()))
        words = [member.wording.words for member in members]
        self._overlaps = Overlaps(self._shingles, words, self._authors, view.model.shared_shingles)
        self._stored_authors, self._stored = _stored_index(view, set(by_author))

    def around(self, member: Member) -> ClassText:
        place, overlaps = self._places[member.position], self._overlaps
        sources = [
            Source(words, self._authors[other], position=self._positions[other])
            for other, words in overlaps.of(place)
            if self._authors[other] != self._authors[place]
        ]
        shingles, shared = self._shingles[place], self._shared
        if Matching.of(sources, overlaps.prompt(place)).sources:  # an edited copy has few of its source's own hashes
            shared = np.union1d(shared, hashes_within(shingles, sources))
        suspects = [self._stored_authors[text] for text in self._stored.holders(shingles.short)]
        return ClassText(shared, overlaps.prompt_hashes, sources, suspects)


def _stored_index(view: CorpusView, students: set[str]) -> tuple[list[str], ShingleIndex]:
    """An index of stored texts, and the author of each."""
    documents: list[Document] = []
    words = 0
    for author in sorted(view.snapshot.authors.values(), key=lambda name: (name not in students, name)):
        if words >= _MOST_STORED_WORDS or len(documents) >= _MOST_STORED_TEXTS:
            break
        documents += (leads := view.leads_by(author))
        words += sum(document.words for document in leads)
    return [document.author for document in documents], ShingleIndex([one.shingles for one in view.traits(documents)])
