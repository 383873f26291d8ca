"""A questioned text, and the comparisons that every kind of question starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.open_set import Standing
from quillprint.attribution.standing import oddness, standard_scores
from quillprint.client.search import SearchClient
from quillprint.features.vocabulary import Counts
from quillprint.lazy import lazy
from quillprint.pipeline.describing import version_of
from quillprint.pipeline.extraction import question_chunks
from quillprint.pipeline.model import Model
from quillprint.pipeline.shelf import Shelf
from quillprint.results import Filter, FragmentSearch
from quillprint.rpc.points import point_set
from quillprint.settings import Overrides, Profile
from quillprint.space.spaces import embed_scores
from quillprint.store.snapshot import Snapshot
from quillprint.text.chunking import Chunks, fragment_bounds
from quillprint.text.tokens import Tokens

MOST_AUTHORS = 1000


@dataclass(frozen=True)
class Question:
    """Everything in it belongs to one generation and revision, and is worked out when first asked for."""

    shelf: Shelf
    profile: Profile
    tokens: Tokens
    search: SearchClient
    filter: Filter = Filter()  # noqa: RUF009 (frozen)
    """The stored documents that it is compared with."""
    window_words: int = 0
    """Instead of the usual size of a chunk."""

    @property
    def snapshot(self) -> Snapshot:
        return self.shelf.snapshot

    @property
    def model(self) -> Model:
        return self.shelf.model

    @property
    def calibration(self) -> Calibration:
        assert self.model.calibration
        return self.model.calibration

    @lazy
    def words(self) -> int:
        return len(self.tokens.word_indices())

    @lazy
    def chunks(self) -> Chunks:
        size = self.calibration.chunk_words if self.profile.learned else self.profile.chunk_words
        return question_chunks(self.tokens, replace(self.profile, chunk_words=self.window_words or size))

    def check_length(self) -> None:
        """Raises if the text is too short to cut."""
        self.chunks  # noqa: B018

    @lazy
    def places(self) -> Ints:
        return self.chunks.places(self.tokens)

    @lazy
    def counts(self) -> Counts:
        return self.shelf.space.vocabulary.count(self.tokens, self.chunks)

    @lazy
    def feature_scores(self) -> Floats:
        return self.shelf.space.scaling.scores(self.counts)

    @lazy
    def vectors(self) -> Floats:
        if self.profile.learned:
            return embed_scores(self.shelf.space.projection, self.feature_scores, self.counts.sizes).vectors
        return self.model.space.embed(self.tokens, self.chunks).vectors

    @lazy
    def fragment_bounds(self) -> Ints:
        return fragment_bounds(len(self.chunks), self.profile.fragment_chunks, even=self.profile.learned)

    @lazy
    def nearest(self) -> FragmentSearch:
        profile = self.profile
        return self.search.search(
            [point_set(points) for points in np.split(self.vectors, self.fragment_bounds[1:-1])],
            version=version_of(self.snapshot),
            settings=Overrides(
                distance=profile.distance, percentiles=profile.percentiles, k=profile.k, strategy=profile.strategy
            ),
            filter=self.filter,
        )

    @lazy
    def scores(self) -> dict[str, float]:
        """The best authors' scores, descending. Those who are no candidates are included: they serve as strangers."""
        scores = self.score([self.vectors.mean(axis=0)])[0]
        if beyond := [name for name in self.filter.authors if name not in scores]:
            scores |= self.score([self.vectors.mean(axis=0)], beyond)[0]
        return scores

    def score(
        self, means: Sequence[Floats] | Floats, authors: Sequence[str] = (), *, limit: int = MOST_AUTHORS
    ) -> list[dict[str, float]]:
        """For each mean vector, the scores of the best of these authors, or of all, descending."""
        results = self.search.score_authors(
            list(map(point_set, means)),
            version=version_of(self.snapshot),
            filter=replace(self.filter, authors=tuple(authors)),
            limit=min(limit, len(authors) or limit),
        )
        scores = (standard_scores(np.array(one.scores), self.vectors.shape[1]).tolist() for one in results)
        return [dict(zip(one.authors, row, strict=True)) for one, row in zip(results, scores, strict=True)]

    def in_windows(self, words: int) -> "Question":
        """The same, cut to another size."""
        return replace(self, window_words=words)

    def outdated(self, author: str) -> str:
        """Why the author cannot be judged before a refit, if they cannot."""
        author_id, model = self.snapshot.author_id(author), self.model
        fitted = model.author_documents[model.author_ids == author_id].sum()
        if self.profile.learned and self.snapshot.fitted_documents[author_id] < fitted:
            return f"The corpus was fitted on a text by {author} that has since been removed. Run `quillprint refit`."
        return ""

    def chunk_oddness(self, author: str) -> Floats:
        """How far each chunk's oddness lies above what is usual for an author's own."""
        portrait, habits = self.shelf.portrait(author), self.shelf.space.scaling.habits
        usual = self.calibration.oddness(self.words / len(self.chunks))
        return oddness(self.feature_scores[:, habits], portrait.scores[habits], 1, portrait.known) - usual

    def standing(self, author: str) -> Standing:
        portrait, habits = self.shelf.portrait(author), self.shelf.space.scaling.habits
        scores = self.scores if author in self.scores else self.score([self.vectors.mean(axis=0)], [author])[0]
        ours = self.feature_scores[:, habits].mean(axis=0)
        return Standing(
            words=self.words,
            score=scores[author],
            rival_score=next((score for name, score in self.scores.items() if name != author), 0),
            strength=portrait.strength,
            known=portrait.known,
            oddness=float(oddness(ours, portrait.scores[habits], len(self.chunks), portrait.known)),
        )
