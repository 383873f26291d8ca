"""From a known text to what a generation stores of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.arrays import Ints, distinct
from quillprint.corpus.settings import Profile
from quillprint.features.sequences import SequenceCounts, count_sequences
from quillprint.features.vocabulary import Counts
from quillprint.fitting.known_texts import KnownText, Pool, own_text
from quillprint.model.cutting import cutting_of
from quillprint.model.extraction import stored_tokens
from quillprint.model.fitted import Model
from quillprint.space.spaces import Embedding, LearnedSpace, Space, batches_of, embed_scaled
from quillprint.store.generations import GenerationStore, Summary, Traits
from quillprint.store.qdrant import Point
from quillprint.store.records import Document
from quillprint.text.shingles import Shingles, shingles_of
from quillprint.text.tokens import Tokens


@dataclass(frozen=True)
class Outline:
    """What an entry needs of a text besides its features. It is small, so a fit can let go of the tokens."""

    lead: Document
    places: Ints
    traits: Traits
    """These are the text's traits, without its features."""


def outlined(
    pool: Pool, tokens: Tokens, shingles: Shingles, shared: Ints, profile: Profile
) -> tuple[KnownText, Outline]:
    text, owners = own_text(tokens, shingles, shared, profile), np.empty(0, np.int64)
    if len(pool) > 1:
        starts = tokens.word_indices()[shingles.starts[np.unique(shingles.short, return_index=True)[1]]]
        members = np.searchsorted(np.cumsum([known.words for known in pool[:-1]]), tokens.places()[starts], "right")
        owners = np.array([document.number for document in pool])[members]
    traits = Traits(distinct(shingles.short), text.chunks.sizes, np.empty(0), np.empty(0), owners)
    return text, Outline(pool[0], text.chunks.places(text.tokens), traits)


@dataclass(frozen=True)
class Entry:
    outline: Outline
    embedding: Embedding
    sequences: SequenceCounts | None = None


def entries_of(
    pools: Sequence[tuple[Pool, Sequence[bytes]]], space: Space, shared: Ints, profile: Profile, language: str
) -> list[Entry]:
    """From stored texts, in a space that was fitted without them. A worker can do this."""
    tokens = ((pool, stored_tokens(packed, language)) for pool, packed in pools)
    return placed([outlined(pool, text, shingles_of(text), shared, profile) for pool, text in tokens], space)


def placed(texts: Sequence[tuple[KnownText, Outline]], space: Space) -> list[Entry]:
    """Returns the texts' entries. Those that are too short for the profile come first, and get no vectors."""
    nothing = np.empty((0, space.dimensions), np.float32)
    entries = [Entry(outline, Embedding(nothing, nothing.sum(axis=0))) for text, outline in texts if not text.chunks]
    usable = [(outline, text.tokens, text.chunks) for text, outline in texts if text.chunks]
    if not isinstance(space, LearnedSpace):
        return entries + [Entry(outline, space.embed(tokens, chunks)) for outline, tokens, chunks in usable]
    vocabulary = space.vocabulary
    counted = [
        (outline, vocabulary.count(tokens, chunks), count_sequences(vocabulary.sequence_keys(tokens)))
        for outline, tokens, chunks in usable
    ]
    for batch in batches_of([len(chunks) for *_, chunks in usable]):
        entries += learned_entries(space, [counted[at] for at in batch])
    return entries


def learned_entries(space: LearnedSpace, texts: Sequence[tuple[Outline, Counts, SequenceCounts]]) -> list[Entry]:
    scaled, entries = [space.scaling.scaled(features) for _, features, _ in texts], []
    embeddings = embed_scaled(space.projection, scaled, [features.sizes for _, features, _ in texts])
    for (outline, features, sequences), rows, embedding in zip(texts, scaled, embeddings, strict=True):
        means, values = rows.mean(axis=0).astype(np.float16), features.mean_values().astype(np.float16)
        traits = replace(outline.traits, scaled=means, values=values)
        entries.append(Entry(replace(outline, traits=traits), embedding, sequences))
    return entries


def store_entries(store: GenerationStore, model: Model, profile: Profile, entries: Iterable[Entry]) -> None:
    store.put(point for entry in entries for point in _points(entry, model, profile))


def _points(entry: Entry, model: Model, profile: Profile) -> list[Point]:
    outline, vectors = entry.outline, entry.embedding.vectors
    bounds = cutting_of(profile).fragment_bounds(len(outline.places))
    summary = Summary(outline.places.astype(np.int32), bounds.astype(np.int32), entry.embedding.mean)
    codes = model.hasher.codes(vectors)
    return GenerationStore.points_of(outline.lead, vectors, summary, codes, outline.traits, entry.sequences)
