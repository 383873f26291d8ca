"""What one fit learns, how it is stored, and how a document is entered under it."""

import json
import threading
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.attribution.calibration import Calibration, Insiders, Outsiders
from quillprint.calls import unhurried
from quillprint.features.function_words import FunctionWords
from quillprint.features.vocabulary import Vocabulary
from quillprint.pipeline.entries import Entry
from quillprint.settings import Profile
from quillprint.similarity.c2lsh import Hasher
from quillprint.similarity.lsh_parameters import LshParameters
from quillprint.space.discriminant import Projection
from quillprint.space.scaling import Scaling
from quillprint.space.spaces import LearnedSpace, MeasuredSpace, Space
from quillprint.store.generations import GenerationStore, Summary
from quillprint.store.parts import Arrays
from quillprint.store.records import Document
from quillprint.text.chunking import fragment_bounds


@dataclass(frozen=True)
class Model:
    space: Space
    hasher: Hasher
    author_ids: Ints
    author_documents: Ints
    author_scales: Floats
    shared: Ints
    """Ascending: the anchors of passages that stand in several authors' texts."""
    calibration: Calibration | None
    """None under the papers' profiles."""

    def enter(self, store: GenerationStore, document: Document, entry: Entry, profile: Profile) -> None:
        bounds = fragment_bounds(len(entry.places), profile.fragment_chunks, even=profile.learned)
        summary = Summary(entry.places.astype(np.int32), bounds.astype(np.int32), entry.embedding.mean)
        store.add(document, entry.embedding.vectors, summary, self.hasher.codes(entry.embedding.vectors), entry.traits)

    def author_scale(self, author_id: int) -> float:
        return float(next(iter(self.author_scales[self.author_ids == author_id]), 1))

    def to_arrays(self) -> Arrays:
        arrays: dict[str, Any] = {}
        outline = json.dumps(_outline(self, arrays))
        return arrays | {"outline": np.frombuffer(outline.encode(), np.uint8)}

    @staticmethod
    def from_arrays(arrays: Arrays) -> "Model":
        model: Model = _restored(json.loads(arrays["outline"].tobytes()), arrays)
        return model


_PARTS = {
    part.__name__: part
    for part in (
        Model,
        LearnedSpace,
        MeasuredSpace,
        Vocabulary,
        FunctionWords,
        Scaling,
        Projection,
        Hasher,
        LshParameters,
        Calibration,
        Insiders,
        Outsiders,
    )
}


def _outline(value: Any, arrays: dict[str, Any]) -> Any:
    """The value as JSON, with its arrays moved to `arrays`."""
    if isinstance(value, np.ndarray):
        arrays[str(len(arrays))] = value
        return {"array": str(len(arrays) - 1)}
    if is_dataclass(value):
        parts = {field.name: _outline(getattr(value, field.name), arrays) for field in fields(value) if field.init}
        return {"type": type(value).__name__, "fields": parts}
    return [_outline(item, arrays) for item in value] if isinstance(value, tuple) else value


def _restored(outline: Any, arrays: Arrays) -> Any:
    if isinstance(outline, list):
        return tuple(_restored(item, arrays) for item in outline)
    if not isinstance(outline, dict):
        return outline
    if "array" in outline:
        return arrays[outline["array"]]
    return _PARTS[outline["type"]](**{name: _restored(part, arrays) for name, part in outline["fields"].items()})


class Models:
    """The models of the generations used most recently."""

    _KEPT = 8

    def __init__(self) -> None:
        self._models: dict[str, Model] = {}
        self._lock = threading.Lock()

    def of(self, store: GenerationStore) -> Model:
        with self._lock, unhurried():
            model = self._models.pop(store.collection, None) or Model.from_arrays(store.model())
            self._models[store.collection] = model
            if len(self._models) > self._KEPT:
                del self._models[next(iter(self._models))]
            return model
