"""What the classifier reads from the store about known documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.attribution.author_match import distinctness
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.reference import Kind, Neighbourhood
from quillprint.classifier.recent import Recent
from quillprint.corpus.settings import UNPOOLED_WORDS
from quillprint.corpus.values import Filter
from quillprint.errors import candidate_without_texts, one_candidate
from quillprint.languages import SEGMENTED, joined, spaced_out
from quillprint.model.fitted import Model
from quillprint.space.discriminant import document_weights
from quillprint.space.spaces import LearnedSpace
from quillprint.store import records
from quillprint.store.catalog import Catalog
from quillprint.store.generations import GenerationStore, Traits
from quillprint.store.parts import unpack_bytes
from quillprint.store.records import Document, point_id
from quillprint.store.snapshot import Snapshot

_MOST_DOCUMENTS = 200
_EXCERPT_WORDS = 60


@dataclass(frozen=True)
class AuthorProfile:
    """One author in the learned features. `attribution/author_match.py` explains precision and distinctness."""

    scaled: Floats
    """(features,) their mean on the corpus's scale."""
    values: Floats
    """(features,) their plain rates and measures."""
    precision: float
    distinctness: float
    tokens: int


@dataclass(frozen=True)
class Reference:
    """The other authors of one author's kind."""

    place: int | None
    """The author's own in the fit's pool."""
    kind: Kind
    around: Neighbourhood
    names: tuple[str, ...]
    """Of the peers whose scores are compared with the author's."""
    peer_kinds: Kind
    """Of the same."""


@dataclass(frozen=True)
class Quotable:
    """The chunks of one stored fragment."""

    vectors: Floats
    places: Ints
    """(chunks, 2) where each starts and ends in its document."""
    openings: list[str]


@dataclass(frozen=True)
class CorpusView:
    """One generation and revision of a corpus."""

    catalog: Catalog
    snapshot: Snapshot
    store: GenerationStore
    model: Model
    recent: Recent

    @property
    def space(self) -> LearnedSpace:
        assert isinstance(self.model.space, LearnedSpace)
        return self.model.space

    @property
    def calibration(self) -> Calibration:
        assert self.model.calibration
        return self.model.calibration

    def unpublished_authors(self, among: Sequence[str] = ()) -> int:
        """How many of these authors, or of all, came after the fit."""
        snapshot = self.snapshot
        later = snapshot.unpublished_authors
        return sum(snapshot.author_id(name) in later for name in among) if among else len(later)

    def candidates(self, names: Sequence[str]) -> Filter:
        """The filter that admits these authors, as the corpus spells them. With no names, it admits all."""
        ids = dict.fromkeys(map(self.snapshot.author_id, names))
        if len(ids) == 1:
            raise one_candidate()
        spelled = tuple(self.snapshot.authors[author_id] for author_id in ids)
        if lacking := [name for name in spelled if not self.leads_by(name)]:
            raise candidate_without_texts(lacking[0])
        return Filter(authors=spelled)

    def leads_by(self, author: str) -> list[Document]:
        """The documents that stand for all their known texts or, for a very prolific author, for the longest."""
        documents = self.snapshot.documents_by(author)
        if any(document.words < UNPOOLED_WORDS for document in documents):
            key = "leads", self.store.collection, self.snapshot.known_revision, author
            documents = self.recent.of(key, partial(self.store.leads, documents))
        return sorted(documents, key=lambda document: -document.words)[:_MOST_DOCUMENTS]

    def traits(self, documents: Sequence[Document]) -> list[Traits]:
        keys = [(self.store.collection, document.number) for document in documents]
        return self.recent.all(keys, lambda missing: self.store.traits([number for _, number in missing]))

    def quotable(self, document: Document, fragment: int) -> Quotable:
        key = "quotable", self.store.collection, document.number, fragment
        return self.recent.of(key, lambda: self._read_quotable(document, fragment))

    def _read_quotable(self, document: Document, fragment: int) -> Quotable:
        (summary,) = self.store.summaries([document.number])
        chunks = np.arange(*summary.fragment_bounds[fragment : fragment + 2], dtype=np.int64)
        places = summary.places[chunks]
        places[places[:, 1] > document.words] = 0, document.words  # of a pool, only its lead's words can be cited
        vectors = self.store.vectors(point_id(document.number, records.Kind.CHUNK) + chunks)
        return Quotable(vectors, places, self._excerpts(document, places))

    def _excerpts(self, document: Document, places: Ints) -> list[str]:
        """Normalised text has only ASCII white space, so its bytes show where the places are."""
        content = unpack_bytes(self.catalog.packed_text(self.snapshot, document))
        if (language := self.snapshot.manifest.language) in SEGMENTED:
            content = spaced_out(content.decode(), language).encode()
        spaces = np.frombuffer(content, np.uint8) <= ord(" ")
        starts = np.append(np.flatnonzero(np.append(True, spaces[:-1]) > spaces), len(content))
        first = np.minimum(places[:, 0], len(starts) - 2)
        words = np.minimum(places[:, 1] - places[:, 0], _EXCERPT_WORDS)
        ends = np.minimum(starts.take(first + words, mode="clip"), starts[first] + 30 * words)
        spans = zip(starts[first].tolist(), ends.tolist(), words.tolist(), strict=True)
        return [joined(content[at:end].decode(errors="ignore").split()[:most], language) for at, end, most in spans]

    def reference(self, author: str) -> Reference:
        key = "reference", self.store.collection, self.snapshot.known_revision, author
        return self.recent.of(key, lambda: self._reference(author))

    def _reference(self, author: str) -> Reference:
        calibration, authors = self.calibration, self.snapshot.authors
        place, pool = self.model.place_of(self.snapshot.author_id(author)), calibration.pool
        if place is None:
            profile = self.author_profile(author)
            counts = profile.values[None, self.space.vocabulary.kind_features] * profile.tokens / 1000
            kind = Kind.of(counts, np.array([profile.tokens]))
        else:
            kind = pool.kinds.row(place)
        key = "peers", self.store.collection, self._numbers(author) if place is None else place
        around = self.recent.of(key, lambda: pool.around(kind, place))
        sampled = around.sample(place or 0)
        names = [authors.get(peer) for peer in self.model.author_ids[sampled].tolist()]
        left = np.array([bool(name and self.leads_by(name)) for name in names], np.bool_)
        return Reference(place, kind, around, tuple(filter(None, compress(names, left))), pool.kinds[sampled[left]])

    def author_profile(self, author: str) -> AuthorProfile:
        key = "profile", self.store.collection, self.snapshot.author_id(author), self._numbers(author)
        return self.recent.of(key, lambda: self._read_profile(author))

    def _numbers(self, author: str) -> tuple[int, ...]:
        return tuple(document.number for document in self.leads_by(author))

    def _read_profile(self, author: str) -> AuthorProfile:
        traits, projection = self.traits(self.leads_by(author)), self.space.projection
        weights = document_weights(np.array([len(document.sizes) for document in traits]))
        scaled, precision = np.array([document.scaled for document in traits], np.float32), weights.sum(keepdims=True)
        mean, centre = projection.centre(scaled, np.array([document.sizes.mean() for document in traits]), weights)
        prototype = self.model.prototypes(np.array([self.snapshot.author_id(author)]), centre)
        return AuthorProfile(
            scaled=mean,
            values=np.average(
                [document.values for document in traits], axis=0, weights=[document.sizes.sum() for document in traits]
            ),
            tokens=int(sum(document.sizes.sum() for document in traits)),
            precision=float(precision[0]),
            distinctness=float(distinctness(centre, precision, prototype, projection.noise)[0]),
        )
