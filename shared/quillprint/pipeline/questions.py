"""A questioned text, and the comparisons that every kind of question starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.attribution.pknn import Vote, vote
from quillprint.client.search import SearchClient
from quillprint.pipeline.describing import version_of
from quillprint.pipeline.extraction import question_chunks
from quillprint.pipeline.model import Model
from quillprint.results import AuthorScores, Filter, FragmentSearch
from quillprint.rpc.points import point_set
from quillprint.settings import Overrides, Profile
from quillprint.store.snapshot import Snapshot
from quillprint.text.chunking import Chunks, fragment_bounds
from quillprint.text.tokens import Tokens

MOST_AUTHORS = 1000


@dataclass(frozen=True)
class Question:
    """Everything in it belongs to one generation and revision."""

    snapshot: Snapshot
    model: Model
    profile: Profile
    tokens: Tokens
    search: SearchClient

    @cached_property
    def chunks(self) -> Chunks:
        return question_chunks(self.tokens, self.profile)

    @cached_property
    def places(self) -> Ints:
        return self.chunks.places(self.tokens)

    @cached_property
    def vectors(self) -> Floats:
        return self.model.space.embed(self.tokens, self.chunks).vectors

    @cached_property
    def fragment_bounds(self) -> Ints:
        return fragment_bounds(len(self.chunks), self.profile.fragment_chunks, even=self.profile.learned)

    def nearest_fragments(self, which: Filter) -> FragmentSearch:
        profile = self.profile
        return self.search.search(
            [point_set(points) for points in np.split(self.vectors, self.fragment_bounds[1:-1])],
            version=version_of(self.snapshot),
            settings=Overrides(
                distance=profile.distance, percentiles=profile.percentiles, k=profile.k, strategy=profile.strategy
            ),
            filter=which,
        )

    def author_scores(self, means: Sequence[Floats], which: Filter) -> list[AuthorScores]:
        queries = [point_set(mean) for mean in means]
        return self.search.score_authors(queries, version=version_of(self.snapshot), filter=which, limit=MOST_AUTHORS)

    def vote(self, found: FragmentSearch, authors: Sequence[str]) -> Vote:
        """PkNN over these authors, who must include every neighbour's."""
        index = {name: position for position, name in enumerate(authors)}
        neighbours = [
            (
                np.array([index[one.document.author] for one in result.neighbours]),
                np.array([one.distance for one in result.neighbours]),
            )
            for result in found.results
        ]
        return vote(neighbours, len(authors), beta=self.profile.beta, kappa=self.profile.kappa)
