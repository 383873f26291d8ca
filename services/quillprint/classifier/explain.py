"""The evidence that goes with an answer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quillprint.answers.values import Evidence, Passage
from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.question import Question, Ranking
from quillprint.classifier.scorer import Scorer
from quillprint.classifier.text_reuse import OwnWords
from quillprint.corpus.values import Neighbour

_PASSAGES = 3
_SHOWN_AUTHORS = 5


def explain(scorer: Scorer, own: OwnWords, authors: Sequence[str], *, detailed: bool, opening: str = "") -> Evidence:
    """The habits compare the first two of `authors`. The timeline shows the first few. `opening` is the start
    of the text, from which examples are quoted."""
    question, shown = own.ranking.question, tuple(authors[:_SHOWN_AUTHORS])
    evidence = replace(own.evidence, passages=_passages(scorer.view, own.ranking, _PASSAGES if detailed else 1))
    return evidence if own.objection else scorer.with_habits(evidence, question, shown, detailed, opening)


def _passages(view: CorpusView, ranking: Ranking, quoted: int) -> tuple[Passage, ...]:
    """Returns a passage from each of the nearest few documents. Quoting one means reading its document, so the rest are
    only placed."""
    nearest: dict[str, Neighbour] = {}
    found = (neighbour for result in ranking.nearest.results for neighbour in result.neighbours)
    for neighbour in sorted(found, key=lambda neighbour: neighbour.distance):
        nearest.setdefault(neighbour.document.id, neighbour)
    return tuple(
        _quoted(view, ranking.question, neighbour)
        if index < quoted
        else Passage(
            document=neighbour.document,
            start_word=neighbour.start_word if neighbour.start_word < neighbour.document.words else 0,
            end_word=min(neighbour.end_word, neighbour.document.words),
            distance=neighbour.distance,
            text="",
        )
        for index, neighbour in enumerate(list(nearest.values())[:_PASSAGES])
    )


def _quoted(view: CorpusView, question: Question, neighbour: Neighbour) -> Passage:
    chunks = view.quotable(view.snapshot.by_id[neighbour.document.id], neighbour.fragment)
    nearest = int(np.square(chunks.vectors - question.vectors.mean(axis=0)).sum(axis=1).argmin())
    (start, end), text = chunks.places[nearest].tolist(), chunks.openings[nearest]
    return Passage(document=neighbour.document, start_word=start, end_word=end, distance=neighbour.distance, text=text)
