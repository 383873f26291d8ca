"""Scoring in a learned space, where authors' means rank the candidates and calibration gives the probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter

import numpy as np

from quillprint.answers import FLAG_RATE, ErrorRates, Evidence, TimelinePoint
from quillprint.arrays import Floats, evenly
from quillprint.attribution.author_match import (
    MOST_RUNNING,
    Matches,
    feature_distance,
    in_the_running,
    joined_scores,
    scores_from_cosines,
)
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.open_set import StrangerTest, error_rates, stranger_test
from quillprint.attribution.pknn import softmax
from quillprint.attribution.reference import Kind, peer_moments
from quillprint.attribution.verification import Check, can_verify, check_alone
from quillprint.classifier.corpus_view import Reference
from quillprint.classifier.habits import telling_habits
from quillprint.classifier.question import LearnedQuestion, Question, Ranking
from quillprint.classifier.scorer import EVERYTHING, Scorer
from quillprint.features.sequences import count_each
from quillprint.model.cutting import cutting_of
from quillprint.reasons import ReasonCode, VerdictReason, because
from quillprint.results import Filter
from quillprint.rpc.points import point_set, sparse_to_wire
from quillprint.settings import MOST_AUTHORS
from quillprint.space.sequences import QUESTION_CHUNKS
from quillprint.space.spaces import embed_scaled
from quillprint.store.describing import version_of
from quillprint.text.tokens import Tokens

PKNN_BONUS = 0.15
"""What an author's score gains by winning the whole vote of the nearest fragments."""
_TIMELINE_WORDS, _TIMELINE_POINTS = 300, 80


@dataclass(frozen=True)
class Placing:
    """Where a text stands to one author, among that author's peers."""

    author: str
    match: Matches
    """One row."""
    reference: Reference
    validated: Floats
    """(1,) see `Calibration.validated_levels`."""


@dataclass(frozen=True)
class LearnedScorer(Scorer):
    _placings: dict[tuple[int, str], tuple[Ranking, Placing]] = field(default_factory=dict, init=False)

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
        sequences = count_each(
            [keys[chunks.starts[at] : chunks.ends[at]] for at in evenly(len(chunks), QUESTION_CHUNKS)]
        )
        return LearnedQuestion(
            tokens=tokens,
            words=words,
            chunks=chunks,
            places=chunks.places(tokens),
            fragment_bounds=cutting.fragment_bounds(len(chunks)),
            vectors=embed_scaled(space.projection, scaled, counts.sizes).vectors,
            counts=counts,
            scaled=scaled,
            sequences=space.sequences.vector(sequences),
            kind=Kind.of(counts.mean_values()[space.vocabulary.kind_features], counts.sizes.sum()),
        )

    def rank(self, question: Question, which: Filter = EVERYTHING) -> Ranking:
        nearest = self.nearest(question, which)
        scores, in_full = self._running(question, replace(which, authors=()))
        if unscored := tuple(name for name in which.authors if name not in in_full):
            in_full |= self.both_views(question, replace(which, authors=unscored))
        scores |= {name: in_full[name][0] for name in which.authors if name in in_full}
        scores = dict(sorted(scores.items(), key=lambda item: -item[1]))
        authors, votes = self._vote(nearest, which.authors or list(scores))
        lowest = min(scores.values())
        combined = np.array([scores.get(name, lowest) for name in authors]) + PKNN_BONUS * votes.pmf
        probabilities = softmax(self.calibration.sharpness(question.words) * combined)
        return Ranking(question, which, nearest, scores, in_full, authors, probabilities, votes)

    def both_views(self, question: Question, which: Filter, weight: float = 0) -> dict[str, tuple[float, float]]:
        """For the authors whom the filter names, each one's score and the second view's part in it. `weight` replaces
        that view's usual share."""
        return self._joined(*self._views(question, which), weight)

    def _running(self, question: Question, which: Filter) -> tuple[dict[str, float], dict[str, tuple[float, float]]]:
        """A ranking's `scores` and `in_full`. Among few authors all are named, which spares a second call for peers."""
        everybody = self.view.snapshot.authors
        named = tuple(everybody.values()) if len(everybody) <= MOST_RUNNING else ()
        authors, dense, sequences = self._views(question, replace(which, authors=named))
        running = np.arange(len(authors)) < in_the_running(dense)
        scores = joined_scores(dense, sequences * running, self.calibration.sequence_weight)
        scored = len(authors) if named else int(running.sum())
        in_full = self._joined(authors[:scored], dense[:scored], sequences[:scored])
        return dict(zip(authors, scores.tolist(), strict=True)), in_full

    def _views(self, question: Question, which: Filter) -> tuple[Sequence[str], Floats, Floats]:
        """The best authors whom the filter admits, with their dense scores, descending, and their sequences'."""
        assert isinstance(question, LearnedQuestion)
        (found,) = self.search.score_authors(
            [point_set(question.vectors.mean(axis=0))],
            version=version_of(self.view.snapshot),
            filter=which,
            limit=MOST_AUTHORS,
            sequences=sparse_to_wire(question.sequences),
        )
        dense = scores_from_cosines(np.array(found.scores), self.view.space.dimensions)
        return found.authors, dense, np.array(found.sequence_scores)

    def _joined(
        self, authors: Sequence[str], dense: Floats, sequences: Floats, weight: float = 0
    ) -> dict[str, tuple[float, float]]:
        joined = joined_scores(dense, sequences, weight or self.calibration.sequence_weight)
        return dict(zip(authors, zip(joined.tolist(), sequences.tolist(), strict=True), strict=True))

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
        scores = ranking.scores
        leading = [*list(scores)[:2], *sorted(ranking.filter.authors, key=scores.__getitem__)[-1:]]
        if len(ranking.question.chunks) == 1:
            return leading
        # A quoted stretch scores very high for its source's author, whoever leads overall.
        by_chunk = self.dense_scores(ranking.question.vectors, limit=1)
        firsts = dict(sorted((first for row in by_chunk for first in row.items()), key=itemgetter(1)))
        return leading + sorted(firsts, key=firsts.__getitem__)[-3:]

    def stranger_test(self, ranking: Ranking, rate: float) -> tuple[StrangerTest, ErrorRates]:
        calibration, words = self.calibration, ranking.question.words
        placing = self.placing(ranking, ranking.likeliest)
        test = replace(
            stranger_test(calibration, placing.match, rate),
            wrong_reference=self.other_kind(ranking.question) or self.few_peers(placing),
        )
        if test.lead < test.floor and can_verify(calibration, words):
            test = replace(test, favoured=self.check_alone(placing, FLAG_RATE).log10_ratio > 0)
        return test, error_rates(calibration, words, test, rate)

    def check_alone(self, placing: Placing, rate: float) -> Check:
        return check_alone(self.calibration, placing.match, placing.validated, rate)

    def other_kind(self, question: Question, reference: Reference | None = None) -> VerdictReason | None:
        """If the text is unlike all known ones, or all those of one author and their peers."""
        assert isinstance(question, LearnedQuestion)
        among = None
        if reference:
            among = reference.peers if reference.place is None else np.append(reference.peers, reference.place)
        found, limit = self.calibration.pool.strangeness(question.kind, among), self.calibration.general.strangeness
        return because(ReasonCode.OTHER_KIND, strangeness=found, limit=limit) if found > limit else None

    def few_peers(self, placing: Placing) -> VerdictReason | None:
        found, limit = placing.reference.isolation, self.calibration.general.most_isolation(self.calibration.authors)
        reason = because(ReasonCode.FEW_PEERS, author=placing.author, isolation=found, limit=limit)
        return reason if found > limit or not placing.reference.names else None

    def author_obstacles(self, author: str) -> list[VerdictReason]:
        author_id, model = self.view.snapshot.author_id(author), self.view.model
        lost = (
            self.view.snapshot.fitted_documents[author_id] < model.author_documents[model.author_ids == author_id].sum()
        )
        lost = lost or not self.view.leads_by(author)
        return [because(ReasonCode.FITTED_ON_REMOVED_TEXT, author=author)] if lost else []

    def placing(self, ranking: Ranking, author: str) -> Placing:
        """Remembers the last few, since the claimed author is often the likeliest too."""
        if (key := (id(ranking), author)) not in self._placings:
            if len(self._placings) > 2:
                self._placings.clear()
            self._placings[key] = ranking, self._placing(ranking, author)
        return self._placings[key][1]

    def _placing(self, ranking: Ranking, author: str) -> Placing:
        question, reference = ranking.question, self.view.reference(author)
        assert isinstance(question, LearnedQuestion)
        in_full, wanted = ranking.in_full, (author, *reference.names)
        if unscored := tuple(name for name in wanted if name not in in_full):
            in_full = in_full | self.both_views(question, replace(ranking.filter, authors=unscored))
        scores = ranking.scores | {name: in_full[name][0] for name in wanted}
        peers = np.array([scores[name] for name in reference.names])
        mean, spread = peer_moments(peers, np.ones(len(peers), np.bool_))
        profile, habits = self.view.author_profile(author), self.view.space.scaling.habits
        ours = question.scaled[:, habits].mean(axis=0)
        values = {
            "words": question.words,
            "authors": len(self.view.snapshot.authors),
            "score": scores[author],
            "sequence_score": in_full[author][1],
            "rival_score": max((score for name, score in scores.items() if name != author), default=0),
            "peer_mean": mean,
            "peer_spread": spread,
            "distinctness": profile.distinctness,
            "precision": profile.precision,
            "feature_distance": feature_distance(ours, profile.scaled[habits], len(question.chunks), profile.precision),
        }
        match = Matches(**{name: np.array([value], np.float64) for name, value in values.items()})
        return Placing(author, match, reference, self.calibration.validated_levels(match, [reference.peers]))

    def chunk_distances(self, question: LearnedQuestion, author: str) -> Floats:
        """How far each chunk's feature distance from the author lies above what is usual for an author's own."""
        profile, habits = self.view.author_profile(author), self.view.space.scaling.habits
        usual = self.calibration.feature_distance(question.words / len(question.chunks))
        return feature_distance(question.scaled[:, habits], profile.scaled[habits], 1, profile.precision) - usual

    def with_habits(self, evidence: Evidence, question: Question, authors: Sequence[str], detailed: bool) -> Evidence:
        assert isinstance(question, LearnedQuestion)
        if len(authors) > 1:
            habits = telling_habits(self.view, question, authors[0], authors[1])
            evidence = replace(evidence, first=authors[0], second=authors[1], habits=habits)
        if not detailed:
            return evidence
        windows = self.question(question.tokens, min(max(_TIMELINE_WORDS, question.words // _TIMELINE_POINTS), 100_000))
        rows = zip(
            windows.places.tolist(), self.dense_scores(windows.vectors, Filter(authors=tuple(authors))), strict=True
        )
        timeline = (TimelinePoint(start, end, tuple(row[name] for name in authors)) for (start, end), row in rows)
        return replace(evidence, timeline_authors=tuple(authors), timeline=tuple(timeline))
