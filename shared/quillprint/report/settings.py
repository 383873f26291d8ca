"""How a result was asked for, in words that need no manual."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from quillprint.corpus.settings import PROFILES, Features, Profile

_FEATURES: dict[object, str] = {
    Features.LEARNED: "Habits of words, marks and sentences were learned from the known texts",
    Features.FUNCTION_WORDS: "Only function words and punctuation were weighed, so the subject played no part",
}
_ASKED: dict[str, Callable[[Any], str]] = {
    "claimed author": lambda name: f"The text is claimed for {name}",
    "claimed authors": lambda rule: f"The claimed authors are taken from {rule}",
    "flag rate asked for": lambda rate: f"At most {100 * rate:.2g}% of genuine texts were to be flagged",
    "outsider rate": lambda rate: f"At most {100 * rate:.2g}% of strangers' texts were to be given a name",
    "closed set": lambda closed: f"The writer was {'' if closed else 'not '}assumed to be among the candidates",
    "candidates": lambda names: "Any author could be named" if names == "all" else f"The candidates were {names}",
    "features": lambda name: _FEATURES.get(name, f"The features were the published set “{name}”"),
}
_CHANGED: dict[str, Callable[[Any], str]] = {
    "chunk_words": lambda words: f"chunks of {words:,} words",
    "fragment_chunks": lambda chunks: f"fragments of {chunks:,} chunks" if chunks else "whole texts as fragments",
    "distance": lambda name: f"the distance {name.upper()}",
    "percentiles": lambda span: f"distances between the percentiles {span[0]:g} and {span[1]:g}",
    "k": lambda count: f"the {count:,} nearest fragments",
    "beta": lambda beta: f"a sharpness of {beta:g} in their vote",
    "kappa": lambda share: f"the surest {share:g}% of the fragments",
    "max_entropy": lambda bits: f"no name beyond {bits:g} bits of doubt" if bits else "no limit on doubt",
    "min_probability": lambda least: f"no name below a probability of {least:g}",
}


def settings_in_words(asked: Mapping[str, object], profile: Profile | None) -> str:
    """Of the profile, only what differs from its usual values and can change an answer."""
    asked = {name.replace("_", " "): value for name, value in asked.items()}
    idle = "outsider rate" if asked.get("closed set") else None  # a closed set has no strangers
    said = [_asked(name, value) for name, value in asked.items() if name != idle]
    if profile:
        usual, own = asdict(PROFILES[profile.name]), asdict(profile)
        said.append(_ASKED["features"](profile.features))
        said += [f"The method was the published one, “{profile.name}”"] * (not PROFILES[profile.name].learned)
        if changes := [words(own[name]) for name, words in _CHANGED.items() if own[name] != usual[name]]:
            said.append(f"Unlike the usual settings, it used {', '.join(changes)}")
    return " ".join(f"{sentence}." for sentence in said)


def _asked(name: str, value: object) -> str:
    if name in _ASKED:
        return _ASKED[name](value)
    return f"{name[:1].upper()}{name[1:]}: {'yes' if value is True else 'no' if value is False else value}"
