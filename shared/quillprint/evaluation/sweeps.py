"""The values that an evaluation can vary. Light enough for the command line to import at once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from quillprint.corpus.settings import Distance, Overrides, Profile
from quillprint.errors import QuillprintError, Reason, require

Value = int | float | Distance


class Factor(StrEnum):
    WORDS = "words"
    AUTHORS = "authors"
    CHUNK_WORDS = "chunk-words"
    DISTANCE = "distance"
    K = "k"
    KAPPA = "kappa"


_USUAL: dict[Factor, tuple[Value, ...]] = {
    Factor.WORDS: (250, 500, 1000, 1500, 3000, 6000),
    Factor.AUTHORS: (2, 5, 10, 20, 50, 100, 200, 500, 1000),
    Factor.CHUNK_WORDS: (750, 1000, 1250, 1500, 1750),
    Factor.DISTANCE: tuple(Distance),
    Factor.K: (1, 3, 5, 10, 20),
    Factor.KAPPA: (10.0, 25.0, 50.0, 75.0, 100.0),
}


@dataclass(frozen=True)
class Sweep:
    factor: Factor
    given: tuple[Value, ...] = ()

    def values(self, profile: Profile, *, authors: int, longest: int) -> Sequence[Value]:
        """Those given, or else the usual ones that suit the corpus and its longest questioned text."""
        if self.given:
            return self.given
        usual = _USUAL[self.factor]
        if self.factor is Factor.AUTHORS:
            return [*(value for value in usual if int(value) < authors), authors]
        if self.factor is Factor.WORDS:
            fewest = profile.fewest_words
            return [value for value in usual if fewest <= int(value) <= longest] or [fewest]
        return usual

    def overrides(self, value: Value) -> Overrides:
        """The change that the value makes to the profile."""
        if self.factor in (Factor.WORDS, Factor.AUTHORS):
            return Overrides()
        return Overrides(**{self.factor.replace("-", "_"): value})  # type: ignore[arg-type]


def parse_sweeps(options: Sequence[str]) -> list[Sweep]:
    """Each option is NAME, NAME=VALUE,VALUE or `all`. The last to give a name's values holds."""
    sweeps: dict[Factor, Sweep] = {}
    for option in options:
        name, equals, values = option.partition("=")
        name = name.strip().lower().replace("_", "-")
        if name == "all" and not equals:
            sweeps = {factor: sweeps.get(factor, Sweep(factor)) for factor in Factor}
            continue
        require(name in list(Factor), f"A sweep is one of {', '.join(Factor)}, or all; not {option!r}.")
        factor = Factor(name)
        given = {_value(factor, value.strip()) for value in values.split(",")} if equals else set()
        sweeps[factor] = Sweep(factor, tuple(sorted(given, key=None if factor is not Factor.DISTANCE else _place)))
    return list(sweeps.values())


def _place(distance: Value) -> int:
    return _USUAL[Factor.DISTANCE].index(distance)


def _value(factor: Factor, text: str) -> Value:
    with suppress(ValueError):
        return type(_USUAL[factor][0])(text.lower())
    example = ",".join(f"{value:g}" if isinstance(value, float) else str(value) for value in _USUAL[factor][:3])
    raise QuillprintError(
        Reason.INVALID_REQUEST, f"{text!r} is not a value of {factor}. Write, for example, {factor}={example}."
    )
