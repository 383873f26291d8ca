"""The evidence that goes with an answer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quillprint.answers import Evidence, Habit, MapPoint, Passage, TimelinePoint
from quillprint.arrays import unit
from quillprint.pipeline.borrowing import OwnWords
from quillprint.pipeline.questions import Question
from quillprint.results import Neighbour
from quillprint.store.records import Kind, point_id

_PASSAGES = 3
_EXCERPT_WORDS = 60
_HABITS_FOR, _HABITS_AGAINST = 8, 3
_TAGS_OF_ONE_TERM = ("<TO>", "<,>", '<">')  # which would repeat that term's row
_TIMELINE_WORDS, _TIMELINE_POINTS = 300, 80
_SHOWN_AUTHORS, _MAP_DOCUMENTS = 5, 25


def explain(own: OwnWords, authors: Sequence[str], *, detailed: bool) -> Evidence:
    """The habits compare the first two of `authors`. The timeline and the map show the first few."""
    question = own.question
    evidence = replace(own.evidence, passages=_passages(question, quoted=_PASSAGES if detailed else 1))
    if own.objection:
        return evidence
    if question.profile.learned and len(authors) > 1:
        evidence = replace(evidence, first=authors[0], second=authors[1], habits=_habits(question, *authors[:2]))
    shown = tuple(authors[:_SHOWN_AUTHORS])
    if detailed and question.profile.learned:
        evidence = replace(evidence, timeline_authors=shown, timeline=_timeline(question, shown))
    return replace(evidence, map=_map(question, shown)) if detailed else evidence


def _passages(question: Question, *, quoted: int) -> tuple[Passage, ...]:
    """From each of the nearest few documents. Quoting one means reading its document, so the rest are only placed."""
    nearest: dict[str, Neighbour] = {}
    found = (one for result in question.nearest.results for one in result.neighbours)
    for neighbour in sorted(found, key=lambda one: one.distance):
        nearest.setdefault(neighbour.document.id, neighbour)
    return tuple(
        _quoted(question, one)
        if index < quoted
        else Passage(
            document=one.document, start_word=one.start_word, end_word=one.end_word, distance=one.distance, text=""
        )
        for index, one in enumerate(list(nearest.values())[:_PASSAGES])
    )


def _quoted(question: Question, neighbour: Neighbour) -> Passage:
    shelf, document = question.shelf, question.snapshot.by_id[neighbour.document.id]
    (summary,) = shelf.store.summaries([document.number])
    chunks = np.arange(*summary.fragment_bounds[neighbour.fragment : neighbour.fragment + 2], dtype=np.int64)
    vectors = shelf.store.vectors(point_id(document.number, Kind.CHUNK) + chunks)
    start, end = summary.places[
        chunks[np.square(vectors - question.vectors.mean(axis=0)).sum(axis=1).argmin()]
    ].tolist()
    text = shelf.excerpt(document, start, min(_EXCERPT_WORDS, end - start))
    return Passage(document=neighbour.document, start_word=start, end_word=end, distance=neighbour.distance, text=text)


def _habits(question: Question, first: str, second: str) -> tuple[Habit, ...]:
    """Ranked by what each feature adds to the gap between the two scores, among those whose plain rates agree."""
    space, portraits = question.shelf.space, [question.shelf.portrait(name) for name in (first, second)]
    gap, ours = portraits[0].scores - portraits[1].scores, question.feature_scores.mean(axis=0)
    weights = space.projection.directions @ (gap @ space.projection.directions)
    pulls = (ours - (portraits[0].scores + portraits[1].scores) / 2) * weights
    values = np.array([question.counts.mean_values(), portraits[0].values, portraits[1].values])
    distances = np.abs(np.sqrt(values[1:]) - np.sqrt(values[0]))
    pulls[((pulls > 0) != (distances[0] < distances[1])) | (weights * gap <= 0)] = 0
    pulls[[one for one, name in enumerate(space.names) if name in _TAGS_OF_ONE_TERM]] = 0
    order = np.argsort(-pulls, kind="stable")
    chosen = [(first, one) for one in order[:_HABITS_FOR] if pulls[one] > 0]
    chosen += [(second, one) for one in order[::-1][:_HABITS_AGAINST] if pulls[one] < 0]
    return tuple(Habit(space.names[one], name, *values[:, one].tolist()) for name, one in chosen)


def _timeline(question: Question, authors: Sequence[str]) -> tuple[TimelinePoint, ...]:
    windows = question.in_windows(min(max(_TIMELINE_WORDS, question.words // _TIMELINE_POINTS), 100_000))
    rows = zip(windows.places.tolist(), windows.score(windows.vectors, authors), strict=True)
    return tuple(TimelinePoint(start, end, tuple(scores[name] for name in authors)) for (start, end), scores in rows)


def _map(question: Question, authors: Sequence[str]) -> tuple[MapPoint, ...]:
    documents = [one for author in authors for one in question.shelf.documents_by(author)[:_MAP_DOCUMENTS]]
    summaries = question.shelf.store.summaries([one.number for one in documents])
    labels = [(one.author, one.title) for one, summary in zip(documents, summaries, strict=True) if len(summary.places)]
    means = np.array([summary.mean for summary in summaries if len(summary.places)])
    points = np.vstack([unit(means) if question.profile.learned else means, question.vectors.mean(axis=0)])
    points -= points.mean(axis=0)
    axes = np.linalg.svd(points, full_matrices=False)[2][:2]
    rows = zip([*labels, (None, None)], (points @ axes.T).tolist(), strict=True)
    return tuple(MapPoint(*label, *place) for label, place in rows)
