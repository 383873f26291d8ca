"""The Thai paper's rivals on its 46 features: an SVM, a random forest, a decision tree and naive Bayes."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.rivals.cases import Case, Text, best_by_text
from benchmarks.rivals.contest import Rival
from quillprint.arrays import Floats, Ints
from quillprint.corpus.settings import PROFILES
from quillprint.languages import language_of
from quillprint.model.cutting import cutting_of
from quillprint.space.spaces import measure

_PAPER = PROFILES["stylothai"]


class Setting(NamedTuple):
    by_chunk: bool
    """Whether each chunk is a sample, or each text, with the means of its chunks."""
    model: Any


@cache
def _measures(text: Text) -> Floats:
    tokens = language_of("th").tokenise(text.content)
    return measure(tokens, cutting_of(_PAPER).chunks(tokens), _PAPER.features)


def _answers(case: Case, settings: Sequence[Setting]) -> Iterator[Ints]:
    for by_chunk, model in settings:
        known, questioned = (
            [_measures(text) if by_chunk else _measures(text).mean(axis=0, keepdims=True) for text in texts]
            for texts in (case.known, case.questioned)
        )
        scaler = StandardScaler().fit(np.concatenate(known))
        model.fit(scaler.transform(np.concatenate(known)), np.repeat(case.owners, list(map(len, known))))
        score = model.decision_function if isinstance(model, SVC) else model.predict_proba
        yield best_by_text(score(scaler.transform(np.concatenate(questioned))), list(map(len, questioned)))


def _rival(name: str, models: list[Any]) -> Rival[Setting]:
    return Rival(
        f"{name} on the 46 features", [Setting(*setting) for setting in product((True, False), models)], _answers
    )


_FAIR = {"class_weight": "balanced", "random_state": 0}
THAI_CLASSIFIERS = (
    _rival("SVM", [SVC(kernel=kernel, C=cost, **_FAIR) for kernel in ("linear", "rbf") for cost in (0.1, 1, 10, 100)]),
    _rival("random forest", [RandomForestClassifier(300, min_samples_leaf=leaf, **_FAIR) for leaf in (1, 3)]),
    _rival(
        "decision tree",
        [DecisionTreeClassifier(criterion="entropy", min_samples_leaf=leaf, **_FAIR) for leaf in (1, 2, 4)],
    ),
    _rival("naive Bayes", [GaussianNB(var_smoothing=smoothing) for smoothing in (1e-9, 0.01, 0.1, 0.3, 1, 3)]),
)
