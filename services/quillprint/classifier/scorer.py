"""What every question needs from a profile: a text's vectors, its candidates, and whether one may be named."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quillprint.answers.reasons import VerdictReason
from quillprint.answers.values import Evidence
from quillprint.attribution.naming import Decision, decide
from quillprint.attribution.pknn import Vote, vote
from quillprint.attribution.strangers import StrangerTest
from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.question import Question, Ranking
from quillprint.client.search import SearchClient
from quillprint.corpus.settings import Overrides, Profile
from quillprint.corpus.values import Filter, FragmentSearch
from quillprint.errors import fitted_texts_removed
from quillprint.model.cutting import cutting_of
from quillprint.rpc.points import point_set
from quillprint.store.describing import version_of
from quillprint.text.tokens import Tokens

EVERYTHING = Filter()


@dataclass(frozen=True)
class Scorer(ABC):
    """It keeps to one generation and revision. `question` only computes; the other methods may call search or read
    the store."""

    view: CorpusView
    profile: Profile
    search: SearchClient

    @abstractmethod
    def question(self, tokens: Tokens) -> Question:
        """Refuses a text that is too short."""

    @abstractmethod
    def rank(self, question: Question, which: Filter = EVERYTHING) -> Ranking: ...

    @abstractmethod
    def likely_sources(self, ranking: Ranking) -> list[str]:
        """The authors whose documents are worth checking for passages that the text repeats."""

    def stranger_test(self, ranking: Ranking, rate: float) -> StrangerTest | None:
        """Whether the likeliest candidate is closer than strangers come. None where nothing is calibrated."""
        return None

    def obstacles(self, author: str, *, closed_set: bool = False) -> list[VerdictReason]:
        """Why this author cannot be judged, if they cannot. In a `closed_set`, no stranger has to be ruled out."""
        return []

    def with_habits(
        self, evidence: Evidence, question: Question, authors: Sequence[str], detailed: bool, opening: str = ""
    ) -> Evidence:
        """Adds what tells the first two authors apart and, if detailed, all their scores along the text. The text's
        own examples are quoted from its `opening`."""
        return evidence

    def name_author(
        self, ranking: Ranking, rate: float, *, closed_set: bool = False, objection: VerdictReason | None = None
    ) -> tuple[Decision, StrangerTest | None]:
        """Applies the one rule, naming a stranger at most at this rate. An `objection` to the text forbids a name."""
        obstacles = [objection] if objection else self.obstacles(ranking.likeliest, closed_set=closed_set)
        test = None if objection else self.stranger_test(ranking, rate)
        vouched = len(ranking.filter.authors or self.view.snapshot.authors) if closed_set else 0
        authors, probabilities = ranking.authors, ranking.probabilities
        return decide(authors, probabilities, self.profile, test, closed_set=vouched, obstacles=obstacles), test

    def nearest(self, question: Question, which: Filter) -> FragmentSearch:
        profile = self.profile
        found = self.search.search(
            list(map(point_set, question.fragments)),
            version=version_of(self.view.snapshot),
            settings=Overrides(
                distance=profile.distance, percentiles=profile.percentiles, k=profile.k, strategy=profile.strategy
            ),
            filter=which,
        )
        if not all(result.neighbours for result in found.results):
            raise fitted_texts_removed(self.view.snapshot.name)
        return found

    def _vote(self, nearest: FragmentSearch, candidates: Sequence[str]) -> tuple[list[str], Vote]:
        """The candidates and any other author of a nearest fragment, and those fragments' vote among them."""
        found = [result.neighbours for result in nearest.results]
        names = [*candidates, *(neighbour.document.author for row in found for neighbour in row)]
        index = {name: position for position, name in enumerate(dict.fromkeys(names))}
        neighbours = [
            (np.array([index[near.document.author] for near in row]), np.array([near.distance for near in row]))
            for row in found
        ]
        return list(index), vote(neighbours, len(index), beta=self.profile.beta, kappa=self.profile.kappa)


class PaperScorer(Scorer):
    """The papers' method: the nearest fragments' vote is the whole answer, and nothing is calibrated."""

    def question(self, tokens: Tokens) -> Question:
        cutting, words = cutting_of(self.profile), len(tokens.word_indices())
        cutting.check_length(tokens.runs, words)
        chunks = cutting.chunks(tokens)
        vectors = self.view.model.space.embed(tokens, chunks).vectors
        return Question(tokens, words, chunks, chunks.places(tokens), cutting.fragment_bounds(len(chunks)), vectors)

    def rank(self, question: Question, which: Filter = EVERYTHING) -> Ranking:
        nearest = self.nearest(question, which)
        authors, votes = self._vote(nearest, which.authors)
        return Ranking(question, which, nearest, authors, votes.pmf, votes)

    def likely_sources(self, ranking: Ranking) -> list[str]:
        return []
