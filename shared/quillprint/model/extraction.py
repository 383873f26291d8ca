"""What a worker does with a file or a stored text."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from quillprint.corpus.settings import FEWEST_WORDS, Profile
from quillprint.errors import QuillprintError, require, too_large
from quillprint.languages import BY_CHARACTER, language_of, spaced_out
from quillprint.languages.detection import check_same_language, detect_language, language_name
from quillprint.languages.splitting import count_words
from quillprint.model.cutting import cutting_of
from quillprint.store.parts import pack_text, unpack_text
from quillprint.text.disguises import as_seen, may_be_disguised
from quillprint.text.facts import NO_FACTS, FileFacts
from quillprint.text.ledger import Ledger, word_count
from quillprint.text.left_out import LeftOut, saying_what_was_left_out
from quillprint.text.normalising import content_digest
from quillprint.text.reading import AS_STORED, read_file, read_stored
from quillprint.text.sketches import sketch_of
from quillprint.text.tokens import Tokens

_LONGEST_THAI = 1_100_000
"""Characters. Finding and tagging Thai words takes a hundred times as long as English ones."""
_OPENING = 120_000
_LONGEST_BRIEF = 2000
"""Characters."""
_MOST_SIGNS = 10
"""A message may be a few emoji or marks, and no word."""
_LONG_TEXT = 2_000_000
_LONG_TEXTS_TURN = threading.Lock()
"""A small file can unpack to a long text, and so reach a server's own threads, many at once."""


@dataclass(frozen=True)
class StorableText:
    packed: bytes
    digest: str
    sketch: str
    """Empty for a short text: many people write much the same few words."""
    words: int
    language: str
    """This is the text's language, as `detect_language` returns it."""
    brief: bool
    """Too short for that to be more than a guess. See `text_languages.py`."""
    left_out: LeftOut | None = None
    restored: bool = False
    """Whether it comes from an export, and so was accepted by a corpus once."""
    facts: FileFacts = NO_FACTS


@dataclass(frozen=True)
class TokenisedFile:
    tokens: Tokens
    left_out: LeftOut | None
    opening: str
    """The start of the text, which a report quotes."""
    facts: FileFacts = NO_FACTS
    digest: str = ""
    """This is the digest that the text would have if it were stored. It is empty for several files that are taken as
    one."""


def storable_text(
    content: bytes, file_name: str, profile: Profile, language: str = "", *, restored: bool = False
) -> StorableText:
    """`language` is the corpus's, where it has one yet. A `restored` text is taken as it is."""
    reading = read_stored(content) if restored else read_file(content, file_name)
    text = reading.text
    brief = len(text) < _LONGEST_BRIEF and word_count(text) < FEWEST_WORDS
    found = "" if brief and language else detect_language(text)
    check_same_language("" if brief else found, language)
    _check_cost(text, written_in := language or found)
    runs, words = count_words(spaced_out(text, written_in), enough=profile.fewest_words)
    with saying_what_was_left_out(reading.left_out):
        if not brief and 2 * words < FEWEST_WORDS:  # no message, but a long text of something other than words
            cutting_of(profile).check_length(runs, words)
        cutting_of(profile).check_known_length(runs, words or int(brief and 0 < runs <= _MOST_SIGNS))
    sketch = sketch_of(text) if runs >= FEWEST_WORDS else ""
    return StorableText(
        pack_text(text), content_digest(text), sketch, runs, found, brief, reading.left_out, restored, reading.facts
    )


def storable_texts(
    files: Sequence[tuple[bytes, str]], profile: Profile, language: str
) -> list[StorableText | QuillprintError]:
    """One task for many small files, each given by its bytes and name. Only here, for ingest, can a name mark an
    export's text: a questioned file is always read in full."""
    texts: list[StorableText | QuillprintError] = []
    for content, file_name in files:
        try:
            texts.append(storable_text(content, file_name, profile, language, restored=file_name.endswith(AS_STORED)))
        except QuillprintError as error:
            texts.append(error)
    return texts


def _stored_text(packed: bytes) -> str:
    """An earlier release stored a disguised text as it came."""
    text = unpack_text(packed)
    return as_seen(text, Ledger()) if may_be_disguised(text) else text


def stored_tokens(packed: Sequence[bytes], language: str) -> Tokens:
    """Of the texts as one, each a paragraph or more."""
    return language_of(language).tokenise("\n\n".join(map(_stored_text, packed)))


def tokens_of_each(texts: Sequence[Sequence[bytes]], language: str) -> list[Tokens]:
    """Does `stored_tokens` for many texts in one task, since a short one takes less time than its handing over."""
    return [stored_tokens(packed, language) for packed in texts]


def opening_of(packed: Sequence[bytes], characters: int = _OPENING) -> str:
    """The start of the text that `stored_tokens` reads. Documents beyond it stay packed."""
    texts, length = [], 0
    for document in packed:
        texts.append(_stored_text(document)[:characters])
        if (length := length + len(texts[-1])) >= characters:
            break
    return "\n\n".join(texts)[:characters]


def middle_tokens(packed: Sequence[bytes], language: str, words: int) -> Tokens:
    """As `stored_tokens`, but of no more than about this many words."""
    return language_of(language).tokenise(middle_text(packed, language, words))


def middle_text(packed: Sequence[bytes], language: str, words: int) -> str:
    text = "\n\n".join(map(_stored_text, packed))
    start = max(len(text) - (length := words * (1 if language in BY_CHARACTER else 6)), 0) // 2
    return text[start : start + length]


def file_tokens(content: bytes, file_name: str, language: str) -> Tokens:
    return tokenised_file(content, file_name, language).tokens


def tokenised_file(content: bytes, file_name: str, language: str, *, quoted: int | None = _OPENING) -> TokenisedFile:
    """Refuses a text in another language. Its opening has `quoted` characters, or with None is the whole text."""
    reading = read_file(content, file_name)
    check_same_language(detect_language(reading.text), language)
    _check_cost(reading.text, language)
    return tokenised_text(reading.text, language, reading.left_out, reading.facts, quoted)


def tokenised_text(
    text: str, language: str, left_out: LeftOut | None, facts: FileFacts, quoted: int | None = _OPENING
) -> TokenisedFile:
    """Tokenises the text of a file that has been read already."""
    with _LONG_TEXTS_TURN if len(text) > _LONG_TEXT else nullcontext():
        return TokenisedFile(language_of(language).tokenise(text), left_out, text[:quoted], facts, content_digest(text))


def _check_cost(text: str, language: str) -> None:
    if language == "th" and len(text) > _LONGEST_THAI:
        raise too_large(
            f"The text has {len(text):,} characters, and the limit for Thai is {_LONGEST_THAI:,}. Split it."
        )


def check_language(profile: Profile, language: str) -> None:
    require(
        not language or profile.language in ("", language),
        f"The {profile.label} counts {language_name(profile.language)} parts of speech, and the corpus's "
        f"language is {language!r}. Use learned features.",
    )
