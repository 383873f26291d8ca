"""Scoring in a learned space, where authors' means rank the candidates and calibration gives the probabilities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import itemgetter

import numpy as np

from quillprint.answers.reasons import ReasonCode, VerdictReason, because
from quillprint.answers.values import Evidence, TimelinePoint
from quillprint.arrays import Floats, evenly, unit
from quillprint.attribution.author_match import (
    MOST_RUNNING,
    Authors,
    Matches,
    Texts,
    in_the_running,
    joined_scores,
    match,
    scores_from_cosines,
)
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.obstacles import author_obstacles, few_known_words
from quillprint.attribution.pknn import softmax
from quillprint.attribution.strangers import StrangerTest, stranger_test
from quillprint.classifier.claimed_author import known_words
from quillprint.classifier.habits import Quoted, telling_habits
from quillprint.classifier.question import LearnedQuestion, LearnedRanking, Question, Ranking
from quillprint.classifier.scorer import EVERYTHING, Scorer
from quillprint.classifier.side_by_side.samples import Sample
from quillprint.classifier.stored_writers import between_two, known_samples
from quillprint.corpus.settings import FEWEST_WORDS, MOST_AUTHORS
from quillprint.corpus.values import Filter
from quillprint.errors import fitted_texts_removed
from quillprint.features.sequences import count_each
from quillprint.fitting.learned_fit import kind_of
from quillprint.model.cutting import cutting_of
from quillprint.rpc.points import point_set, sparse_to_wire
from quillprint.space.sequences import QUESTION_CHUNKS, SparseVector
from quillprint.store.describing import version_of
from quillprint.text.tokens import Tokens

_LEADING = 20
"""The nearest fragments are sought among so many authors. They are shown as evidence, and decide nothing."""
_TIMELINE_WORDS, _TIMELINE_POINTS = 300, 80


@dataclass(frozen=True)
class LearnedScorer(Scorer):
    @property
    def calibration(self) -> Calibration:
        return self.view.calibration

    def question(self, tokens: Tokens, window_words: int = 0) -> LearnedQuestion:
        """`window_words` replaces the usual size of a chunk."""
        cutting = cutting_of(replace(self.profile, chunk_words=window_words or self.calibration.chunk_words))
        space, words = self.view.space, len(tokens.word_indices())
        cutting.check_length(tokens.runs, words)
        chunks = cutting.chunks(tokens)
        counts, keys = space.vocabulary.count(tokens, chunks), space.vocabulary.sequence_keys(tokens)
        scaled = space.scaling.scaled(counts)
        coordinates = space.projection.coordinates(scaled, counts.sizes)
        habits = scaled[:, space.scaling.habits].mean(axis=0, keepdims=True)
        spans = [slice(chunks.starts[at], chunks.ends[at]) for at in evenly(len(chunks), QUESTION_CHUNKS)]
        telling = space.vocabulary.tells_subject(tokens)
        sequences, subject = count_each([keys[at] for at in spans]), count_each([keys[at][telling[at]] for at in spans])
        return LearnedQuestion(
            tokens=tokens,
            words=words,
            chunks=chunks,
            places=chunks.places(tokens),
            fragment_bounds=cutting.fragment_bounds(len(chunks)),
            vectors=unit(coordinates),
            counts=counts,
            scaled=scaled,
            coordinates=coordinates,
            sequences=space.sequences.vector(sequences),
            subject=space.sequences.vector(subject) if len(subject.columns) else None,
            outline=Texts(np.array([words]), np.array([len(chunks)]), habits, kind_of([counts], space.vocabulary)),
        )

    def rank(self, question: Question, which: Filter = EVERYTHING) -> LearnedRanking:
        assert isinstance(question, LearnedQuestion)
        scores, in_full = self._running(question, replace(which, authors=()))
        if unscored := tuple(name for name in which.authors if name not in in_full):
            found, dense, (sequences,) = self._views(question, replace(which, authors=unscored), question.sequences)
            in_full |= self._joined(found, dense, sequences)
        scores |= {name: in_full[name] for name in which.authors if name in in_full}
        scores = dict(sorted(scores.items(), key=lambda item: -item[1]))
        best, values = self._match(question, which, in_full, next(iter(scores))), np.array(list(scores.values()))
        odds = self.calibration.odds(best, values[:1] - values[None])
        leading = [name for name in scores if name in which.authors or not which.authors][:_LEADING]
        nearest = self.nearest(question, replace(which, authors=tuple(leading)))
        authors, votes = self._vote(nearest, which.authors or list(scores))
        log_odds = dict(zip(scores, odds.log_odds[0].tolist(), strict=True))
        probabilities = softmax(np.array([log_odds.get(name, -np.inf) for name in authors]))
        return LearnedRanking(question, which, nearest, authors, probabilities, votes, scores, in_full, best, odds)

    def score_table(
        self, texts: Sequence[tuple[Floats, SparseVector]], authors: tuple[str, ...], weight: float
    ) -> Iterator[dict[str, float]]:
        """Each text's scores for these authors. A text is given as its mean vector and its sequences."""
        for found in self.search.score_authors(
            [point_set(mean) for mean, _ in texts],
            version=version_of(self.view.snapshot),
            filter=Filter(authors=authors),
            limit=len(authors),
            sequences=[sparse_to_wire(sequences) for _, sequences in texts],
        ):
            dense = scores_from_cosines(np.array(found.scores), self.view.space.dimensions)
            joined = joined_scores(dense, np.array(found.sequence_scores), weight)
            yield dict(zip(found.authors, joined.tolist(), strict=True))

    def _running(self, question: LearnedQuestion, which: Filter) -> tuple[dict[str, float], dict[str, float]]:
        """A ranking's `scores` and `in_full`. Among few authors all are named, which spares a second call for peers."""
        everybody = self.view.snapshot.authors
        named = tuple(sorted(everybody.values())) if len(everybody) <= MOST_RUNNING else ()
        authors, dense, (sequences,) = self._views(question, replace(which, authors=named), question.sequences)
        scores = self._joined(authors, dense, sequences)
        return scores, dict(islice(scores.items(), None if named else in_the_running(dense)))

    def _views(
        self, question: Question, which: Filter, *sequences: SparseVector
    ) -> tuple[Sequence[str], Floats, Floats]:
        """Returns the best authors whom the filter admits, their dense scores in descending order, and a row of their
        scores for each vector of sequences. It takes one call."""
        found = self.search.score_authors(
            [point_set(unit(question.vectors.mean(axis=0)))] * len(sequences),
            version=version_of(self.view.snapshot),
            filter=which,
            limit=MOST_AUTHORS,
            sequences=list(map(sparse_to_wire, sequences)),
        )
        if not found[0].authors:
            raise fitted_texts_removed(self.view.snapshot.name)
        dense = scores_from_cosines(np.array(found[0].scores), self.view.space.dimensions)
        return found[0].authors, dense, np.array([row.sequence_scores for row in found])

    def _joined(self, authors: Sequence[str], dense: Floats, sequences: Floats) -> dict[str, float]:
        joined = joined_scores(dense, sequences, self.calibration.sequence_weight)
        return dict(zip(authors, joined.tolist(), strict=True))

    def dense_scores(
        self, means: Sequence[Floats] | Floats, which: Filter = EVERYTHING, *, limit: int = MOST_AUTHORS
    ) -> list[dict[str, float]]:
        """For each mean vector, the dense view's scores of the best authors whom the filter admits, descending."""
        results = self.search.score_authors(
            list(map(point_set, means)),
            version=version_of(self.view.snapshot),
            filter=which,
            limit=min(limit, len(which.authors) or limit),
        )
        scores = (scores_from_cosines(np.array(row.scores), self.view.space.dimensions).tolist() for row in results)
        return [dict(zip(found.authors, row, strict=True)) for found, row in zip(results, scores, strict=True)]

    def likely_sources(self, ranking: Ranking) -> list[str]:
        assert isinstance(ranking, LearnedRanking)
        scores = ranking.scores
        leading = [*list(scores)[:2], *sorted(ranking.filter.authors, key=scores.__getitem__)[-1:]]
        if len(ranking.question.chunks) == 1:
            return leading
        # A quoted stretch scores very high for its source's author, whoever leads overall.
        by_chunk = self.dense_scores(ranking.question.vectors, limit=1)
        firsts = dict(sorted((first for row in by_chunk for first in row.items()), key=itemgetter(1)))
        return leading + sorted(firsts, key=firsts.__getitem__)[-3:]

    def stranger_test(self, ranking: Ranking, rate: float) -> StrangerTest:
        assert isinstance(ranking, LearnedRanking)
        wanted, words, authors = set(ranking.authors), ranking.question.words, len(self.view.snapshot.authors)
        candidates = np.array([name in wanted for name in ranking.scores])
        return stranger_test(self.calibration, ranking.odds, candidates, words=words, authors=authors, rate=rate)

    def obstacles(self, author: str, *, closed_set: bool = False) -> list[VerdictReason]:
        view, author_id = self.view, self.view.snapshot.author_id(author)
        fitted = view.model.author_documents[view.model.author_ids == author_id].sum()
        if view.snapshot.fitted_documents[author_id] < fitted:
            return [because(ReasonCode.FITTED_ON_REMOVED_TEXT, author=author)]
        if closed_set:
            return []
        if not view.leads_by(author):
            return few_known_words(author, min(known_words(view, author), FEWEST_WORDS - 1))
        if not (reference := view.reference(author)).names:  # they have all been removed
            return [because(ReasonCode.FEW_PEERS, author=author)]
        return author_obstacles(self.calibration, author, known_words(view, author), reference.around.isolation)

    def match(self, ranking: Ranking, author: str) -> Matches:
        """One row: the text and this author, against the author's peers."""
        assert isinstance(ranking, LearnedRanking)
        if author == next(iter(ranking.scores)):
            return ranking.best
        return self._match(ranking.question, ranking.filter, ranking.in_full, author)

    def _match(self, question: Question, which: Filter, in_full: dict[str, float], author: str) -> Matches:
        assert isinstance(question, LearnedQuestion)
        reference, profile = self.view.reference(author), self.view.author_profile(author)
        names, subjects = (author, *reference.names), {}
        unscored = any(name not in in_full for name in names)
        if wanted := [*[question.sequences] * unscored, *filter(None, [question.subject])]:
            found, dense, rows = self._views(question, replace(which, authors=names), *wanted)
            in_full = self._joined(found, dense, rows[0]) | in_full if unscored else in_full
            subjects = dict(zip(found, rows[-1].tolist(), strict=True)) if question.subject else {}
        values = profile.precision, profile.distinctness, reference.around.isolation, reference.around.spacing
        known = Authors(profile.scaled[None, self.view.space.scaling.habits], reference.kind, *np.array([values]).T)
        scores = np.array([[[in_full[name] for name in names]], [[subjects.get(name, 0) for name in names]]])
        peers, count = np.ones((1, len(reference.names)), np.bool_), len(self.view.snapshot.authors)
        return match(question.outline, known, scores[..., 0], scores[..., 1:], peers, reference.peer_kinds, count)

    def with_habits(
        self, evidence: Evidence, question: Question, authors: Sequence[str], detailed: bool, opening: str = ""
    ) -> Evidence:
        if len(authors) > 1:
            view, (first, second), quoted = self.view, authors[:2], Quoted()
            if detailed:
                own = [Sample.of_opening(opening, question.tokens, view.snapshot.manifest.language)] if opening else []
                quoted = Quoted(own, known_samples(view, first), known_samples(view, second))
            found = between_two(view, question, first, second, phrases=detailed)
            habits, split = telling_habits(found, (first, second), quoted)
            evidence = replace(evidence, first=first, second=second, habits=habits, split=split if detailed else None)
        if not detailed:
            return evidence
        windows = self.question(question.tokens, min(max(_TIMELINE_WORDS, question.words // _TIMELINE_POINTS), 100_000))
        rows = zip(
            windows.places.tolist(), self.dense_scores(windows.vectors, Filter(authors=tuple(authors))), strict=True
        )
        timeline = (TimelinePoint(start, end, tuple(row[name] for name in authors)) for (start, end), row in rows)
        return replace(evidence, timeline_authors=tuple(authors), timeline=tuple(timeline))
