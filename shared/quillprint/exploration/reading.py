"""From files to tokens, in the language of most of them. Nothing is stored."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Generic, TypeVar

from quillprint.corpus_files.files import File, Problems
from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.exploration.method import FEWEST_WORDS
from quillprint.languages import BY_CHARACTER, language_of, spaced_out
from quillprint.languages.detection import (
    UNCHECKED,
    UNRECOGNISED,
    check_same_language,
    checked_language,
    detect_language,
    language_name,
)
from quillprint.model.workers import Workers
from quillprint.runtime.progress import Progress, tracked
from quillprint.text.reading import read_text
from quillprint.text.tokens import Tokens

Kept = TypeVar("Kept")
Keep = Callable[[str, str, Tokens], Kept]
"""Takes a text, its language and its tokens. It runs in a worker process, so it must be a module's function."""


@dataclass(frozen=True)
class Reader:
    problems: Problems
    """Is told of each file that is left out."""
    language: str = ""
    """Empty takes that of most of the texts."""
    workers: int = 0
    progress: Progress = lambda stage, done, total: None

    def read(self, files: Sequence[File], keep: Keep[Kept]) -> tuple[dict[File, Kept], str]:
        """What is kept of each usable file, in order, and the language."""
        told = checked_language(self.language)
        texts = dict(self._texts(files, keep))
        votes = Counter(text.language for text in texts.values() if text.language not in ("", UNRECOGNISED))
        language = told or (votes.most_common(1)[0][0] if votes else UNCHECKED)
        kept = {}
        for file, text in texts.items():
            if _comparable(text.language, language):
                kept[file] = text.kept
            else:
                message = (
                    f"The text is in {language_name(text.language)}, and styles are compared in "
                    f"{language_name(language)}."
                )
                self.problems.report(file.path, QuillprintError(Reason.WRONG_LANGUAGE, message, Remedy.OTHER_LANGUAGE))
        return kept, language

    def _texts(self, files: Sequence[File], keep: Keep[Kept]) -> Iterator[tuple[File, "_Text[Kept]"]]:
        sent: deque[File] = deque()

        def tasks() -> Iterator[tuple[int, tuple[object, ...]]]:
            for file in tracked(files, "Reading texts", len(files), self.progress):
                try:
                    content = file.read()
                except QuillprintError as error:
                    self.problems.report(file.path, error)
                else:
                    sent.append(file)
                    yield len(content), (content, file.name, keep)

        with closing(Workers(self.workers)) as workers:
            for text in workers.map(_read, tasks()):
                file = sent.popleft()
                if isinstance(text, QuillprintError):
                    self.problems.report(file.path, text)
                else:
                    yield file, text


@dataclass(frozen=True)
class _Text(Generic[Kept]):
    language: str
    kept: Kept


def _comparable(found: str, language: str) -> bool:
    try:
        if language != UNCHECKED:
            check_same_language(found, language)
    except QuillprintError:
        return False
    return True


def _read(content: bytes, file_name: str, keep: Keep[Kept]) -> _Text[Kept] | QuillprintError:
    try:
        text = read_text(content, file_name)
        language = detect_language(text)
        check_same_language(language, "")
        tokens = untagged_tokens(text, language)
    except QuillprintError as error:
        return error
    if (words := len(tokens.word_indices())) < FEWEST_WORDS:
        message = f"The text has {words} words and needs {FEWEST_WORDS}. Join several by one writer into one file."
        return QuillprintError(Reason.TEXT_TOO_SHORT, message)
    return _Text(language, keep(text, language, tokens))


def untagged_tokens(text: str, language: str) -> Tokens:
    """The language's words and marks, without the cost of its parts of speech."""
    if language in BY_CHARACTER:
        return language_of(language).tokenise(text)
    return language_of(UNCHECKED).tokenise(spaced_out(text, language))
