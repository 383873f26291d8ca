"""Fitting a model to the tokens of a corpus."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.corpus.settings import Features, Profile
from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.features.function_words import STAND_INS
from quillprint.fitting.known_texts import KnownText, Pool
from quillprint.fitting.learned_fit import LearnedFit, fit_learned
from quillprint.ingest.entries import Entry, Outline, learned_entries, outlined, placed
from quillprint.ingest.paper_fit import fit_measured
from quillprint.languages.closed_classes import listed_function_words
from quillprint.model.fitted import Model
from quillprint.runtime.memory import drained
from quillprint.runtime.progress import Progress, each
from quillprint.similarity.author_means import author_means, fit_crowding, scale_sample
from quillprint.similarity.c2lsh import Hasher, fit_radius
from quillprint.similarity.lsh_parameters import LshParameters
from quillprint.space.spaces import Space, batches_of
from quillprint.store.records import Document
from quillprint.text.shingles import Shingles, shared_hashes, shingles_of
from quillprint.text.tokens import Tokens

_MOST_NAMED = 20
_VOUCHING_SHARE = 0.2
_NO_LIST = (
    f"This language has no list of function words, so up to {STAND_INS} of the most evenly used words stand in. If "
    "most texts share a subject, some of its words will be among them. The features of any text list them."
)


@dataclass(frozen=True)
class Fit:
    model: Model
    """Without calibration, so that the entries can be stored while that is worked out."""
    entries: list[Entry]
    notes: list[str]
    learned: LearnedFit | None
    vouched: Bools

    def calibrated(self, progress: Progress) -> Model:
        if self.learned is None:
            return self.model
        found = self.learned.calibrated(self.vouched, progress, enrolling=True)
        return replace(
            self.model, calibration=found.calibration, crowding=self.model.crowding.corrected(found.handicap)
        )


def fit(
    pools: Sequence[Pool],
    read: Iterable[Tokens],
    works: Mapping[int, int],
    profile: Profile,
    language: str,
    progress: Progress,
) -> Fit:
    """There must be two authors. They are numbered as they come, so the order of ingest makes no difference. `works`
    is how many documents each has, by id."""
    numbers: dict[int, int] = {}
    authors = np.array([numbers.setdefault(pool[0].author_id, len(numbers)) for pool in pools])
    texts, outlines, shared, vouched = _own_texts(pools, list(read), authors, profile, progress)
    usable = [index for index, text in enumerate(texts) if len(text.chunks)]
    check_every_author_has_a_chunk([pool[0] for pool in pools], [pools[index][0] for index in usable], profile)

    notes = _named(
        "stands, nearly whole, under another author too", [pools[i][0] for i in usable if texts[i].mostly_shared]
    )
    notes += _named(
        "is too short to learn from",
        [pool[0] for pool, text in zip(pools, texts, strict=True) if not len(text.chunks)],
    )
    used, authors = [(texts[index].tokens, texts[index].chunks) for index in usable], authors[usable]
    unusable = [(text, outline) for text, outline in zip(texts, outlines, strict=True) if not len(text.chunks)]
    outlines = [outlines[index] for index in usable]
    chunks = np.array([len(cut) for _, cut in used])
    del texts
    space: Space
    learned = None
    if profile.learned:
        learned = fit_learned(drained(used), authors, profile, language, progress, only_trials=True)
        space = learned_space = learned.space()
        samples = learned.validation.samples
        batches = each(
            lambda batch: learned_entries(
                learned_space, [(outlines[at], samples[at].own, samples[at].sequences) for at in batch]
            ),
            batches_of(chunks.tolist()),
            "Projecting",
            progress,
        )
        entries = [entry for batch in batches for entry in batch]
        if profile.features is Features.FUNCTION_WORDS and not listed_function_words(language):
            notes.append(_NO_LIST)
    else:
        space, embeddings = fit_measured(used, authors, profile, progress, notes)
        entries = list(map(Entry, outlines, embeddings))

    vectors = [entry.embedding.vectors for entry in entries]
    means = author_means(np.array([entry.embedding.mean for entry in entries]), chunks, authors)
    crowding, scales = fit_crowding(means, [rows[scale_sample(len(rows))] for rows in vectors], authors)
    ids, counts = np.array(list(numbers)), np.array([works[author_id] for author_id in numbers])
    model = Model(space, _hasher(vectors, chunks, profile), ids, counts, scales, crowding, shared, None)
    entries += placed(unusable, space)
    return Fit(model, entries, notes, learned, vouched[usable])


def _own_texts(
    pools: Sequence[Pool], tokens: list[Tokens], authors: Ints, profile: Profile, progress: Progress
) -> tuple[list[KnownText], list[Outline], Ints, Bools]:
    """Also the shingles that several authors have, and which texts repeat another by their author."""
    shingles = each(shingles_of, tokens, "Finding shared passages", progress)
    by_author = _by_author(shingles, authors)
    shared = shared_hashes(by_author) if profile.learned else np.empty(0, np.int64)
    repeated = [shared_hashes([[text] for text in own]) for own in by_author]
    vouched = [_repeats(text, repeated[author], shared) for text, author in zip(shingles, authors, strict=True)]
    parts = drained(list(zip(pools, drained(tokens), shingles, strict=True)))
    cut = each(lambda part: outlined(*part, shared, profile), parts, "Cutting", progress, len(pools))
    return [text for text, _ in cut], [outline for _, outline in cut], shared, np.array(vouched)


def _repeats(text: Shingles, own: Ints, shared: Ints) -> bool:
    if not len(own):
        return False
    hits = text.among(own)[~text.among(shared)]
    return bool(hits.sum() > _VOUCHING_SHARE * len(hits))


def _by_author(shingles: list[Shingles], authors: Ints) -> list[list[Shingles]]:
    groups: list[list[Shingles]] = [[] for _ in range(authors.max() + 1)]
    for text, author in zip(shingles, authors.tolist(), strict=True):
        groups[author].append(text)
    return groups


def _hasher(vectors: list[Floats], chunks: Ints, profile: Profile) -> Hasher:
    points = np.concatenate(vectors)
    if profile.lsh_preset:
        return Hasher.seeded(LshParameters.table_3(points.shape[1]), points.shape[1])
    radius = fit_radius(points, np.repeat(np.arange(len(chunks)), chunks))
    typical = int(np.median(np.minimum(chunks, profile.fragment_chunks or chunks)))
    return Hasher.seeded(LshParameters.for_fragments(radius, typical), points.shape[1])


def _named(finding: str, documents: Sequence[Document]) -> list[str]:
    notes = [f"{document.title!r} by {document.author!r} {finding}." for document in documents[:_MOST_NAMED]]
    return notes + [f"The same holds for {len(documents) - _MOST_NAMED:,} more."] * (len(documents) > _MOST_NAMED)


def check_every_author_has_a_chunk(documents: Sequence[Document], usable: Sequence[Document], profile: Profile) -> None:
    """An author without vectors could never be named, and their texts would go to somebody else."""
    if missing := sorted({document.author for document in documents} - {document.author for document in usable}):
        others = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
        raise QuillprintError(
            Reason.TEXT_TOO_SHORT,
            f"No document by {missing[0]!r}{others} has the {profile.fewest_words:,} words that the {profile.label} "
            "needs. Use shorter chunks or learned features, or remove those authors.",
            Remedy.SHORTER_CHUNKS,
        )
