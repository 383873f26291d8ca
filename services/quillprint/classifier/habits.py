"""The features that most tell one candidate from another in a text."""

from collections.abc import Sequence

import numpy as np

from quillprint.answers import Habit
from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.question import LearnedQuestion

_HABITS_FOR, _HABITS_AGAINST = 8, 3
_TAGS_OF_ONE_TERM = ("<TO>", "<,>", '<">')  # which would repeat that term's row


def telling_habits(view: CorpusView, question: LearnedQuestion, first: str, second: str) -> tuple[Habit, ...]:
    """Ranked by what each feature adds to the gap between the two scores, among those whose plain rates agree."""
    space, profiles = view.space, [view.author_profile(name) for name in (first, second)]
    gap, ours = profiles[0].scaled - profiles[1].scaled, question.scaled.mean(axis=0)
    weights = space.projection.directions @ (profiles[0].coordinates - profiles[1].coordinates)
    pulls = (ours - (profiles[0].scaled + profiles[1].scaled) / 2) * weights
    values = np.array([question.counts.mean_values(), profiles[0].values, profiles[1].values])
    distances = np.abs(np.sqrt(values[1:]) - np.sqrt(values[0]))
    pulls[((pulls > 0) != (distances[0] < distances[1])) | (weights * gap <= 0)] = 0
    pulls[view.recent.of(("hidden", view.store.collection), lambda: _hidden(space.names))] = 0
    ordered = np.sort(pulls)
    low, high = ordered[:_HABITS_AGAINST][-1], ordered[-_HABITS_FOR:][0]
    order = np.flatnonzero((pulls <= low) | (pulls >= high))
    order = order[np.argsort(-pulls[order], kind="stable")]
    chosen = [(first, feature) for feature in order[:_HABITS_FOR] if pulls[feature] > 0]
    chosen += [(second, feature) for feature in order[::-1][:_HABITS_AGAINST] if pulls[feature] < 0]
    return tuple(Habit(space.names[feature], name, *values[:, feature].tolist()) for name, feature in chosen)


def _hidden(names: Sequence[str]) -> list[int]:
    """The features that would tell a reader nothing, or say again what a word or a mark says."""
    return [
        feature
        for feature, name in enumerate(names)
        if name in _TAGS_OF_ONE_TERM or name.endswith("_ratio>") or name.startswith(("<shape ", "<tags "))
    ]
