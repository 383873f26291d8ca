"""A corpus's authors in the forms that evidence needs: to split a score, to score sentences, and to quote from."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from quillprint.arrays import evenly
from quillprint.attribution.contributions import Contributions, Writer
from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.question import LearnedQuestion, Question
from quillprint.classifier.side_by_side.samples import KNOWN, Sample, sample_of
from quillprint.corpus.settings import DEFAULT_PROFILE
from quillprint.fitting.known_texts import pools_of
from quillprint.space.sequences import QUESTION_CHUNKS, SequenceProfile


def against_reference(view: CorpusView, question: Question, authors: Sequence[str], weight: float) -> Contributions:
    """To the text's score for the first of the authors, against the others. `weight` is the sequences' share."""
    writers = [_with_phrasing(view, author) for author in authors]
    return _contributions(view, question, writers, weight, writers[1:])


def between_two(view: CorpusView, question: Question, first: str, second: str, *, phrases: bool) -> Contributions:
    """Returns what each feature adds to the gap between two authors' scores. Without `phrases`, it covers only the
    dense view's share of the gap."""
    writers = [(_with_phrasing if phrases else _writer)(view, author) for author in (first, second)]
    return _contributions(view, question, writers, view.calibration.sequence_weight, writers)


def known_samples(view: CorpusView, author: str) -> list[Sample]:
    """Some of their texts, less the passages that other authors have too."""
    snapshot = view.snapshot
    pools, words = KNOWN.among(pools_of(snapshot.documents_by(author), DEFAULT_PROFILE))
    packed = map(partial(view.catalog.packed_texts, snapshot), pools)
    samples = (sample_of(text, snapshot.manifest.language, words) for text in packed)
    return [sample.without(view.model.shared_shingles) for sample in samples]


def sequence_profile(view: CorpusView, author: str) -> SequenceProfile:
    phrasing = _with_phrasing(view, author).phrasing
    assert phrasing
    return phrasing.profile


def _contributions(
    view: CorpusView, question: Question, writers: Sequence[Writer], weight: float, usual: Sequence[Writer]
) -> Contributions:
    """A feature adds nothing if it has the mean value of the `usual` writers."""
    assert isinstance(question, LearnedQuestion)
    read, baseline = evenly(len(question.chunks), QUESTION_CHUNKS), np.mean([one.scaled for one in usual], axis=0)
    text = question.tokens, question.chunks, question.counts, question.scaled, question.coordinates
    return Contributions(view.space, *text, read, writers, weight, baseline)


def _writer(view: CorpusView, author: str) -> Writer:
    def read() -> Writer:
        traits = view.traits(view.leads_by(author))
        scaled, values = (np.array([getattr(one, name) for one in traits], np.float32) for name in ("scaled", "values"))
        prototype_of = partial(view.model.prototypes, np.array([view.snapshot.author_id(author)]))
        return Writer.of(view.space, scaled, values, [one.sizes for one in traits], prototype_of)

    return view.recent.of(("writer", *_identity(view, author)), read)


def _with_phrasing(view: CorpusView, author: str) -> Writer:
    def read() -> Writer:
        leads = view.leads_by(author)
        return _writer(view, author).with_phrasing(
            view.space,
            [document.words for document in leads],
            lambda places: view.store.sequences([leads[at].number for at in places]),
        )

    return view.recent.of(("phrasing", *_identity(view, author)), read)


def _identity(view: CorpusView, author: str) -> tuple[object, ...]:
    return view.store.collection, view.snapshot.author_id(author), *(one.number for one in view.leads_by(author))
