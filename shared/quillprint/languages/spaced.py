"""Tokens for languages that put spaces between words. Work in Python is done once for each distinct form."""

import threading
from collections.abc import Callable

import numpy as np

from quillprint.arrays import Ints
from quillprint.languages.splitting import Split, split
from quillprint.text.tokens import Shape, Tokens, as_keys, shape_of, term_key, word_forms

_TERMINATES, _ABBREVIATES, _QUOTES, _STARTS_LOWER, _TAG, _OPENING_TAG, _KEY = range(len(Shape), len(Shape) + 7)
_TRAITS = _KEY + 8
_SLOT, _SLOT_BITS = np.dtype([("hash", "u8"), ("traits", "u1", _TRAITS)]), 19


class _Remembered:
    """The traits of forms, by their hashes. A form takes the slot of any other that has the same high bits."""

    def __init__(self, compute: Callable[[str], bytes]) -> None:
        self._compute, self._lock = compute, threading.Lock()
        self._slots = np.zeros(2**_SLOT_BITS, _SLOT)

    def traits(self, parts: Split) -> Ints:
        """(forms, _TRAITS)"""
        slots = (parts.hashes >> (64 - _SLOT_BITS)).view(np.int64)
        with self._lock:
            found = self._slots.take(slots)
        if len(new := np.flatnonzero(found["hash"] != parts.hashes)):
            computed = b"".join(map(self._compute, map(parts.spellings.__getitem__, new.tolist())))
            found["hash"][new] = parts.hashes[new]
            found["traits"][new] = np.frombuffer(computed, np.uint8).reshape(-1, _TRAITS)
            with self._lock:
                self._slots[slots[new]] = found[new]
        return np.ascontiguousarray(found["traits"])


class Spaced:
    """Words, sentences and rough tags, with no tools particular to one language. Subclasses refine the tags."""

    tags: tuple[str, ...] = ("mark", "number", "name", "short", "medium", "long")
    terminators = frozenset(".!?।؟։።")

    def __init__(self) -> None:
        self._remembered = _Remembered(self._traits_of)

    def abbreviates(self, form: str) -> bool:
        """Whether a full stop after this form leaves the sentence open."""
        return len(form) == 1 and form.isupper()

    def tags_of(self, form: str) -> tuple[int, int]:
        """The form's tag inside a sentence, and as its first word."""
        if not form[0].isalpha():
            return (1, 1) if form[0].isnumeric() else (0, 0)
        by_length = 3 + (len(form) > 4) + (len(form) > 8)
        return 2 if form[0].isupper() else by_length, by_length

    def in_context(self, tags: Ints) -> Ints:
        """The tags, corrected by their neighbours."""
        return tags

    def _traits_of(self, form: str) -> bytes:
        roles = form in self.terminators, self.abbreviates(form), form == '"', form[0].islower()
        return bytes((*shape_of(form), *roles, *self.tags_of(form))) + term_key(form.lower())

    def tokenise(self, text: str) -> Tokens:
        """The tokens of a normalised text."""
        parts = split(text)
        forms = parts.forms
        traits = self._remembered.traits(parts)
        sentence_ends, first_words = _sentences(forms, traits)
        tags = traits[:, _TAG].take(forms)
        for openers in first_words, 1 + np.flatnonzero(traits[:, _QUOTES].take(forms[:-1]).view(np.bool_)):
            tags[openers] = traits[forms[openers], _OPENING_TAG]
        return Tokens.packed(
            joined_spellings=parts.joined_spellings,
            keys=as_keys(traits[:, _KEY:].tobytes()),
            shapes=traits[:, : len(Shape)],
            forms=forms,
            tags=self.in_context(tags),
            tag_names=self.tags,
            places=parts.places,
            sentence_ends=sentence_ends,
        )


def _sentences(forms: Ints, traits: Ints) -> tuple[Ints, Ints]:
    """The index of each sentence's terminator, and of each sentence's first word."""
    words = np.flatnonzero(word_forms(traits).take(forms))
    ends = np.flatnonzero(traits[:, _TERMINATES].take(forms).view(np.bool_))
    ends = ends[traits[forms[ends - 1], _ABBREVIATES] == 0]
    next_word, first = np.unique(np.searchsorted(words, ends), return_index=True)
    followed = next_word < len(words)
    closes = next_word > 0
    closes[followed] &= traits[forms[words[next_word[followed]]], _STARTS_LOWER] == 0
    return ends[first[closes]], np.append(words[:1], words[next_word[closes & followed]])
