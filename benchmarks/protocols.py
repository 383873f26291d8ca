"""Splits of a corpus that is laid out as `<author>/<title>.txt`. "First" means first in byte order of the name."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from quillprint.errors import QuillprintError
from quillprint.languages.detection import detect_language
from quillprint.text.reading import read_text

LENGTHS = (0, 4500, 1500, 500)
"""Of questioned passages, in words. 0 stands for whole works."""


@dataclass(frozen=True)
class Split:
    known: Path
    questioned: Path


def works(corpus: Path) -> dict[str, list[Path]]:
    def in_order(paths: Iterable[Path]) -> list[Path]:
        return sorted(paths, key=lambda path: path.name.encode())

    return {author.name: in_order(author.iterdir()) for author in in_order(corpus.iterdir())}


def linked(files: Iterable[Path], folder: Path) -> Path:
    """A folder of links to the files, each below its author's name."""
    for file in files:
        (folder / file.parent.name).mkdir(parents=True, exist_ok=True)
        (folder / file.parent.name / file.name).symlink_to(file)
    return folder


def closed_set(corpus: Path, folder: Path) -> Split:
    """Each author's first file is questioned, and all others are known."""
    return held_out(list(works(corpus).values()), folder, known=slice(1, None), questioned=0)


def held_out(authors: Sequence[Sequence[Path]], folder: Path, *, known: slice, questioned: int) -> Split:
    """Links the files that stand at these places among each author's own."""
    return Split(
        linked((file for own in authors for file in own[known]), folder / "known"),
        linked((own[questioned] for own in authors), folder / "questioned"),
    )


def five_folds(corpus: Path, folder: Path) -> Iterator[Split]:
    """An author's n-th file is in fold n mod 5."""
    numbered = [(number % 5, file) for own in works(corpus).values() for number, file in enumerate(own)]
    for fold in range(5):
        yield Split(
            linked((file for own, file in numbered if own != fold), folder / str(fold) / "known"),
            linked((file for own, file in numbered if own == fold), folder / str(fold) / "questioned"),
        )


def words_of(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").split()


def write(words: list[str], file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(" ".join(words), encoding="utf-8")


def length_name(length: int) -> str:
    return f"{length:,} words" if length else "whole works"


def passages(questioned: Path, length: int) -> Path:
    """A folder of the `length` words that start at 20%, 50% and 80% of each questioned file, or of the whole files."""
    if not length:
        return questioned
    folder = questioned.with_name(f"{questioned.name}-{length}")
    for file in () if folder.exists() else questioned.glob("*/*"):
        words = words_of(file)
        for percent in (20, 50, 80):
            start = len(words) * percent // 100
            write(words[start : start + length], folder / file.parent.name / f"{file.stem}-{percent}.txt")
    return folder


def students(essays: Path) -> dict[str, list[Path]]:
    """Those who have the first three tasks, with those essays in order of time."""
    tasks = {name: [essays / name / f"a{task}.txt" for task in (1, 2, 3)] for name in works(essays)}
    return {name: files for name, files in tasks.items() if all(file.exists() for file in files)}


@cache
def bloggers(corpora: Path) -> dict[str, list[Path]]:
    """All but the few with a text that would be refused: one that is not in English, or that is all quoted mail."""

    def accepted(file: Path) -> bool:
        with suppress(QuillprintError):
            return detect_language(read_text(file.read_bytes())) == "en"
        return False

    return {name: own for name, own in works(corpora / "blogs").items() if all(map(accepted, own))}


def middle(file: Path, length: int) -> str:
    words = words_of(file)
    start = max(len(words) - length, 0) // 2
    return " ".join(words[start : start + length])
