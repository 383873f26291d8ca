"""Fitting a model to the tokens of a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.misfits import misfits
from quillprint.attribution.open_set import general_margin
from quillprint.errors import QuillprintError, Reason
from quillprint.features.function_words import STAND_INS, FunctionWords
from quillprint.features.vocabulary import Vocabulary
from quillprint.languages.closed_classes import listed_function_words
from quillprint.pipeline.entries import Entry, KnownText, entry_of, learned_entry, measured_entry, own_text
from quillprint.pipeline.measuring import fit_measured
from quillprint.pipeline.model import Model
from quillprint.pipeline.progress import Progress, each
from quillprint.pipeline.rehearsing import Sample, rehearse
from quillprint.settings import Features, Profile
from quillprint.similarity.author_means import author_means, author_scales, scale_sample
from quillprint.similarity.c2lsh import Hasher, fit_radius
from quillprint.similarity.lsh_parameters import LshParameters
from quillprint.space.discriminant import Scatter
from quillprint.space.scaling import Scaling
from quillprint.space.spaces import LearnedSpace, Space
from quillprint.store.records import Document
from quillprint.text.anchors import Anchors, anchors_of, shared_hashes
from quillprint.text.tokens import Tokens

_MOST_NAMED = 20
_VOUCHING_SHARE = 0.2
_NO_LIST = (
    f"This language has no list of function words, so up to {STAND_INS} of the most evenly used words stand in. If "
    "most texts share a subject, some of its words will be among them. `quillprint features FILE --json` lists them."
)


@dataclass(frozen=True)
class Fit:
    model: Model
    entries: list[Entry]
    notes: list[str]


def fit(documents: Sequence[Document], tokens: Sequence[Tokens], profile: Profile, progress: Progress) -> Fit:
    """There must be two authors. They are numbered as they come, so the order of ingest makes no difference."""
    numbers: dict[int, int] = {}
    authors = np.array([numbers.setdefault(document.author_id, len(numbers)) for document in documents])
    works = np.bincount(authors)
    anchors = each(anchors_of, tokens, "Finding shared passages", progress)
    shared = shared_hashes(_by_author(anchors, authors)) if profile.learned else np.empty(0, np.int64)
    texts = each(
        lambda one: own_text(*one, shared, profile), list(zip(tokens, anchors, strict=True)), "Cutting", progress
    )
    usable = [index for index, text in enumerate(texts) if len(text.chunks)]
    _check_every_author_has_a_chunk(documents, usable, profile)

    notes = _named(
        "stands, nearly whole, under another author too", [documents[i] for i in usable if texts[i].mostly_shared]
    )
    notes += _named(
        "is too short for this profile",
        [one for one, text in zip(documents, texts, strict=True) if not len(text.chunks)],
    )
    used, authors = [texts[index] for index in usable], authors[usable]
    space: Space
    calibration = None
    if profile.learned:
        vouched = _repeating_their_author([text.anchors for text in used], authors, shared)
        space, entries, calibration, odd = _learned(used, authors, vouched, profile, progress)
        notes += _named("is unlike its author's other texts. Check the label", [documents[usable[i]] for i in odd])
        if profile.features is Features.FUNCTION_WORDS and not listed_function_words(tokens[0].tag_names):
            notes.append(_NO_LIST)
    else:
        space, embeddings = fit_measured([(one.tokens, one.chunks) for one in used], authors, profile, progress, notes)
        entries = list(map(measured_entry, used, embeddings))

    chunks, vectors = np.array([len(one.chunks) for one in used]), [entry.embedding.vectors for entry in entries]
    means = author_means(np.array([entry.embedding.mean for entry in entries]), chunks, authors)
    scales = author_scales(means, [rows[scale_sample(len(rows))] for rows in vectors], authors)
    model = Model(space, _hasher(vectors, chunks, profile), np.array(list(numbers)), works, scales, shared, calibration)
    fitted = dict(zip(usable, entries, strict=True))
    return Fit(model, [fitted.get(index) or entry_of(text, space) for index, text in enumerate(texts)], notes)


def _learned(
    texts: Sequence[KnownText], authors: Ints, vouched: Bools, profile: Profile, progress: Progress
) -> tuple[LearnedSpace, list[Entry], Calibration, list[int]]:
    progress("Choosing words", 0, 1)
    function_words = profile.features is Features.FUNCTION_WORDS
    vocabulary = (FunctionWords if function_words else Vocabulary).learn([text.tokens for text in texts])
    samples = each(lambda text: Sample.of(text.tokens, text.chunks, vocabulary), texts, "Counting", progress)
    scaling = Scaling.fit([sample.own for sample in samples])
    scatter = Scatter(
        lambda document: scaling.scores(samples[document].own),
        [sample.own.sizes for sample in samples],
        authors,
        lambda done: progress("Fitting the space", done, len(texts)),
    )
    space = LearnedSpace(vocabulary, scaling, scatter.fit())
    trials = rehearse(samples, scaling, scatter, vouched, progress)
    usual = np.quantile([sample.words[: sample.chunks].mean() for sample in samples], 0.75)
    calibration = Calibration.fit(trials, int(authors.max()) + 1, int(np.clip(1.2 * usual, 100, profile.chunk_words)))
    margin = general_margin(np.bincount(authors), function_words=function_words)
    calibration = replace(calibration, margin=margin)
    entries = each(lambda i: learned_entry(texts[i], space, samples[i].own), range(len(texts)), "Projecting", progress)
    return space, entries, calibration, misfits(trials, calibration) if trials else []


def _repeating_their_author(anchors: list[Anchors], authors: Ints, shared: Ints) -> Bools:
    repeated = [shared_hashes([[one] for one in own]) for own in _by_author(anchors, authors)]
    found = (one.among(repeated[author])[~one.among(shared)] for one, author in zip(anchors, authors, strict=True))
    return np.array([hits.sum() > _VOUCHING_SHARE * len(hits) for hits in found])


def _by_author(anchors: list[Anchors], authors: Ints) -> list[list[Anchors]]:
    groups: list[list[Anchors]] = [[] for _ in range(authors.max() + 1)]
    for one, author in zip(anchors, authors.tolist(), strict=True):
        groups[author].append(one)
    return groups


def _hasher(vectors: list[Floats], chunks: Ints, profile: Profile) -> Hasher:
    points = np.concatenate(vectors)
    if profile.lsh_preset:
        return Hasher.seeded(LshParameters.table_3(points.shape[1]), points.shape[1])
    radius = fit_radius(points, np.repeat(np.arange(len(chunks)), chunks))
    typical = int(np.median(np.minimum(chunks, profile.fragment_chunks or chunks)))
    return Hasher.seeded(LshParameters.for_fragments(radius, typical), points.shape[1])


def _named(finding: str, documents: Sequence[Document]) -> list[str]:
    notes = [f"{one.title!r} by {one.author!r} {finding}." for one in documents[:_MOST_NAMED]]
    return notes + [f"The same holds for {len(documents) - _MOST_NAMED:,} more."] * (len(documents) > _MOST_NAMED)


def _check_every_author_has_a_chunk(documents: Sequence[Document], usable: list[int], profile: Profile) -> None:
    """An author without vectors could never be named, and their texts would go to somebody else."""
    if missing := sorted({one.author for one in documents} - {documents[index].author for index in usable}):
        others = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
        raise QuillprintError(
            Reason.TEXT_TOO_SHORT,
            f"No document by {missing[0]!r}{others} has the {profile.fewest_words:,} words that the {profile.name} "
            "profile needs. Lower --chunk-words, use the adaptive profile, or remove those authors.",
        )
