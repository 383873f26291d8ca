"""Between plain values and protobuf messages. Fields are matched by name, and enums by the end of their names."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, fields, is_dataclass
from enum import Enum
from functools import cache, partial
from operator import attrgetter, methodcaller
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor
from google.protobuf.message import Message

from quillprint.corpus.settings import Distance, Features, Overrides, Profile, Strategy
from quillprint.errors import require
from quillprint.v1 import common_pb2

Wire = TypeVar("Wire", bound=Message)
Value = TypeVar("Value")
_VOTING = ("beta", "kappa", "max_entropy", "min_probability")


def to_wire(value: Any, message: type[Wire]) -> Wire:
    return message(**_as_fields(value, message.DESCRIPTOR))


def from_wire(message: Message, kind: type[Value]) -> Value:
    return kind(**{name: read(message) for name, read in _readers(cast(Any, kind), message.DESCRIPTOR)})


@cache
def _readers(kind: Any, message: Any) -> list[tuple[str, Callable[[Message], Any]]]:
    return [(name, _reader(message.fields_by_name[name], hint)) for name, hint in get_type_hints(kind).items()]


@cache
def _writers(kind: Any, message: Any) -> list[tuple[str, Any]]:
    """Each field's name, with its descriptor unless its value can be given as it is."""
    described = (message.fields_by_name[field.name] for field in fields(kind))
    return [(field.name, field if field.message_type or field.enum_type else None) for field in described]


@cache
def _enum_numbers(enum: EnumDescriptor) -> dict[str, int]:
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    return {value.name.removeprefix(prefix): value.number for value in enum.values[1:]}


def _as_fields(value: Any, message: Any) -> dict[str, Any]:
    return {
        name: _written(item, field) if field else item
        for name, field in _writers(cast(Any, type(value)), message)
        if (item := getattr(value, name)) is not None
    }


def _written(value: Any, field: Any) -> Any:
    if isinstance(value, Profile):
        return overrides_to_wire(
            Overrides(profile=value.name, **{k: v for k, v in asdict(value).items() if k != "name"})
        )
    if isinstance(value, Enum):
        return _number(value, field.enum_type)
    if isinstance(value, tuple) and field.type == FieldDescriptor.TYPE_MESSAGE:
        return [_written(item, field) for item in value]
    return _as_fields(value, field.message_type) if is_dataclass(value) else value


def _reader(field: Any, hint: Any) -> Callable[[Message], Any]:
    get, optional = attrgetter(field.name), get_origin(hint) is UnionType
    if optional:
        (hint,) = (option for option in get_args(hint) if option is not NoneType)
    convert = _converter(field, hint)
    if not optional:
        return (lambda message: convert(get(message))) if convert else get
    present = methodcaller("HasField", field.name) if field.has_presence else get
    return lambda message: (convert(get(message)) if convert else get(message)) if present(message) else None


def _converter(field: Any, hint: Any) -> Callable[[Any], Any] | None:
    if get_origin(hint) is Mapping:
        return dict
    if get_origin(hint) is tuple:
        item = get_args(hint)[0]
        return (lambda values: tuple(from_wire(value, item) for value in values)) if field.message_type else tuple
    if hint is Profile:
        return _profile_from_wire
    if field.enum_type:
        return partial(_member, hint, field.enum_type)
    return partial(from_wire, kind=hint) if field.message_type else None


def _profile_from_wire(profile: common_pb2.Profile) -> Profile:
    changes = asdict(overrides_from_wire(profile))
    return Profile(name=changes.pop("profile"), **changes)


def _number(member: Enum | None, enum: Any) -> Any:
    return _enum_numbers(enum)[member.name] if member else 0


def _member(kind: Any, enum: Any, number: int) -> Any:
    names = [name for name, known in _enum_numbers(enum).items() if known == number]
    require(names, f"{number} is not a {enum.name} that this release knows.")
    return kind[names[0]]


def overrides_to_wire(overrides: Overrides) -> common_pb2.Profile:
    low_high = overrides.percentiles
    return common_pb2.Profile(
        name=overrides.profile or "",
        features=overrides.features or "",
        chunk_words=overrides.chunk_words,
        fragment_chunks=overrides.fragment_chunks,
        lsh_preset=overrides.lsh_preset,
        search=common_pb2.SearchSettings(
            distance=_number(overrides.distance, common_pb2.Distance.DESCRIPTOR),
            percentiles=common_pb2.PercentileRange(low=low_high[0], high=low_high[1]) if low_high else None,
            k=overrides.k,
            strategy=_number(overrides.strategy, common_pb2.Strategy.DESCRIPTOR),
        ),
        voting=common_pb2.VotingSettings(**{name: getattr(overrides, name) for name in _VOTING}),
    )


def overrides_from_wire(profile: common_pb2.Profile) -> Overrides:
    def given(message: Any, name: str) -> Any:
        return getattr(message, name) if message.HasField(name) else None

    search, known = profile.search, [features.value for features in Features]
    require(profile.features in ("", *known), f"Features are one of {', '.join(known)}, not {profile.features!r}.")
    return Overrides(
        profile=profile.name or None,
        features=Features(profile.features) if profile.features else None,
        distance=_member(Distance, common_pb2.Distance.DESCRIPTOR, search.distance) if search.distance else None,
        strategy=_member(Strategy, common_pb2.Strategy.DESCRIPTOR, search.strategy) if search.strategy else None,
        percentiles=(search.percentiles.low, search.percentiles.high) if search.HasField("percentiles") else None,
        k=given(search, "k"),
        **{name: given(profile, name) for name in ("chunk_words", "fragment_chunks", "lsh_preset")},
        **{name: given(profile.voting, name) for name in _VOTING},
    )
