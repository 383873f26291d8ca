"""What the classifier reads from the store about known documents."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from quillprint.arrays import Floats, group_means
from quillprint.attribution.standing import strengths
from quillprint.languages import spaced_out
from quillprint.pipeline.model import Model
from quillprint.space.discriminant import document_weights
from quillprint.space.spaces import LearnedSpace
from quillprint.store.catalog import Catalog
from quillprint.store.generations import GenerationStore, Traits
from quillprint.store.parts import unpack_bytes
from quillprint.store.records import Document
from quillprint.store.snapshot import Snapshot

_MOST_DOCUMENTS = 200
_REMEMBERED = 1000


class RecentTraits:
    def __init__(self) -> None:
        self._traits: OrderedDict[tuple[str, int], Traits] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, store: GenerationStore, numbers: Sequence[int]) -> list[Traits]:
        with self._lock:
            found = {number: self._traits.pop((store.collection, number), None) for number in numbers}
            missing = [number for number, traits in found.items() if traits is None]
            whole = {number: traits for number, traits in found.items() if traits}
            whole |= zip(missing, store.traits(missing) if missing else (), strict=True)
            self._traits.update({(store.collection, number): traits for number, traits in whole.items()})
            while len(self._traits) > _REMEMBERED:
                self._traits.popitem(last=False)
        return [whole[number] for number in numbers]


@dataclass(frozen=True)
class Portrait:
    """One author in the learned features. See `attribution/standing.py` for `known` and `strength`."""

    scores: Floats
    values: Floats
    known: float
    strength: float


@dataclass(frozen=True)
class Shelf:
    """One generation and revision of a corpus."""

    catalog: Catalog
    snapshot: Snapshot
    store: GenerationStore
    model: Model
    recent: RecentTraits
    _portraits: dict[str, Portrait] = field(default_factory=dict, init=False)

    @property
    def space(self) -> LearnedSpace:
        assert isinstance(self.model.space, LearnedSpace)
        return self.model.space

    def documents_by(self, author: str) -> list[Document]:
        """All of them or, for a very prolific author, the longest."""
        return sorted(self.snapshot.documents_by(author), key=lambda one: -one.words)[:_MOST_DOCUMENTS]

    def traits(self, documents: Sequence[Document]) -> list[Traits]:
        return self.recent.of(self.store, [document.number for document in documents])

    def excerpt(self, document: Document, place: int, words: int) -> str:
        """Normalised text has only ASCII white space, so its bytes show where the places are."""
        content = unpack_bytes(self.catalog.packed_text(self.snapshot, document))
        if self.snapshot.manifest.language == "th":
            content = spaced_out(content.decode(), "th").encode()
        spaces = np.frombuffer(content, np.uint8) <= ord(" ")
        starts = np.flatnonzero(np.append(True, spaces[:-1]) > spaces)
        start = starts[min(place, len(starts) - 1)]
        return " ".join(content[start : start + 30 * words].decode(errors="ignore").split()[:words])

    def portrait(self, author: str) -> Portrait:
        if author not in self._portraits:
            self._portraits[author] = self._portrait(author)
        return self._portraits[author]

    def _portrait(self, author: str) -> Portrait:
        traits, projection = self.traits(self.documents_by(author)), self.space.projection
        weights, one_group = document_weights(np.array([len(one.sizes) for one in traits])), np.zeros(len(traits), int)
        scores, known = np.array([one.scores for one in traits], np.float32), weights.sum(keepdims=True)
        coordinates = projection.coordinates(scores, np.array([one.sizes.mean() for one in traits]))
        scale = np.array([self.model.author_scale(self.snapshot.author_id(author))])
        return Portrait(
            scores=group_means(scores, weights, one_group)[0],
            values=np.average([one.values for one in traits], axis=0, weights=[one.sizes.sum() for one in traits]),
            known=float(known[0]),
            strength=float(strengths(group_means(coordinates, weights, one_group), known, scale, projection.noise)[0]),
        )
