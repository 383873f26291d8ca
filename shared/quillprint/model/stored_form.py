"""A model as arrays and back.

Each class and field is stored under a fixed tag, so the code may rename them freely. A tag changes only with
`FEATURE_VERSION`, which has older models fitted anew.
"""

import json
from typing import Any

import numpy as np

from quillprint.attribution.calibration import Calibration, Length, Outcomes
from quillprint.attribution.general import General
from quillprint.attribution.reference import Kind, ReferencePool
from quillprint.features.function_words import FunctionWords
from quillprint.features.patterns import Patterns
from quillprint.features.vocabulary import Vocabulary
from quillprint.model.fitted import Model
from quillprint.similarity.author_means import Crowding
from quillprint.similarity.c2lsh import Hasher
from quillprint.similarity.lsh_parameters import LshParameters
from quillprint.space.discriminant import Projection
from quillprint.space.scaling import Scaling
from quillprint.space.sequences import SequenceSpace
from quillprint.space.spaces import LearnedSpace, MeasuredSpace
from quillprint.store.parts import Arrays


def _fields(*same: str, **renamed: str) -> dict[str, str]:
    """Each field's name by its tag."""
    return {tag: tag for names in same for tag in names.split()} | renamed


PARTS: dict[str, tuple[type, dict[str, str]]] = {
    "Model": (
        Model,
        _fields(
            "space hasher author_ids author_documents author_scales crowding calibration", shared="shared_shingles"
        ),
    ),
    "LearnedSpace": (LearnedSpace, _fields("vocabulary scaling projection sequences")),
    "MeasuredSpace": (MeasuredSpace, _fields("columns lows spans features")),
    "Vocabulary": (Vocabulary, _fields("terms tag_names patterns")),
    "FunctionWords": (FunctionWords, _fields("terms tag_names patterns")),
    "Patterns": (Patterns, _fields("alphabet size length codes")),
    "Scaling": (Scaling, _fields("rates measure_means deviations")),
    "Projection": (Projection, _fields("directions origin typical_size")),
    "Crowding": (Crowding, _fields("moments usual trust")),
    "Hasher": (Hasher, _fields("parameters directions shifts mixers")),
    "LshParameters": (LshParameters, _fields("radius width projections tables threshold")),
    "SequenceSpace": (SequenceSpace, _fields("packed_bands band_sizes band_weights topic_columns topics scale")),
    "Calibration": (Calibration, _fields("general pool chunk_words sequence_weight documents lengths")),
    "General": (General, _fields("offset spread level sharpness short_tail feature_distance isolation remoteness")),
    "ReferencePool": (ReferencePool, _fields("kinds spacings")),
    "Kind": (Kind, _fields("roots noise")),
    "Length": (Length, _fields("words rivals inputs outcomes")),
    "Outcomes": (Outcomes, _fields("authors insider right leads log10_ratios")),
}
_TAGS = {part: tag for tag, (part, _) in PARTS.items()}


def model_to_arrays(model: Model) -> Arrays:
    arrays: dict[str, Any] = {}
    outline = json.dumps(_outline(model, arrays))
    return arrays | {"outline": np.frombuffer(outline.encode(), np.uint8)}


def model_from_arrays(arrays: Arrays) -> Model:
    model: Model = _restored(json.loads(arrays["outline"].tobytes()), arrays)
    return model


def _outline(value: Any, arrays: dict[str, Any]) -> Any:
    """The value as JSON, with its arrays moved to `arrays`."""
    if isinstance(value, np.ndarray):
        arrays[str(len(arrays))] = value
        return {"array": str(len(arrays) - 1)}
    if part := _TAGS.get(type(value)):
        fields = {tag: _outline(getattr(value, name), arrays) for tag, name in PARTS[part][1].items()}
        return {"type": part, "fields": fields}
    return [_outline(item, arrays) for item in value] if isinstance(value, tuple) else value


def _restored(outline: Any, arrays: Arrays) -> Any:
    if isinstance(outline, list):
        return tuple(_restored(item, arrays) for item in outline)
    if not isinstance(outline, dict):
        return outline
    if "array" in outline:
        return arrays[outline["array"]]
    part, names = PARTS[outline["type"]]
    return part(**{names[tag]: _restored(field, arrays) for tag, field in outline["fields"].items()})
