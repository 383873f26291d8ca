"""Dividing a writer's own sentences into parts, and naming each part as a whole."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np

from quillprint.answers.reasons import VerdictReason
from quillprint.answers.values import FLAG_RATE, LOWEST_RATE, Consistency, ErrorRates
from quillprint.arrays import Bools, Ints
from quillprint.attribution.changes import part_bounds, runs_of, sagging
from quillprint.attribution.verification import verdict_of
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.question import LearnedRanking
from quillprint.classifier.sentence_scores import SentenceScores
from quillprint.classifier.text_reuse import own_words
from quillprint.classifier.turns import rivals_turns
from quillprint.corpus.values import Filter
from quillprint.model.layout import Layout
from quillprint.runtime.calls import current_call

_SMALL = 0.15
"""A part under this share of the text was picked out of many places, as the one least like the rest."""


@dataclass(frozen=True)
class Portion:
    """The sentences of one part, and the verdict on them as one text."""

    sentences: Ints
    """These are the sentences' numbers, in ascending order."""
    likeliest: str
    author: str | None
    reasons: tuple[VerdictReason, ...]
    rates: ErrorRates | None
    supported: bool
    """Whether the likeliest author scores highest, even among non-candidates, and has a ratio in their favour."""
    clear: bool
    """Whether they stand clear of all other authors."""
    ranking: LearnedRanking | None
    """None where the sentences are mostly borrowed."""
    mixed: bool = False


@dataclass(frozen=True)
class Dividing:
    """One text, and the terms on which its parts may be named."""

    scorer: LearnedScorer
    layout: Layout
    found: SentenceScores
    which: Filter
    outsider_rate: float
    closed_set: bool
    own: Ints
    """The sentences that are not borrowed."""

    def parts(self) -> list[Portion]:
        """Returns the text's parts in order. There are none if the sentences are too few to judge."""
        own = self.own
        words, fewest = self.layout.words[own], self.scorer.profile.fewest_words
        if words.sum() < fewest:
            return []
        bounds = part_bounds(self.found.scores[own], self.found.kinds[own], words, self._openings(own), fewest)
        parts = [self._judged(own[start:end]) for start, end in pairwise(bounds)]
        runs = groupby(parts, lambda part: (part.likeliest, part.supported or self.closed_set))
        parts = [piece for _, run in runs for piece in self._as_one(list(run))]
        parts = [self._unless_mixed(part) for part in self._with_recurring(parts)]
        return _without_idle_bounds([self._or_neighbours(parts, place) for place in range(len(parts))])

    @cached_property
    def _own_words(self) -> int:
        return int(self.layout.words[self.own].sum())

    def _share(self, sentences: Ints) -> float:
        return float(self.layout.words[sentences].sum() / self._own_words)

    def _openings(self, sentences: Ints) -> Bools:
        """Which of them open a paragraph or follow a gap."""
        return np.asarray(self.layout.opens_paragraph[sentences] | (np.diff(sentences, prepend=-1) > 1))

    def _judged(self, sentences: Ints) -> Portion:
        """Judges these sentences as one text, as `attribute` would. A small part has only its share of the outsider
        rate."""
        current_call().check_wanted()
        scorer, closed_set = self.scorer, self.closed_set
        own = own_words(scorer, self.layout.tokens_of(sentences), self.which)
        ranking = own.ranking
        assert isinstance(ranking, LearnedRanking)
        rate = max(self.outsider_rate * min(self._share(sentences) / _SMALL, 1), LOWEST_RATE)
        decision, test = scorer.name_author(ranking, rate, closed_set=closed_set, objection=own.objection)
        return Portion(
            sentences=sentences,
            likeliest=ranking.likeliest,
            author=decision.author,
            reasons=decision.reasons,
            rates=test.rates if test else None,
            supported=bool(
                test and ranking.likeliest == next(iter(ranking.scores)) and ranking.odds.best_log_ratios[0] > 0
            ),
            clear=bool(test and test.clear),
            ranking=None if own.objection else ranking,
        )

    def _together(self, parts: list[Portion]) -> Portion:
        return self._judged(np.concatenate([part.sentences for part in parts])) if parts[1:] else parts[0]

    def _sagging(self, part: Portion) -> Bools:
        own, authors = part.sentences, self.found.authors
        if self.closed_set or part.author not in authors:
            return np.zeros(len(own), np.bool_)
        scores = self.found.scores[own, authors.index(part.likeliest)]
        return sagging(scores, self.layout.words[own], self._openings(own), self.scorer.profile.fewest_words)

    def _as_one(self, neighbours: list[Portion]) -> list[Portion]:
        """Neighbours that point to one author may differ only in subject or mood, and are then one part.

        They stay apart if joining them would lose a name. A named part is cut around the stretches that sag, unless
        those would be given the same name.
        """
        part = self._together(neighbours)
        if not part.author and any(one.author for one in neighbours):
            return neighbours
        weak = self._sagging(part)
        if weak.all() or not weak.any() or self._judged(part.sentences[weak]).author == part.author:
            return [part]
        return [self._judged(part.sentences[start:end]) for start, end, _ in runs_of(weak.astype(np.int8))]

    def _with_recurring(self, parts: list[Portion]) -> list[Portion]:
        """Parts that point to one author, but are too short to be named alone, are judged with that author's others."""
        parts, places = list(parts), defaultdict(list)
        for place, part in enumerate(parts):
            if part.supported:
                places[part.likeliest].append(place)
        for author, own in places.items():
            if all(parts[place].author for place in own):
                continue
            if (whole := self._together([parts[place] for place in own])).author == author:
                weak = whole.sentences[self._sagging(whole)]
                for place in own:
                    if not (part := parts[place]).author and np.isin(part.sentences, weak).mean() < 0.5:
                        parts[place] = replace(whole, sentences=part.sentences)
        return parts

    def _unless_mixed(self, part: Portion) -> Portion:
        """The part, without a name if a good share of its sentences point clearly to somebody else.

        A stranger's sentences point to various people, so a part without a name is mixed only if those can be named.
        """
        authors, own = self.found.authors, part.sentences
        if part.likeliest not in authors:
            return part
        for rival, theirs in rivals_turns(
            self.found.scores[own], self.layout.words[own], authors.index(part.likeliest)
        ):
            turns = self._judged(own[theirs])
            if turns.supported and turns.clear and turns.likeliest == authors[rival] and (part.author or turns.author):
                return replace(part, author=None, reasons=(), mixed=True)
        return part

    def _or_neighbours(self, parts: list[Portion], place: int) -> Portion:
        """A small part without a name goes to a neighbour's author, if `verify` would call it consistent with them."""
        part, calibration = parts[place], self.scorer.calibration
        if part.author or part.mixed or not part.ranking or self._share(part.sentences) >= _SMALL:
            return part
        for neighbour in parts[max(place - 1, 0) : place + 2]:
            if neighbour.author:
                ratios = calibration.laws(self.scorer.match(part.ranking, neighbour.author)).log_ratios()
                if verdict_of(calibration.stated(ratios)[0] / math.log(10), FLAG_RATE) is Consistency.CONSISTENT:
                    return replace(neighbour, sentences=part.sentences)
        return part


def _without_idle_bounds(parts: list[Portion]) -> list[Portion]:
    """Neighbours that have the same name, or are both mixed, become one."""
    runs = (list(run) for _, run in groupby(parts, lambda part: part.author or part.mixed or object()))
    return [replace(run[0], sentences=np.concatenate([part.sentences for part in run])) for run in runs]
