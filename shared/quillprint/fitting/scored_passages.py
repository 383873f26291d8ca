"""From the two views' scores in cross-validation to their weights, and to trials."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, Rows
from quillprint.attribution.author_match import (
    USUAL_WEIGHT,
    Authors,
    Matches,
    Texts,
    chance_variance,
    damped,
    joined_scores,
    match,
    peer_moments,
)
from quillprint.attribution.trials import RIVALS, Trials

_AUTHORS_FOR_HALF_TRUST = 30
_WEIGHED_WORDS, _WEIGHED_RIVALS = 1000, 24
_IMPOSTORS = 4
_SHARES, _SCALES = np.linspace(0.1, 0.7, 31), np.geomspace(0.3, 8, 16)
"""The sequences' shares that are tried, each at several scales of the score. Importing a solver would take longer."""


@dataclass(frozen=True)
class Passages(Rows):
    """Each row is a passage of a document that a fit did not see. Scores have a column for each of its authors."""

    documents: Ints
    authors: Ints
    texts: Texts
    dense: Floats
    sequences: Floats
    subjects: Floats
    """The sequences' scores for the passage's nouns and names alone."""


@dataclass(frozen=True)
class Scored:
    """Passages, and the authors of the fit that scored them."""

    numbers: Ints
    """These are the numbers that the scoring authors have in the corpus, in ascending order."""
    authors: Authors
    peers: Bools
    """(authors of the corpus, authors of this fit) the peers whose scores are compared with each author's."""
    passages: Passages

    def __getitem__(self, rows: Bools | Ints) -> "Scored":
        return replace(self, passages=self.passages[rows])

    @property
    def insider(self) -> Bools:
        return np.isin(self.passages.authors, self.numbers)

    def nearest_in_length(self, words: float) -> "Scored":
        """Only that one passage of each document, in the order of the documents."""
        documents, gaps = self.passages.documents, np.abs(np.log(np.maximum(self.passages.texts.words, 1) / words))
        order = np.lexsort((gaps, documents))
        return self[order[np.unique(documents[order], return_index=True)[1]]]

    def whole(self) -> "Scored":
        return self.nearest_in_length(self.passages.texts.words.max())

    def scores(self, weight: float) -> Floats:
        return joined_scores(self.passages.dense.astype(np.float32), self.passages.sequences.astype(np.float32), weight)

    def matches(self, scores: Floats, places: Ints) -> Matches:
        """Of each passage with the author at that place in this fit."""
        both, authors = np.array([scores, self.passages.subjects], np.float32), self.authors
        own, peers = both[:, np.arange(len(scores)), places], self.peers[self.numbers[places]]
        return match(self.passages.texts, authors[places], own, both, peers, authors.kinds, len(self.numbers))

    def _above_peers(self, scores: Floats, places: Ints) -> Floats:
        mean, spread = peer_moments(scores, self.peers[self.numbers[places]], chance_variance(len(self.numbers)))
        return np.asarray((scores[np.arange(len(scores)), places] - mean) / spread)

    def trials(self, weight: float) -> Trials:
        passages, scores, insider = self.passages, self.scores(weight), self.insider
        best, top = scores.argmax(axis=1), -np.sort(-scores, axis=1)[:, :RIVALS]
        # An outsider is tried as each of several of their peers, drawn at random, or as anybody if they have none.
        chance = np.random.default_rng(0).random(scores.shape, np.float32)
        chance += self.peers.take(passages.authors, axis=0, mode="clip") * (passages.authors < len(self.peers))[:, None]
        impostors = np.argsort(-chance, axis=1)[:, :_IMPOSTORS]
        own = np.where(insider, self.numbers.searchsorted(passages.authors), impostors[:, 0])
        strangers = [self._above_peers(scores, places) for places in impostors.T]
        return Trials(
            documents=passages.documents,
            authors=passages.authors,
            insider=insider,
            right=self.numbers[best] == passages.authors,
            gaps=np.pad(top[:, :1] - top, ((0, 0), (0, RIVALS - top.shape[1])), constant_values=np.inf),
            best_match=self.matches(scores, best),
            own_match=self.matches(scores, own),
            stranger_variance=np.square(strangers).mean(axis=0),
        )


def sequence_weight(folds: Sequence[Scored]) -> float:
    """The sequences' share of a score under which the true authors are likeliest. Sequences follow the subject more,
    so it is low where different authors share subjects. With few authors it stays near what is usual."""
    gaps, authors = [], set()
    for scored in (fold[fold.insider].nearest_in_length(_WEIGHED_WORDS) for fold in folds if fold.insider.any()):
        passages = scored.passages
        views = np.array([passages.dense, damped(passages.sequences.astype(np.float32))], np.float32)
        views -= views[:, np.arange(len(passages)), scored.numbers.searchsorted(passages.authors), None]
        rivals = np.argsort(-views.sum(axis=0), axis=1)[None, :, :_WEIGHED_RIVALS]
        gaps.append(np.take_along_axis(views, rivals, axis=2))
        authors |= set(passages.authors.tolist())
    if not gaps:
        return USUAL_WEIGHT
    weights = np.stack([np.outer(1 - _SHARES, _SCALES), np.outer(_SHARES, _SCALES)], axis=-1).astype(np.float32)
    sums = (np.exp(np.minimum(np.tensordot(weights, own, 1), 80)).sum(axis=-1) for own in gaps)
    losses = np.concatenate([np.log(np.maximum(own, 1)) for own in sums], axis=-1).mean(axis=-1)
    best = _SHARES[(losses + 0.01 * np.square(weights).sum(axis=-1)).min(axis=1).argmin()]
    trust = len(authors) / (len(authors) + _AUTHORS_FOR_HALF_TRUST)
    return float(trust * best + (1 - trust) * USUAL_WEIGHT)
