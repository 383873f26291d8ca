"""A class as the reference for each of its texts.

The class is represented by its *panel*: all its students or, of a very large class, an even draw. Each text is measured
against the panel alone. So its answer is the same whichever others are asked about with it, the work for a whole class
grows in proportion to its size, and the work for one more text hardly grows at all.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

import numpy as np

from quillprint.arrays import Floats, unit
from quillprint.attribution.author_match import Matches
from quillprint.attribution.classmates import FEWEST_CLASSMATES, SEQUENCE_WEIGHT, among_classmates
from quillprint.attribution.reference import MOST_PEERS
from quillprint.attribution.verification import checks
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.members import Member
from quillprint.classifier.question import LearnedQuestion, Question
from quillprint.classifier.verify import ClassCheck
from quillprint.names.rules import name_key
from quillprint.space.sequences import SparseVector

PANEL = 256
"""Texts. Their mean fixes the zero of a score to a sixteenth of a deviation, so more would change next to nothing."""


@dataclass(frozen=True, eq=False)
class Placed:
    """What a class needs of one text once it has been placed in the corpus's space."""

    mean: Floats
    sequences: SparseVector
    match: Matches | None
    """This is how the text matches its claimed author. It is None for an accepted text, which only shows what a
    stranger scores."""
    scores: dict[str, float] = field(default_factory=dict)
    """For the authors that it has been scored for so far."""

    @classmethod
    def of(cls, question: Question, match: Matches | None) -> "Placed":
        assert isinstance(question, LearnedQuestion)
        return cls(unit(question.vectors.mean(axis=0)), question.sequences, match)


def panel_of(members: Sequence[Member]) -> list[Member]:
    """Whole students are drawn by a hash of their names, so a late submission changes the draw by one at most."""
    by_author: defaultdict[str, list[Member]] = defaultdict(list)
    for member in members:
        by_author[member.author].append(member)
    panel: list[Member] = []
    for author in sorted(by_author, key=lambda name: sha256(name_key(name).encode()).digest()):
        panel += by_author[author] if len(panel) < PANEL else ()
    return panel


def class_checks(
    scorer: LearnedScorer, panel: Mapping[Member, Placed], asked: Mapping[Member, Placed]
) -> Iterator[tuple[Member, ClassCheck]]:
    """For those of the asked texts that have enough classmates of their kind. They may be of the panel, or not."""
    view, references = scorer.view, {member.author: scorer.view.reference(member.author) for member in panel}
    if len(references) <= FEWEST_CLASSMATES or not asked:
        return
    for name in [name for reference in references.values() for name in reference.names]:
        if len(references) < MOST_PEERS and name not in references:  # a small class is made up from the corpus
            references[name] = view.reference(name)
    counted = list(references)
    references |= {member.author: view.reference(member.author) for member in asked}
    authors = list(references)
    texts = dict(asked) | {member: text for member, text in panel.items() if text.match} | dict(panel)
    _score(scorer, list(texts.values()), counted)
    _score(scorer, list(panel.values()), authors[len(counted) :])
    for member, text in asked.items():
        _score(scorer, [text], [member.author])
    scores = np.array([[text.scores.get(name, 0) for name in authors] for text in texts.values()])
    places = np.array([-1 if reference.place is None else reference.place for reference in references.values()])
    places[len(counted) :] = -1  # a student outside the panel is nobody's peer
    peers = np.array([np.isin(places, reference.around.peers) for reference in references.values()])
    columns = {name: column for column, name in enumerate(authors)}
    claimed, in_panel = (
        np.array([columns[member.author] for member in texts]),
        np.array([one in panel for one in texts]),
    )
    alone = Matches.joined([text.match for text in texts.values() if text.match])
    matches, rates = (
        among_classmates(alone, scores, claimed, peers, in_panel),
        [one.request.flag_rate for one in asked if one.request],
    )
    found = checks(scorer.calibration, matches, rates, claimed[: len(alone)], in_panel[: len(alone)])
    for row, (member, check) in enumerate(zip(asked, found, strict=True)):
        if matches.classmates[row]:
            classmates = [
                one for one, is_peer in zip(texts, peers[claimed[row], claimed] & in_panel, strict=True) if is_peer
            ]
            names, digests = dict.fromkeys(one.author for one in classmates), (one.digest for one in classmates)
            yield member, ClassCheck(check, tuple(names), tuple(sorted(digests)))


def _score(scorer: LearnedScorer, texts: Sequence[Placed], authors: Sequence[str]) -> None:
    """Fills in the scores that are missing. Texts that lack the same ones are asked about together."""
    lacking: defaultdict[tuple[str, ...], list[Placed]] = defaultdict(list)
    for text in texts:
        if names := tuple(name for name in authors if name not in text.scores):
            lacking[names].append(text)
    for names, group in lacking.items():
        rows = scorer.score_table([(text.mean, text.sequences) for text in group], names, SEQUENCE_WEIGHT)
        for text, row in zip(group, rows, strict=True):
            text.scores.update(row)
