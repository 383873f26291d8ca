"""Values too large for one point, stored as a run of points."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import safetensors.numpy
import zstandard
from numpy.typing import NDArray

from quillprint.store.qdrant import Payload, Point, Qdrant
from quillprint.store.records import Kind, point_id

Arrays = Mapping[str, NDArray[Any]]
_PART_BYTES = 1 << 20


def in_parts(owner: int, kind: Kind, value: bytes) -> list[Point]:
    starts = range(0, max(len(value), 1), _PART_BYTES)
    return [
        Point(
            point_id(owner, kind, part),
            {"document": owner, "parts": len(starts), "data": base64.b64encode(value[at : at + _PART_BYTES]).decode()},
        )
        for part, at in enumerate(starts)
    ]


def read_values(qdrant: Qdrant, collection: str, kind: Kind, owners: Sequence[int]) -> list[bytes]:
    """One value for each owner. KeyError if any is missing."""
    heads = [point_id(owner, kind) for owner in owners]
    parts = qdrant.payloads(collection, heads)
    runs = [range(head, head + parts[head]["parts"]) for head in heads]
    if rest := [part for run in runs for part in run[1:]]:
        parts |= qdrant.payloads(collection, rest)
    return [b"".join(base64.b64decode(parts[part]["data"]) for part in run) for run in runs]


def data_size(payload: Payload) -> int:
    """Returns the size in bytes of a part's data, and 0 for any other point. The payloads of others are small."""
    return len(payload.get("data", ""))


def pack_text(text: str) -> bytes:
    return pack_bytes(text.encode())


def pack_bytes(content: bytes) -> bytes:
    return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(content)


def unpack_bytes(packed: bytes) -> bytes:
    """Decompresses the bytes, which for a packed text gives its UTF-8."""
    return zstandard.decompress(packed)


def unpack_text(packed: bytes) -> str:
    return unpack_bytes(packed).decode()


def pack_arrays(arrays: Arrays) -> bytes:
    return safetensors.numpy.save({name: np.asarray(array, order="C") for name, array in arrays.items()})


def unpack_arrays(packed: bytes) -> Arrays:
    return safetensors.numpy.load(packed)
